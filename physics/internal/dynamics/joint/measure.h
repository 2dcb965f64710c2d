// The body of measure: a loop for each stage that the class needs.

// TURN_FRAME leaves the present frame in the quaternion V.
#define TURN_FRAME(frame, row) \
	AIM_MOTIONS(row); TURN_BY; QMULM(UX, UY, UZ, UW, frame, BLOCK, VX, VY, VZ, VW)

// SHORT_WAY gives the quaternion U a W that is not negative.
#define SHORT_WAY ABS(UW, TX); XOR(UW, TX, UW); XOR(UX, UW, UX); XOR(UY, UW, UY); XOR(UZ, UW, UZ); MOVE(TX, UW)

// d = arcRatio(squared), overwriting u.
#define ARC_TERM(n, squared, u, d) MUL(d, squared, d); SPLAT(numbers_arc+4*n, PTMP, u); ADD(d, u, d)
#define ARC_RATIO(squared, u, d) \
	NUMBER(numbers_arc, d); \
	ARC_TERM(1, squared, u, d); ARC_TERM(2, squared, u, d); ARC_TERM(3, squared, u, d); ARC_TERM(4, squared, u, d); \
	ARC_TERM(5, squared, u, d); ARC_TERM(6, squared, u, d); ARC_TERM(7, squared, u, d); ARC_TERM(8, squared, u, d)

// t = arc(t), overwriting T.
#define ARC(t) MUL(t, t, TX); ARC_RATIO(TX, TY, TZ); MUL(TZ, t, t)

// PLACE records the coordinate x, and then takes the target from x.
#define PLACE(x) \
	STORE(x, rows_position, BLOCK); \
	LOAD(rows_min, BLOCK, TX); SUB(TX, x, TX); STORE(TX, rows_limit+stop_lower, BLOCK); \
	LOAD(rows_max, BLOCK, TX); SUB(TX, x, TX); STORE(TX, rows_limit+stop_upper, BLOCK); \
	SUBM(x, rows_target, BLOCK, x)

// PLACE_LINEAR records V, and leaves zero in TX.
#define PLACE_LINEAR \
	PLACE(VZ); STORE3(VX, VY, VZ, rows_err, BLOCK); \
	ZERO(TX); ONE(TY); STORE3(TX, TX, TY, rows_limit+stop_dir, BLOCK); \
	ZERO3(rows_cone+stop_dir, TX); STORE(TX, rows_cone+stop_lower, BLOCK); STORE(TX, rows_cone+stop_upper, BLOCK)

// ADD_SIDE adds a side's turning to the matrix with diagonal U and other entries V.
// T is the arm, and W is nx, ny and nz in turn.
#define MINOR(side, i, a, j, b, d) MULM(a, side+side_inertia+i, BLOCK, d); MULSUBM(b, side+side_inertia+j, BLOCK, d, d)
#define ADD_SIDE(side) \
	LOAD(side+side_split, BLOCK, WX); SCALE3M(side+side_arm, BLOCK, WX, TX, TY, TZ); \
	MINOR(side, symmetric_xy, TZ, symmetric_xz, TY, WX); \
	MINOR(side, symmetric_xz, TX, symmetric_xx, TZ, WY); \
	MINOR(side, symmetric_xx, TY, symmetric_xy, TX, WZ); \
	MULSUB(WY, TZ, UY, UY); MULADD(WZ, TY, UZ, UZ); MULSUB(WX, TZ, VX, VX); MULADD(WX, TY, VY, VY); MULADD(WY, TY, VZ, VZ); \
	MINOR(side, symmetric_yy, TZ, symmetric_yz, TY, WX); \
	MINOR(side, symmetric_yz, TX, symmetric_xy, TZ, WY); \
	MINOR(side, symmetric_xy, TY, symmetric_yy, TX, WZ); \
	MULADD(WX, TZ, UX, UX); MULSUB(WZ, TX, UZ, UZ); MULSUB(WX, TX, VY, VY); MULSUB(WY, TX, VZ, VZ); \
	MINOR(side, symmetric_yz, TZ, symmetric_zz, TY, WX); \
	MINOR(side, symmetric_zz, TX, symmetric_xz, TZ, WY); \
	MULSUB(WX, TY, UX, UX); MULADD(WY, TX, UY, UY); MULADD(WX, TX, VX, VX)

	IF(call_rods, rods)
	PLOAD(call_rows, ARGS, FLAG)
	JZERO(FLAG, points)
	PLOAD(call_motions, ARGS, TABLE)
	FIRST

