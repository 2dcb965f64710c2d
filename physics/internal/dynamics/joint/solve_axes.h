// The body of solveAxes. The velocities are in the frame. Its other wrench holds the sum of the impulses, or the
// velocities that the rows see.

// LACKING leaves in U what the velocities lack of one part of the sum.
#define LACKING(part) \
	LOAD3(axesLocals_other+part, FRAME, VX, VY, VZ); SUB3M(VX, VY, VZ, axes_applied+part, AXES, UX, UY, UZ); STORE3(VX, VY, VZ, axes_applied+part, AXES)
#define APPLY_SIDE(side, lin) \
	LACKING(lin); MUL3M(UX, UY, UZ, side+side_mass, BLOCK, UX, UY, UZ); \
	ADD3M(UX, UY, UZ, axesLocals_vel+lin, FRAME, UX, UY, UZ); STORE3(UX, UY, UZ, axesLocals_vel+lin, FRAME); \
	LACKING(lin+96); SPIN(side, UX, UY, UZ, WX, WY, WZ); \
	ADD3M(WX, WY, WZ, axesLocals_vel+lin+96, FRAME, WX, WY, WZ); STORE3(WX, WY, WZ, axesLocals_vel+lin+96, FRAME)
#define APPLY_AXES(sum) \
	ZERO(TX); ZERO12(axesLocals_other, FRAME, TX); EACH_AXIS; \
sum: \
	LOAD3(axis_impulse, AXIS, TX, TY, TZ); ADD(TX, TY, TX); ADD(TX, TZ, TX); ADDSCALED12(axesLocals_other, FRAME, axis_jacobian, AXIS, TX); \
	NEXT_AXIS(sum); \
	APPLY_SIDE(SIDE_A, wrench_linA); APPLY_SIDE(SIDE_B, wrench_linB); \
	LOAD3(axesLocals_other+wrench_linB, FRAME, UX, UY, UZ); STORE3(UX, UY, UZ, pivots_lin, BLOCK); \
	MCROSS(SIDE_B+side_arm, BLOCK, UX, UY, UZ, WX, WY, WZ); SUB3(VX, VY, VZ, WX, WY, WZ, VX, VY, VZ); STORE3(VX, VY, VZ, rows_ang, BLOCK)

#define COPY_PART(part) LOAD3(axesLocals_vel+part, FRAME, UX, UY, UZ); STORE3(UX, UY, UZ, axesLocals_other+part, FRAME)

// SET stores the impulse UX, which was UY, and adds the change to the sum TY and the rate TX.
#define SET(impulse) STORE(UX, axis_impulse+impulse, AXIS); SUB(UX, UY, UX); ADD(TY, UX, TY); MULADDM(UX, axis_invMass, AXIS, TX, TX)

	LOCALS(FRAME)
	FIRST
	PLOAD(call_motions, ARGS, TABLE)
	GATHER_ROW(plan_RowA, motion_Vel, axesLocals_vel+wrench_linA)
	GATHER_ROW(plan_RowB, motion_Vel, axesLocals_vel+wrench_linB)
	UNLESS(call_moved, corrected)
	APPLY_AXES(before)

corrected:
	IF(call_warmStart, scatter)
	COPY_PART(wrench_linA); COPY_PART(wrench_angA); COPY_PART(wrench_linB); COPY_PART(wrench_angB)
	SPLAT(call_scale, ARGS, WX); SPLAT(call_rate, ARGS, WY); MULM(WY, pivots_biasScale, BLOCK, WY); SPLAT(call_invH, ARGS, WZ); ZERO(SZ)
	EACH_AXIS

row:
	DOT12(axis_jacobian, AXIS, axesLocals_other, FRAME, TX); ADDM(TX, axis_drift, AXIS, TX); ZERO(TY); LOAD(axis_mass, AXIS, TZ)

	// The lock or spring: (λ − (u + err·rate)·mass)·scale
	LOAD(axis_locked, AXIS, SX); LOAD(axis_rate, AXIS, UX); SELECT(SX, WY, UX, UX); MULADDM(UX, axis_err, AXIS, TX, UX)
	LOAD(axis_impulse+impulses_spring, AXIS, UY); MULSUB(UX, TZ, UY, UX); LOAD(axis_scale, AXIS, UZ); SELECT(SX, WX, UZ, UZ); MUL(UX, UZ, UX)
	SET(impulses_spring)

	// The motor, with the rates that reach the ends of the range in VX and VY.
	MULM(WZ, axis_lower, AXIS, VX); MULM(WZ, axis_upper, AXIS, VY)
	LOAD(axis_speed, AXIS, UX); MIN(VX, SZ, UZ); MAX(UX, UZ, UX); MAX(VY, SZ, UZ); MIN(UX, UZ, UX); SUB(TX, UX, UX)
	LOAD(axis_impulse+impulses_motor, AXIS, UY); MULSUB(UX, TZ, UY, UX); LOAD(axis_most, AXIS, UZ); MIN(UX, UZ, UX); NEG(UZ, UZ); MAX(UX, UZ, UX)
	SET(impulses_motor)

	// The limit.
	LOAD(axis_impulse+impulses_limit, AXIS, UY)
	MULM(WY, axis_lower, AXIS, UZ); MIN(VX, UZ, VX); SUB(VX, TX, VX); MULADD(VX, TZ, UY, VX); MAX(VX, SZ, VX)
	MULM(WY, axis_upper, AXIS, UZ); MAX(VY, UZ, VY); SUB(VY, TX, VY); MULADD(VY, TZ, UY, VY); MIN(VY, SZ, VY)
	ADD(VX, VY, UX); LOAD(axis_upper, AXIS, VY); NEG(VY, VY); LOAD(axis_lower, AXIS, VX); MAX(VX, VY, VX)
	SPLAT(call_overshoot, ARGS, VY); LT(VX, VY, VX); MUL(UX, WX, VY); SELECT(VX, VY, UX, UX)
	SET(impulses_limit)

	ADDSCALED12(axesLocals_other, FRAME, axis_response, AXIS, TY)
	NEXT_AXIS(row)
	APPLY_AXES(after)

scatter:
	AIM_MOTIONS(plan_RowB); LOAD_VELOCITY(axesLocals_vel+wrench_linB, axesLocals_vel+wrench_angB); SCATTER_VELOCITY
	AIM_MOTIONS(plan_RowA); LOAD_VELOCITY(axesLocals_vel+wrench_linA, axesLocals_vel+wrench_angA); SCATTER_VELOCITY
