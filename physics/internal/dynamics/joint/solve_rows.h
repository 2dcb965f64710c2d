// The body of solveRows. Both bodies' velocities stay in the frame. The blocks share no dynamic body, and go through
// in stages so that the CPU overlaps their chains of dependent instructions.

#define FIRST_IN_STAGE LOCALS(FRAME); FIRST
#define NEXT_IN_STAGE(label) POFFSET(locals_a, FRAME, FRAME); NEXT(label)

// The impulses T and S act on the side. OP is MULADDM or MULSUBM, and OP3 is ADD3 or SUB3.
#define APPLY_ROWS(side, lin, ang, OP, OP3) \
	LOAD_VELOCITY(lin, ang); APPLY_LINEAR(side, OP); STORE3(UX, UY, UZ, lin, FRAME); \
	MCROSS(side+side_arm, BLOCK, TX, TY, TZ, WX, WY, WZ); ADD3(WX, WY, WZ, SX, SY, SZ, WX, WY, WZ); \
	SPIN(side, WX, WY, WZ, UX, UY, UZ); OP3(VX, VY, VZ, UX, UY, UZ, VX, VY, VZ); STORE3(VX, VY, VZ, ang, FRAME)

#define SWAP3(ax, ay, az, bx, by, bz) MOVE3(ax, ay, az, SX, SY, SZ); MOVE3(bx, by, bz, ax, ay, az); MOVE3(SX, SY, SZ, bx, by, bz)

// SUM_AND_APPLY sums the free rows' true impulses in U, then the angular impulse in V and the linear one in W.
#define SUM_AND_APPLY(summed) \
	LOAD3(rows_spring, BLOCK, UX, UY, UZ); ADD3M(UX, UY, UZ, rows_motor, BLOCK, UX, UY, UZ); \
	LOAD(rows_cone+stop_impulse, BLOCK, TX); ADDSCALED3M(rows_cone+stop_dir, BLOCK, TX, UX, UY, UZ); \
	LOAD(rows_limit+stop_impulse, BLOCK, TX); ADDSCALED3M(rows_limit+stop_dir, BLOCK, TX, UX, UY, UZ); \
	BACKWARD(rows_free, UX, UY, UZ); \
	SCALE3M(ROW0+row_axis, BLOCK, UX, VX, VY, VZ); \
	ADDSCALED3M(ROW1+row_axis, BLOCK, UY, VX, VY, VZ); \
	ADDSCALED3M(ROW2+row_axis, BLOCK, UZ, VX, VY, VZ); \
	LOAD3(rows_base, BLOCK, WX, WY, WZ); \
	SUBSCALED3M(ROW0+row_coupling, BLOCK, UX, WX, WY, WZ); \
	SUBSCALED3M(ROW1+row_coupling, BLOCK, UY, WX, WY, WZ); \
	SUBSCALED3M(ROW2+row_coupling, BLOCK, UZ, WX, WY, WZ); \
	UNLESS(call_linear, summed); \
	SWAP3(VX, VY, VZ, WX, WY, WZ); \
summed: \
	SUB3M(WX, WY, WZ, pivots_lin, BLOCK, TX, TY, TZ); STORE3(WX, WY, WZ, pivots_lin, BLOCK); \
	SUB3M(VX, VY, VZ, rows_ang, BLOCK, SX, SY, SZ); STORE3(VX, VY, VZ, rows_ang, BLOCK); \
	APPLY_ROWS(SIDE_A, locals_linA, locals_angA, MULSUBM, SUB3); \
	APPLY_ROWS(SIDE_B, locals_linB, locals_angB, MULADDM, ADD3)

// d = free·axis − base·coupling, with the free rates in V and the base ones in T.
#define RATE(row, d) DOT3M(VX, VY, VZ, row+row_axis, BLOCK, d); DOT3M(TX, TY, TZ, row+row_coupling, BLOCK, SX); SUB(d, SX, d)

// COMMIT stores the impulse V, which was W, and adds the change to the reduced rates U.
#define COMMIT(impulse) \
	STORE3(VX, VY, VZ, impulse, BLOCK); SUB3(VX, VY, VZ, WX, WY, WZ, VX, VY, VZ); \
	MUL3M(VX, VY, VZ, rows_invMass, BLOCK, VX, VY, VZ); ADD3(UX, UY, UZ, VX, VY, VZ, UX, UY, UZ)

// STOP needs the pass's scale, rate and 1/h in S, and leaves the impulse's change in TX.
// up = max((slowest − rate)·mass + last, 0), and down likewise.
#define BOUND(s, end, NEAREST, CLAMP, d) \
	MULM(SZ, s+end, BLOCK, d); MULM(SY, s+end, BLOCK, VZ); NEAREST(d, VZ, d); \
	SUB(d, WX, d); MULM(d, s+stop_mass, BLOCK, d); ADD(d, WY, d); CLAMP(d, WZ, d)
#define STOP(s) \
	DOT3M(UX, UY, UZ, s+stop_dir, BLOCK, WX); LOAD(s+stop_impulse, BLOCK, WY); ZERO(WZ); \
	BOUND(s, stop_lower, MIN, MAX, VX); BOUND(s, stop_upper, MAX, MIN, VY); \
	LOAD(s+stop_upper, BLOCK, TY); NEG(TY, TY); LOAD(s+stop_lower, BLOCK, TZ); MAX(TZ, TY, TY); SPLAT(call_overshoot, ARGS, TZ); LT(TY, TZ, TY); \
	ADD(VX, VY, TX); MUL(TX, SX, TZ); SELECT(TY, TZ, TX, TX); STORE(TX, s+stop_impulse, BLOCK); SUB(TX, WY, TX)

	PLOAD(call_motions, ARGS, TABLE)
	FIRST_IN_STAGE