frames:
	TURN_FRAME(rows_frameB, plan_RowB)
	STORE4(VX, VY, VZ, VW, rows_turn, BLOCK)
	TURN_FRAME(rows_frameA, plan_RowA)

	// The rows' axes are the columns of A's matrix.
	STORE_AXES(VX, VY, VZ, VW, ROW0+row_axis, ROW1+row_axis, ROW2+row_axis, BLOCK, WX, WY, WZ, UX, UY, UZ, TX, TZ)

	// turn = ±A⁻¹·B
	NEG(VW, VW)
	QMULM(VX, VY, VZ, VW, rows_turn, BLOCK, UX, UY, UZ, UW)
	SHORT_WAY
	STORE4(UX, UY, UZ, UW, rows_turn, BLOCK)
	NEXT(frames)

	FIRST
	IF(call_transmits, measured)
	IF(call_slides, slides)

turns:
	// The swing is (VX, VY, 0, VW) and the twist VZ.
	LOAD4(rows_turn, BLOCK, UX, UY, UZ, UW)
	NUMBER(numbers_small, WW); MAX(UW, WW, UW)
	MUL(UZ, UZ, VW); MULADD(UW, UW, VW, VW); SQRT(VW, VW)
	MUL(UX, UW, VX); MULSUB(UY, UZ, VX, VX); DIV(VX, VW, VX)
	MUL(UY, UW, VY); MULADD(UX, UZ, VY, VY); DIV(VY, VW, VY)
	ADD(VW, UW, VZ); DIV(UZ, VZ, VZ); ARC(VZ)

	// twist += 2π·round((clamp(position) − twist)/2π)
	LOAD(rows_position, BLOCK, TX); MAXM(TX, rows_windowMin, BLOCK, TX); MINM(TX, rows_windowMax, BLOCK, TX)
	NUMBER(numbers_turn, TY); NUMBER(numbers_round, TZ)
	SUB(TX, VZ, TX); DIV(TX, TY, TX); ADD(TX, TZ, TX); SUB(TX, TZ, TX); MULADD(TX, TY, VZ, VZ)
	PLACE(VZ)

	// The limit's direction is (y/cos, −x/cos, 1).
	NUMBER(numbers_minCos, TZ); MAX(VW, TZ, TZ)
	DIV(VY, TZ, TX); NEG(VX, TY); DIV(TY, TZ, TY); ONE(WZ)
	STORE3(TX, TY, WZ, rows_limit+stop_dir, BLOCK)

	// The cone's is (x/sin, y/sin, 0), and its angle arc(sin/(w + 1)).
	MUL(VX, VX, WX); MULADD(VY, VY, WX, WX); SQRT(WX, WX); MAX(WX, WW, WX)
	DIV(VX, WX, TX); DIV(VY, WX, TY); ZERO(TZ); STORE3(TX, TY, TZ, rows_cone+stop_dir, BLOCK)
	ADD(VW, WZ, VW); DIV(WX, VW, WX); ARC(WX)
	LOAD(rows_maxSwing, BLOCK, TX); SUB(TX, WX, TX); STORE(TX, rows_cone+stop_upper, BLOCK)
	NUMBER(numbers_lowest, TX); STORE(TX, rows_cone+stop_lower, BLOCK)

	// A hinge's error is (2x, 2y, twist − target), and a ball's the rotation vector of turn·invRest.
	ADD(VX, VX, VX); ADD(VY, VY, VY)
	LOAD4(rows_turn, BLOCK, WX, WY, WZ, WW)
	QMULM(WX, WY, WZ, WW, rows_invRest, BLOCK, UX, UY, UZ, UW)
	SHORT_WAY
	ONE(TX); ADD(UW, TX, UW); DIV(TX, UW, UW); SCALE3(UX, UY, UZ, UW, UX, UY, UZ)
	DOT3(UX, UY, UZ, UX, UY, UZ, TX); ARC_RATIO(TX, TY, TZ); SCALE3(UX, UY, UZ, TZ, UX, UY, UZ)
	LOAD(rows_ball, BLOCK, TX); SELECT3(TX, UX, UY, UZ, VX, VY, VZ, VX, VY, VZ)
	STORE3(VX, VY, VZ, rows_err, BLOCK)
	NEXT(turns)
	PLOAD(call_axes, ARGS, FLAG)
	JNONZERO(FLAG, measured)

