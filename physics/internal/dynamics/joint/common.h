// Names and macros that the joint kernels share. The Go twins define what each computes.

#define BLOCK P0
#define LANES P1
#define ARGS P2
#define TABLE P3
#define FRAME P4
#define FLAG P5

// Five vectors. The last doubles as the fourth components of U, V and W.
#define UX L0
#define UY L1
#define UZ L2
#define VX L3
#define VY L4
#define VZ L5
#define WX L6
#define WY L7
#define WZ L8
#define TX L9
#define TY L10
#define TZ L11
#define SX L12
#define SY L13
#define SZ L14
#define UW L12
#define VW L13
#define WW L14

// The components of a vector or a quaternion in a block.
#define AT_Y 32
#define AT_Z 64
#define AT_W 96

#define SIDE_A pivots_a
#define SIDE_B pivots_b
#define ROW0 rows_row
#define ROW1 (rows_row+row__size)
#define ROW2 (rows_row+2*row__size)

// Each stage is a loop from FIRST to NEXT over the call's blocks. Both overwrite the aimed lanes.
#define FIRST \
	PLOAD(call_first, ARGS, BLOCK); PLOAD(call_lanes, ARGS, LANES); \
	PLOAD(call_lanes+8, ARGS, FLAG); PSTORE32(FLAG, call_left, ARGS)
#define NEXT(label) \
	PLOAD(call_stride, ARGS, FLAG); PADD(BLOCK, FLAG, BLOCK); POFFSET(plan__size, LANES, LANES); \
	PLOAD32(call_left, ARGS, FLAG); POFFSET(-1, FLAG, FLAG); PSTORE32(FLAG, call_left, ARGS); JNONZERO(FLAG, label)

// IF and UNLESS jump on a field of the call, and NUMBER reads a constant. They leave the aimed lanes alone.
#define IF(field, label) PLOAD32(field, ARGS, PTMP); JNONZERO(PTMP, label)
#define UNLESS(field, label) PLOAD32(field, ARGS, PTMP); JZERO(PTMP, label)
#define NUMBER(field, d) PLOAD(call_numbers, ARGS, PTMP); SPLAT(field, PTMP, d)
#define ONE(d) NUMBER(numbers_one, d)

// A large island's blocks do not fit the cache, so kernels ask for those of the next run as
// they go. AHEAD points FLAG at the block one run on; FETCH2 asks for two cache lines of it.
#define AHEAD PLOAD(call_ahead, ARGS, FLAG); PADD(BLOCK, FLAG, FLAG)
#define FETCH2(off) PREFETCH(off, FLAG); PREFETCH(off+64, FLAG)
#define FETCH6(off) FETCH2(off); FETCH2(off+128); FETCH2(off+256)

// FETCH_ARMS asks for the lines that updateArms needs beyond those of solvePoints.
#define FETCH_ARMS \
	FETCH2(SIDE_A+side_start); FETCH2(SIDE_A+side_start+128); FETCH2(SIDE_B+side_start); FETCH2(SIDE_B+side_start+128); \
	FETCH2(pivots_gap); FETCH2(pivots_gap+128); PREFETCH(pivots_gap+256, FLAG)

#define AIM_MOTIONS(row) AIM(motion__size, TABLE, row, LANES)
#define ZERO3(off, zero) STORE3(zero, zero, zero, off, BLOCK)

// (x, y, z) = the side's inverse inertia times a, which is another vector.
#define SPIN(side, ax, ay, az, x, y, z) SYMMETRIC(side+side_inertia, BLOCK, ax, ay, az, x, y, z)

// (x, y, z) = the sum of a vector of both sides, each times its shares. It overwrites s.
#define SHARES(side, s) LOAD(side+side_split, BLOCK, s); MUL(s, s, s)
#define SUM_SIDES(off, s, x, y, z) \
	SHARES(SIDE_A, s); SCALE3M(SIDE_A+off, BLOCK, s, x, y, z); SHARES(SIDE_B, s); ADDSCALED3M(SIDE_B+off, BLOCK, s, x, y, z)