gather:
	AIM_MOTIONS(plan_RowA)
	GATHER_VELOCITY
	UNLESS(call_moved, gotA)
	SUB3M(VX, VY, VZ, SIDE_A+side_warmCorrection, BLOCK, VX, VY, VZ)

gotA:
	SAVE_VELOCITY(locals_linA, locals_angA)
	AIM_MOTIONS(plan_RowB)
	GATHER_VELOCITY
	SAVE_VELOCITY(locals_linB, locals_angB)
	UNLESS(call_moved, corrected)
	ADD3M(VX, VY, VZ, SIDE_B+side_warmCorrection, BLOCK, VX, VY, VZ); STORE3(VX, VY, VZ, locals_angB, FRAME)
	SUM_AND_APPLY(summedBefore)

corrected:
	NEXT_IN_STAGE(gather)
	FIRST_IN_STAGE
	IF(call_warmStart, scatter)

rates:
	// T = the base rates and V the free ones.
	LOAD_VELOCITY(locals_linA, locals_angA); PIVOT_VELOCITY(SIDE_A, WX, WY, WZ); SUB3M(WX, WY, WZ, pivots_centripetal, BLOCK, WX, WY, WZ)
	LOAD_VELOCITY(locals_linB, locals_angB); PIVOT_VELOCITY(SIDE_B, TX, TY, TZ)
	SUB3(TX, TY, TZ, WX, WY, WZ, TX, TY, TZ); SUB3M(VX, VY, VZ, locals_angA, FRAME, VX, VY, VZ)
	UNLESS(call_linear, rated)
	SWAP3(TX, TY, TZ, VX, VY, VZ)

rated:
	RATE(ROW0, UX); RATE(ROW1, UY); RATE(ROW2, UZ); FORWARD(rows_free, UX, UY, UZ)
	SOLVE_BASE(rows_base, relax, base)
	STORE3(UX, UY, UZ, locals_reduced, FRAME)
	NEXT_IN_STAGE(rates)
	FIRST_IN_STAGE

free:
	LOAD3(locals_reduced, FRAME, UX, UY, UZ)

	// Springs and locks: V = (W − (U + err·rate)·mass)·scale
	LOAD(rows_ball, BLOCK, TX); LOAD(rows_rigid, BLOCK, TY)
	SPLAT(call_scale, ARGS, SX); SPLAT(call_rate, ARGS, SY); MULM(SY, pivots_biasScale, BLOCK, SY)
	LOAD(rows_springRate, BLOCK, TZ); SELECT(TX, TZ, SY, VY); SELECT(TY, SY, TZ, VZ)
	MUL3M(VY, VY, VZ, rows_err, BLOCK, VX, VY, VZ); ADD3(UX, UY, UZ, VX, VY, VZ, VX, VY, VZ)
	MUL3M(VX, VY, VZ, rows_free+factor_mass, BLOCK, VX, VY, VZ)
	LOAD3(rows_spring, BLOCK, WX, WY, WZ); SUB3(WX, WY, WZ, VX, VY, VZ, VX, VY, VZ)
	LOAD(rows_springScale, BLOCK, TZ); SELECT(TY, SX, TZ, TY); SELECT(TX, TZ, SX, TZ)
	MUL3(VX, VY, VZ, TZ, TZ, TY, VX, VY, VZ)
	COMMIT(rows_spring)

	// Motor: V = W − (U − drive)·mass, scaled down until its true size T is within the bound.
	MOVE(TX, SZ)
	SUB3M(UX, UY, UZ, rows_drive, BLOCK, VX, VY, VZ); MUL3M(VX, VY, VZ, rows_free+factor_mass, BLOCK, VX, VY, VZ)
	LOAD3(rows_motor, BLOCK, WX, WY, WZ); SUB3(WX, WY, WZ, VX, VY, VZ, VX, VY, VZ)
	AND(VX, SZ, VX); AND(VY, SZ, VY)
	MOVE3(VX, VY, VZ, TX, TY, TZ); BACKWARD(rows_free, TX, TY, TZ); AND(TX, SZ, TX); AND(TY, SZ, TY)
	DOT3(TX, TY, TZ, TX, TY, TZ, TX); SQRT(TX, TX)
	LOAD(rows_maxImpulse, BLOCK, TY); DIV(TY, TX, TX); ONE(TY); MIN(TX, TY, TX)
	SCALE3(VX, VY, VZ, TX, VX, VY, VZ)
	COMMIT(rows_motor)

	SPLAT(call_invH, ARGS, SZ)
	STOP(rows_cone)
	LOAD3(rows_cone+stop_dir, BLOCK, VX, VY, VZ); MUL3M(VX, VY, VZ, rows_invMass, BLOCK, VX, VY, VZ)
	ADDSCALED3(VX, VY, VZ, TX, UX, UY, UZ)
	STOP(rows_limit)
	NEXT_IN_STAGE(free)
	FIRST_IN_STAGE

apply:
	SUM_AND_APPLY(summedAfter)
	NEXT_IN_STAGE(apply)
	FIRST_IN_STAGE

scatter:
	AIM_MOTIONS(plan_RowB)
	LOAD_VELOCITY(locals_linB, locals_angB)
	SCATTER_VELOCITY
	AIM_MOTIONS(plan_RowA)
	LOAD_VELOCITY(locals_linA, locals_angA)
	SCATTER_VELOCITY
	NEXT_IN_STAGE(scatter)