points:
	FIRST

point:
	SUM_SIDES(side_mass, TX, UX, UY, UZ)
	MIN(UX, UY, SY); MIN(SY, UZ, SY)
	ZERO(VX); ZERO(VY); ZERO(VZ)
	ADD_SIDE(SIDE_A)
	ADD_SIDE(SIDE_B)
	ADD(UX, UY, FLOOR); ADD(FLOOR, UZ, FLOOR); NOISE(FLOOR)
	NUMBER(numbers_linearWeight, CUT); MULSUB(SY, CUT, FLOOR, CUT)
	FACTOR(pivots_factor)
	NEXT(point)
	JUMP(measured)

slides:
	LOAD3(pivots_gap, BLOCK, UX, UY, UZ)
	DOT3M(UX, UY, UZ, ROW0+row_axis, BLOCK, VX)
	DOT3M(UX, UY, UZ, ROW1+row_axis, BLOCK, VY)
	DOT3M(UX, UY, UZ, ROW2+row_axis, BLOCK, VZ)
	PLACE_LINEAR

	// The base rows' error is twice the vector part of turn, in world axes.
	LOAD3(rows_turn, BLOCK, UX, UY, UZ)
	SCALE3M(ROW0+row_axis, BLOCK, UX, VX, VY, VZ)
	ADDSCALED3M(ROW1+row_axis, BLOCK, UY, VX, VY, VZ)
	ADDSCALED3M(ROW2+row_axis, BLOCK, UZ, VX, VY, VZ)
	ADD3(VX, VY, VZ, VX, VY, VZ, VX, VY, VZ); STORE3(VX, VY, VZ, pivots_gap, BLOCK)

	// Their matrix is the sum of the inverse inertias.
	SUM_SIDES(side_inertia+symmetric_xx, TX, UX, UY, UZ)
	SUM_SIDES(side_inertia+symmetric_xy, TX, VX, VY, VZ)
	ADD(UX, UY, FLOOR); ADD(FLOOR, UZ, FLOOR); NOISE(FLOOR); MOVE(FLOOR, CUT)
	FACTOR(pivots_factor)
	NEXT(slides)
	JUMP(measured)

rods:
	FIRST

rod:
	// The last axis is the direction of the gap, and there is no other row.
	LOAD3(pivots_gap, BLOCK, UX, UY, UZ)
	NUMBER(numbers_small, TX); ADD(UY, TX, UY)
	DOT3(UX, UY, UZ, UX, UY, UZ, VZ); SQRT(VZ, VZ); MAX(VZ, TX, VZ)
	ONE(TX); DIV(TX, VZ, TX); SCALE3(UX, UY, UZ, TX, UX, UY, UZ); STORE3(UX, UY, UZ, ROW2+row_axis, BLOCK)
	ZERO(VX); ZERO(VY)
	PLACE_LINEAR
	ZERO3(ROW0+row_axis, TX); ZERO3(ROW1+row_axis, TX)
	ZERO3(pivots_factor+factor_yx, TX); ZERO3(pivots_factor+factor_mass, TX)
	NEXT(rod)

measured:
