// The body of solvePoints.

// The impulse T acts at the side's arm. OP is MULADDM or MULSUBM, and OP3 is ADD3 or SUB3.
#define APPLY_POINT(side, OP, OP3) \
	APPLY_LINEAR(side, OP); MCROSS(side+side_arm, BLOCK, TX, TY, TZ, WX, WY, WZ); \
	SPIN(side, WX, WY, WZ, SX, SY, SZ); OP3(VX, VY, VZ, SX, SY, SZ, VX, VY, VZ)

	LOCALS(FRAME)
	PLOAD(call_motions, ARGS, TABLE)
	FIRST

solve:
	AHEAD; FETCH6(SIDE_A); FETCH6(SIDE_B); FETCH6(pivots_factor)
	AIM_MOTIONS(plan_RowA)
	GATHER_VELOCITY
	UNLESS(call_moved, gotA)
	SUB3M(VX, VY, VZ, SIDE_A+side_warmCorrection, BLOCK, VX, VY, VZ)

gotA:
	SAVE_VELOCITY(locals_linA, locals_angA)
	PIVOT_VELOCITY(SIDE_A, WX, WY, WZ); SUB3M(WX, WY, WZ, pivots_centripetal, BLOCK, WX, WY, WZ)
	AIM_MOTIONS(plan_RowB)
	GATHER_VELOCITY
	UNLESS(call_moved, gotB)
	ADD3M(VX, VY, VZ, SIDE_B+side_warmCorrection, BLOCK, VX, VY, VZ)

gotB:
	// T is the impulse to add.
	LOAD3(pivots_lin, BLOCK, TX, TY, TZ)
	IF(call_warmStart, apply)
	PIVOT_VELOCITY(SIDE_B, TX, TY, TZ); SUB3(TX, TY, TZ, WX, WY, WZ, TX, TY, TZ)
	SOLVE_BASE(pivots_lin, relax, base)
	SUB3(TX, TY, TZ, WX, WY, WZ, TX, TY, TZ)

apply:
	APPLY_POINT(SIDE_B, MULADDM, ADD3)
	SCATTER_VELOCITY
	LOAD_VELOCITY(locals_linA, locals_angA)
	APPLY_POINT(SIDE_A, MULSUBM, SUB3)
	AIM_MOTIONS(plan_RowA)
	SCATTER_VELOCITY
	NEXT(solve)
