// Macros of the two solving kernels. A body's velocities are U and V in registers.

#define GATHER_VELOCITY GATHER4(motion_Vel, UX, UY, UZ, UW); GATHER4(motion_Vel+16, VX, VY, VZ, VW)
#define SCATTER_VELOCITY \
	ZERO(UW); SCATTER4(UX, UY, UZ, UW, motion_Vel); ZERO(VW); SCATTER4(VX, VY, VZ, VW, motion_Vel+16)
#define SAVE_VELOCITY(lin, ang) STORE3(UX, UY, UZ, lin, FRAME); STORE3(VX, VY, VZ, ang, FRAME)
#define LOAD_VELOCITY(lin, ang) LOAD3(lin, FRAME, UX, UY, UZ); LOAD3(ang, FRAME, VX, VY, VZ)

// U ±= T/m, where OP is MULADDM or MULSUBM.
#define APPLY_LINEAR(side, OP) \
	OP(TX, side+side_mass, BLOCK, UX, UX); OP(TY, side+side_mass+AT_Y, BLOCK, UY, UY); OP(TZ, side+side_mass+AT_Z, BLOCK, UZ, UZ)

// SOLVE_BASE turns the base rows' rates in T into their next impulse, and leaves their last one in W.
// It overwrites SX, and takes two labels for its own use.
#define SOLVE_BASE(impulse, relax, base) \
	LOAD3(impulse, BLOCK, WX, WY, WZ); \
	UNLESS(call_rate, relax); \
	SPLAT(call_rate, ARGS, SX); MULM(SX, pivots_biasScale, BLOCK, SX); ADDSCALED3M(pivots_gap, BLOCK, SX, TX, TY, TZ); \
relax: \
	SOLVE(pivots_factor, TX, TY, TZ); SUB3(WX, WY, WZ, TX, TY, TZ, TX, TY, TZ); \
	UNLESS(call_rate, base); \
	SPLAT(call_scale, ARGS, SX); SCALE3(TX, TY, TZ, SX, TX, TY, TZ); \
base: \
	STORE3(TX, TY, TZ, impulse, BLOCK)
