// Macros of the two solving kernels. A body's velocities are U and V in registers.

#define LIN_A 0
#define ANG_A 96
#define LIN_B 192
#define ANG_B 288

#define GATHER_VELOCITY GATHER4(const_motionVel, UX, UY, UZ, UW); GATHER4(const_motionVel+16, VX, VY, VZ, VW)
#define SCATTER_VELOCITY \
	ZERO(UW); SCATTER4(UX, UY, UZ, UW, const_motionVel); ZERO(VW); SCATTER4(VX, VY, VZ, VW, const_motionVel+16)
#define SAVE_VELOCITY(lin, ang) STORE3(UX, UY, UZ, lin, ROOM); STORE3(VX, VY, VZ, ang, ROOM)
#define LOAD_VELOCITY(lin, ang) LOAD3(lin, ROOM, UX, UY, UZ); LOAD3(ang, ROOM, VX, VY, VZ)

// U ±= T/m, where OP is MULADDM or MULSUBM.
#define SHOVE(side, OP) \
	OP(TX, side+side_mass, BLOCK, UX, UX); OP(TY, side+side_mass+AT_Y, BLOCK, UY, UY); OP(TZ, side+side_mass+AT_Z, BLOCK, UZ, UZ)

// HOLD turns the held rows' rates in T into their next impulse, and leaves their last one in W.
// It overwrites SX, and takes two labels for its own use.
#define HOLD(impulse, relax, held) \
	LOAD3(impulse, BLOCK, WX, WY, WZ); \
	UNLESS(call_rate, relax); \
	SPLAT(call_rate, ARGS, SX); MULM(SX, pivots_ease, BLOCK, SX); ADDSCALED3M(pivots_gap, BLOCK, SX, TX, TY, TZ); \
relax: \
	SOLVE(pivots_factor, TX, TY, TZ); SUB3(WX, WY, WZ, TX, TY, TZ, TX, TY, TZ); \
	UNLESS(call_rate, held); \
	SPLAT(call_scale, ARGS, SX); SCALE3(TX, TY, TZ, SX, TX, TY, TZ); \
held: \
	STORE3(TX, TY, TZ, impulse, BLOCK)
