// The body of track.

	LOCALS(FRAME)
	FIRST
	PLOAD(call_motions, ARGS, TABLE)
	GATHER_ROW(plan_RowA, motion_Delta, axesLocals_vel+wrench_linA)
	GATHER_ROW(plan_RowB, motion_Delta, axesLocals_vel+wrench_linB)
	EACH_AXIS
	DOT12(axis_jacobian, AXIS, axesLocals_vel, FRAME, TX)
	IF(call_warmStart, tracked)
	SUBM(TX, axes_travelled, AXES, TY); ADDM(TY, rows_position, BLOCK, TY); STORE(TY, rows_position, BLOCK)

tracked:
	STORE(TX, axes_travelled, AXES)