// (x, y, z) = V×arm + U, for a body with velocities U and V.
#define PIVOT_VELOCITY(side, x, y, z) CROSSM(VX, VY, VZ, side+side_arm, BLOCK, x, y, z); ADD3(x, y, z, UX, UY, UZ, x, y, z)

// L⁻¹, L⁻ᵀ and the whole inverse of the factor f, in place.
#define FORWARD(f, x, y, z) \
	MULSUBM(x, f+factor_yx, BLOCK, y, y); MULSUBM(x, f+factor_zx, BLOCK, z, z); MULSUBM(y, f+factor_zy, BLOCK, z, z)
#define BACKWARD(f, x, y, z) \
	MULSUBM(z, f+factor_zy, BLOCK, y, y); MULSUBM(z, f+factor_zx, BLOCK, x, x); MULSUBM(y, f+factor_yx, BLOCK, x, x)
#define SOLVE(f, x, y, z) FORWARD(f, x, y, z); MUL3M(x, y, z, f+factor_mass, BLOCK, x, y, z); BACKWARD(f, x, y, z)

// FACTOR stores at f the factor of the matrix with diagonal U and other entries V, and leaves D in U.
// It reads FLOOR and CUT, and overwrites V, W, TZ and SX.
#define FLOOR TX
#define CUT TY
#define UNIT TZ
#define NOISE(trace) \
	NUMBER(numbers_noise, UNIT); MUL(trace, UNIT, FLOOR); NUMBER(numbers_tiny, UNIT); ADD(FLOOR, UNIT, FLOOR)
#define INVERT(pivot, d) MAX(pivot, FLOOR, d); DIV(UNIT, d, d); GT(pivot, CUT, SX); AND(d, SX, d)
#define FACTOR(f) \
	ONE(UNIT); \
	INVERT(UX, WX); STORE(WX, f+factor_mass, BLOCK); \
	MUL(VX, WX, WY); STORE(WY, f+factor_yx, BLOCK); \
	MUL(VY, WX, WZ); STORE(WZ, f+factor_zx, BLOCK); \
	MULSUB(WY, VX, UY, UY); MULSUB(WZ, VY, UZ, UZ); MULSUB(WY, VY, VZ, VZ); \
	INVERT(UY, WX); STORE(WX, f+factor_mass+AT_Y, BLOCK); \
	MUL(VZ, WX, WY); STORE(WY, f+factor_zy, BLOCK); \
	MULSUB(WY, VZ, UZ, UZ); \
	INVERT(UZ, WX); STORE(WX, f+factor_mass+AT_Z, BLOCK)

// TURN_BY leaves in the quaternion U the rotation by the aimed motions' Δθ. It overwrites VW and WW.
#define TURN_BY \
	GATHER4(motion_Delta+16, UX, UY, UZ, UW); \
	DOT3(UX, UY, UZ, UX, UY, UZ, UW); NUMBER(numbers_series, VW); MUL(UW, VW, UW); \
	NUMBER(numbers_quarter, VW); ADD(UW, VW, UW); SCALE3(UX, UY, UZ, UW, UX, UY, UZ); \
	DOT3(UX, UY, UZ, UX, UY, UZ, UW); ONE(VW); ADD(UW, VW, UW); \
	ADD(VW, VW, WW); DIV(WW, UW, UW); SCALE3(UX, UY, UZ, UW, UX, UY, UZ); SUB(UW, VW, UW)

// SOFTEN stores the softness of a spring, with ω in UX, ζ in UY and h in TX. It overwrites U and V.
// drag = 2ζ + ωh, stiffness = ωh·drag, scale = stiffness/(stiffness + 1), rate = ω/drag
#define SOFTEN(scale, rate) \
	MUL(UX, TX, VX); ADD(UY, UY, VY); ADD(VY, VX, VY); MUL(VX, VY, VZ); \
	ONE(UY); ADD(VZ, UY, UY); DIV(VZ, UY, VZ); STORE(VZ, scale, BLOCK); \
	NUMBER(numbers_tiny, UY); ADD(VY, UY, VY); DIV(UX, VY, UX); STORE(UX, rate, BLOCK)
