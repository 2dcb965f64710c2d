// The body of spanAxes.

	LOCALS(FRAME)
	FIRST
	LOAD3(pivots_gap, BLOCK, UX, UY, UZ)
	DOT3M(UX, UY, UZ, ROW0+row_axis, BLOCK, VX); DOT3M(UX, UY, UZ, ROW1+row_axis, BLOCK, VY); DOT3M(UX, UY, UZ, ROW2+row_axis, BLOCK, VZ)
	STORE3(VX, VY, VZ, axesLocals_travel, FRAME)
	ZERO(UZ); SUBM(UZ, rows_cone+stop_upper, BLOCK, UZ)
	MULM(UZ, rows_cone+stop_dir, BLOCK, VX); MULM(UZ, rows_cone+stop_dir+AT_Y, BLOCK, VY); LOAD(rows_position, BLOCK, VZ)
	STORE3(VX, VY, VZ, axesLocals_angles, FRAME)
	ONE(TX); BEND(UZ, TX); STORE3(UX, UY, UZ, axesLocals_bend, FRAME)
	EACH_AXIS

row:
	LOAD3(axis_lin, AXIS, UX, UY, UZ); LOAD3(axis_ang, AXIS, VX, VY, VZ)
	DOT3M(UX, UY, UZ, axesLocals_travel, FRAME, SX); DOT3M(VX, VY, VZ, axesLocals_angles, FRAME, SY); ADD(SX, SY, SX); STORE(SX, axis_err, AXIS)

	// W is the angular part in the frame's axes; then lin is T and ang is V.
	MOVE(VX, WX); MOVE(VY, WY); ZERO(WZ); ADDSCALED3M(rows_limit+stop_dir, BLOCK, VZ, WX, WY, WZ)
	MULM(VY, rows_cone+stop_dir, BLOCK, SX); MULSUBM(VX, rows_cone+stop_dir+AT_Y, BLOCK, SX, SX)
	ADDSCALED3M(axesLocals_bend, FRAME, SX, WX, WY, WZ)
	IN_WORLD(UX, UY, UZ, TX, TY, TZ); IN_WORLD(WX, WY, WZ, VX, VY, VZ)
	STORE3(TX, TY, TZ, axis_jacobian+wrench_linB, AXIS)
	MCROSS(SIDE_B+side_arm, BLOCK, TX, TY, TZ, UX, UY, UZ); ADD3(UX, UY, UZ, VX, VY, VZ, UX, UY, UZ); STORE3(UX, UY, UZ, axis_jacobian+wrench_angB, AXIS)
	MCROSS(SIDE_A+side_arm, BLOCK, TX, TY, TZ, UX, UY, UZ); ADD3(UX, UY, UZ, VX, VY, VZ, UX, UY, UZ)
	NEG(UX, UX); NEG(UY, UY); NEG(UZ, UZ); STORE3(UX, UY, UZ, axis_jacobian+wrench_angA, AXIS)
	NEG(TX, TX); NEG(TY, TY); NEG(TZ, TZ); STORE3(TX, TY, TZ, axis_jacobian+wrench_linA, AXIS)
	NEXT_AXIS(row)
