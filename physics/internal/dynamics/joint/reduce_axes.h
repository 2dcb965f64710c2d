// The body of reduceAxes.

// RESPOND_SIDE stores one side's response, and leaves its bound in d.
#define RESPOND_SIDE(side, lin, d) \
	SHARES(side, SY); LOAD3(axis_jacobian+lin, AXIS, UX, UY, UZ); LOAD3(side+side_mass, BLOCK, VX, VY, VZ); \
	DOT3(UX, UY, UZ, UX, UY, UZ, d); ADD(VX, VY, SX); ADD(SX, VZ, SX); MUL(d, SX, d); \
	MUL3(UX, UY, UZ, VX, VY, VZ, UX, UY, UZ); SCALE3(UX, UY, UZ, SY, UX, UY, UZ); STORE3(UX, UY, UZ, axis_response+lin, AXIS); \
	LOAD3(axis_jacobian+lin+96, AXIS, UX, UY, UZ); LOAD3(side+side_inertia, BLOCK, VX, VY, VZ); \
	DOT3(UX, UY, UZ, UX, UY, UZ, SZ); ADD(VX, VY, SX); ADD(SX, VZ, SX); MULADD(SZ, SX, d, d); \
	SPIN(side, UX, UY, UZ, VX, VY, VZ); SCALE3(VX, VY, VZ, SY, VX, VY, VZ); STORE3(VX, VY, VZ, axis_response+lin+96, AXIS)

	FIRST
	EACH_AXIS

row:
	RESPOND_SIDE(SIDE_A, wrench_linA, FLOOR)
	RESPOND_SIDE(SIDE_B, wrench_linB, CUT)
	ADD(FLOOR, CUT, FLOOR); NUMBER(numbers_small, SX); MUL(FLOOR, SX, FLOOR); NUMBER(numbers_tiny, SX); ADD(FLOOR, SX, FLOOR); MOVE(FLOOR, CUT)
	LOAD(axis_err, AXIS, WX)
	POFFSET(axes_row, AXES, LOCK)
	JUMP(test)

	// With the coordinate in WX: J −= Jlock·(J·response of the lock)·mass of the lock
eliminate:
	DOT12(axis_jacobian, AXIS, axis_response, LOCK, WY); MULM(WY, axis_mass, LOCK, WY); ANDM(WY, axis_locked, LOCK, WY); NEG(WY, WY)
	ADDSCALED12(axis_jacobian, AXIS, axis_jacobian, LOCK, WY)
	ADDSCALED12(axis_response, AXIS, axis_response, LOCK, WY)
	MULADDM(WY, axis_err, LOCK, WX, WX)
	POFFSET(axis__size, LOCK, LOCK)

test:
	JBELOW(LOCK, AXIS, eliminate)
	DOT12(axis_jacobian, AXIS, axis_response, AXIS, WY); STORE(WY, axis_invMass, AXIS)
	ONE(UNIT); INVERT(WY, WZ); STORE(WZ, axis_mass, AXIS)
	DOT_PART(0, axis_jacobian+wrench_linB, AXIS, pivots_centripetal, BLOCK, WY); STORE(WY, axis_drift, AXIS)
	SUBM(WX, axis_target, AXIS, WY); STORE(WY, axis_err, AXIS)
	SPLAT(call_overshoot, ARGS, SX); LOAD(axis_min, AXIS, WY); SUB(WY, WX, WY); MIN(WY, SX, WY); STORE(WY, axis_lower, AXIS)
	NEG(SX, SX); LOAD(axis_max, AXIS, WY); SUB(WY, WX, WY); MAX(WY, SX, WY); STORE(WY, axis_upper, AXIS)
	NEXT_AXIS(row)

	LOAD3(rows_ang, BLOCK, VX, VY, VZ); ADD3M(VX, VY, VZ, rows_angSum, BLOCK, VX, VY, VZ); STORE3(VX, VY, VZ, rows_angSum, BLOCK)
