// The body of solvePoints.

// The impulse T acts at the side's arm. OP is MULADDM or MULSUBM, and OP3 is ADD3 or SUB3.
#define APPLY_POINT(side, OP, OP3) \
	SHOVE(side, OP); MCROSS(side+side_arm, BLOCK, TX, TY, TZ, WX, WY, WZ); \
	SPIN(side, WX, WY, WZ, SX, SY, SZ); OP3(VX, VY, VZ, SX, SY, SZ, VX, VY, VZ)

	LOCALS(ROOM)
	PLOAD(call_motions, ARGS, TABLE)
	FIRST

solve:
	AHEAD; FETCH6(SIDE_A); FETCH6(SIDE_B); FETCH6(pivots_factor)
	AIM_MOTIONS(const_lanesRowA)
	GATHER_VELOCITY
	UNLESS(call_moved, gotA)
	SUB3M(VX, VY, VZ, SIDE_A+side_kick, BLOCK, VX, VY, VZ)

gotA:
	SAVE_VELOCITY(LIN_A, ANG_A)
	PIVOT_VELOCITY(SIDE_A, WX, WY, WZ); SUB3M(WX, WY, WZ, pivots_curve, BLOCK, WX, WY, WZ)
	AIM_MOTIONS(const_lanesRowB)
	GATHER_VELOCITY
	UNLESS(call_moved, gotB)
	ADD3M(VX, VY, VZ, SIDE_B+side_kick, BLOCK, VX, VY, VZ)

gotB:
	// T is the impulse to add.
	LOAD3(pivots_lin, BLOCK, TX, TY, TZ)
	IF(call_warming, apply)
	PIVOT_VELOCITY(SIDE_B, TX, TY, TZ); SUB3(TX, TY, TZ, WX, WY, WZ, TX, TY, TZ)
	HOLD(pivots_lin, relax, held)
	SUB3(TX, TY, TZ, WX, WY, WZ, TX, TY, TZ)

apply:
	APPLY_POINT(SIDE_B, MULADDM, ADD3)
	SCATTER_VELOCITY
	LOAD_VELOCITY(LIN_A, ANG_A)
	APPLY_POINT(SIDE_A, MULSUBM, SUB3)
	AIM_MOTIONS(const_lanesRowA)
	SCATTER_VELOCITY
	NEXT(solve)
