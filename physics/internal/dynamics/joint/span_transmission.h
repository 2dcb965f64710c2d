// The body of spanTransmission. FRAME points at the axes.

// ROPE leaves the pull in U, and the weighted length in d.
#define ROPE(from, row, side, weight, d) \
	AIM_MOTIONS(row); GATHER4(motion_Delta, UX, UY, UZ, UW); ADD3M(UX, UY, UZ, from, FRAME, UX, UY, UZ); ADD3M(UX, UY, UZ, side+side_arm, BLOCK, UX, UY, UZ); \
	DOT3(UX, UY, UZ, UX, UY, UZ, d); SQRT(d, d); NUMBER(numbers_small, SX); MAX(d, SX, d); \
	LOAD(axes_row+axis_ang+weight, FRAME, SX); DIV(SX, d, SY); SCALE3(UX, UY, UZ, SY, UX, UY, UZ); MUL(d, SX, d)

	FIRST
	PLOAD(call_motions, ARGS, TABLE); PLOAD(call_axes, ARGS, FRAME)

	// T is B's axis.
	LOAD4(rows_turn, BLOCK, UX, UY, UZ, UW); ZERO(VX); ZERO(VY); ONE(VZ); ROTATE(UX, UY, UZ, UW, WX, WY, WZ, WW, VX, VY, VZ)
	IN_WORLD(VX, VY, VZ, TX, TY, TZ)

	ROPE(axes_fromA, plan_RowA, SIDE_A, 0, WX)
	STORE3(UX, UY, UZ, axes_row+axis_jacobian+wrench_linA, FRAME)
	MCROSS(SIDE_A+side_arm, BLOCK, UX, UY, UZ, VX, VY, VZ); LOAD(axes_row+axis_lin, FRAME, SX); ADDSCALED3M(ROW2+row_axis, BLOCK, SX, VX, VY, VZ)
	STORE3(VX, VY, VZ, axes_row+axis_jacobian+wrench_angA, FRAME)

	ROPE(axes_fromB, plan_RowB, SIDE_B, AT_Y, WY)
	LOAD(axes_row+axis_lin+AT_Z, FRAME, SX); ADDSCALED3(TX, TY, TZ, SX, UX, UY, UZ)
	STORE3(UX, UY, UZ, axes_row+axis_jacobian+wrench_linB, FRAME)
	MCROSS(SIDE_B+side_arm, BLOCK, UX, UY, UZ, VX, VY, VZ); LOAD(axes_row+axis_lin+AT_Y, FRAME, SX); ADDSCALED3(TX, TY, TZ, SX, VX, VY, VZ)
	STORE3(VX, VY, VZ, axes_row+axis_jacobian+wrench_angB, FRAME)

	ADD(WX, WY, WX); ZERO(SX); LTM(SX, axes_row+axis_ang, FRAME, SX); LOAD(rows_position, BLOCK, WY); SELECT(SX, WX, WY, WX)
	STORE(WX, rows_position, BLOCK); STORE(WX, axes_row+axis_err, FRAME)
