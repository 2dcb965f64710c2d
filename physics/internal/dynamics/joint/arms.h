// The body of updateArms.

// TURN_ARM leaves the side's arm in V, and Δp + arm in U.
#define TURN_ARM(side, row) \
	AIM_MOTIONS(row); TURN_BY; \
	LOAD3(side+side_start, BLOCK, VX, VY, VZ); ROTATE(UX, UY, UZ, UW, WX, WY, WZ, WW, VX, VY, VZ); \
	GATHER4(motion_Delta, UX, UY, UZ, UW); \
	ADD3(UX, UY, UZ, VX, VY, VZ, UX, UY, UZ)

// V += gap·reach, with the gap in T; warmCorrection = I⁻¹·((V − arm)×lin), arm = V
#define MOVE_ARM(side) \
	LOAD(side+side_reach, BLOCK, UW); ADDSCALED3(TX, TY, TZ, UW, VX, VY, VZ); \
	SUB3M(VX, VY, VZ, side+side_arm, BLOCK, UX, UY, UZ); STORE3(VX, VY, VZ, side+side_arm, BLOCK); \
	CROSSM(UX, UY, UZ, pivots_lin, BLOCK, WX, WY, WZ); \
	SPIN(side, WX, WY, WZ, UX, UY, UZ); STORE3(UX, UY, UZ, side+side_warmCorrection, BLOCK)

	PLOAD(call_motions, ARGS, TABLE)
	FIRST

updateArms:
	AHEAD; FETCH_ARMS

	// gap = (Δp + arm)B + span − (Δp + arm)A
	TURN_ARM(SIDE_B, plan_RowB)
	ADD3M(UX, UY, UZ, pivots_span, BLOCK, TX, TY, TZ)
	STORE3(VX, VY, VZ, SIDE_B+side_warmCorrection, BLOCK) // for the while
	TURN_ARM(SIDE_A, plan_RowA)
	SUB3(TX, TY, TZ, UX, UY, UZ, TX, TY, TZ); STORE3(TX, TY, TZ, pivots_gap, BLOCK)
	MOVE_ARM(SIDE_A)
	LOAD3(SIDE_B+side_warmCorrection, BLOCK, VX, VY, VZ); MOVE_ARM(SIDE_B)
	LOAD3(pivots_lin, BLOCK, UX, UY, UZ)
	ADD3M(UX, UY, UZ, pivots_linSum, BLOCK, UX, UY, UZ); STORE3(UX, UY, UZ, pivots_linSum, BLOCK)
	NEXT(updateArms)
