// The body of load.

// T = centripetal(U, V), overwriting U and W.
#define CENTRIPETAL \
	CROSS(UX, UY, UZ, VX, VY, VZ, WX, WY, WZ); CROSS(UX, UY, UZ, WX, WY, WZ, TX, TY, TZ); \
	DOT3(WX, WY, WZ, WX, WY, WZ, UX); DOT3(VX, VY, VZ, VX, VY, VZ, UY); NUMBER(numbers_tiny, UZ); ADD(UY, UZ, UY); DIV(UX, UY, UX); \
	SPLAT(call_centripetalGain, ARGS, WX); SPLAT(call_centripetalFade, ARGS, WY); \
	MULSUB(UX, WY, WX, WX); ZERO(WY); MAX(WX, WY, WX); SCALE3(TX, TY, TZ, WX, TX, TY, TZ)

// geometricStiffness = (trace·|V|² − V·I⁻¹·V)/|V|·(scale + 1)·h², with the trace in TX and scale in TY.
// It adds the first factor to the mobility in TZ.
#define GEOMETRIC_STIFFNESS(side) \
	SPIN(side, VX, VY, VZ, WX, WY, WZ); DOT3(WX, WY, WZ, VX, VY, VZ, WX); DOT3(VX, VY, VZ, VX, VY, VZ, WY); \
	MUL(TX, WY, TX); SUB(TX, WX, TX); ADD(TZ, TX, TZ); ZERO(WZ); MAX(TX, WZ, WZ); STORE(WZ, side+side_reach, BLOCK); \
	NUMBER(numbers_tiny, WZ); ADD(WY, WZ, WY); SQRT(WY, WY); DIV(TX, WY, TX); \
	ONE(WZ); ADD(TY, WZ, TY); MUL(TX, TY, TX); SPLAT(call_h, ARGS, WZ); MUL(TX, WZ, TX); MUL(TX, WZ, TX); \
	STORE(TX, side+side_geometricStiffness, BLOCK)

// LOAD_SIDE fills a side from its body, given its anchor in start. It leaves the centre of mass
// in W, the arm in V and its centripetal term in T.
#define LOAD_SIDE(side, bodies, kept) \
	AIM(state__size, TABLE, bodies, LANES); \
	GATHER4(state_InvMass, UX, UY, UZ, UW); STORE3(UX, UY, UZ, side+side_mass, BLOCK); \
	ADD(UX, UY, TZ); ADD(TZ, UZ, TZ); \
	GATHER4(state_Inertia, UX, UY, UZ, TY); STORE3(UX, UY, UZ, side+side_inertia+symmetric_xx, BLOCK); \
	ADD(UX, UY, TX); ADD(TX, UZ, TX); \
	GATHER4(state_Inertia+16, UX, UY, UZ, UW); STORE3(UX, UY, UZ, side+side_inertia+symmetric_xy, BLOCK); \
	STORE(UW, kept+bodyLocals_joints, FRAME); \
	GATHER4(state_Rot, UX, UY, UZ, UW); STORE4(UX, UY, UZ, UW, kept+bodyLocals_rotation, FRAME); \
	LOAD3(side+side_start, BLOCK, VX, VY, VZ); \
	ROTATE(UX, UY, UZ, UW, WX, WY, WZ, WW, VX, VY, VZ); \
	STORE3(VX, VY, VZ, side+side_start, BLOCK); STORE3(VX, VY, VZ, side+side_arm, BLOCK); \
	GEOMETRIC_STIFFNESS(side); STORE(TZ, kept+bodyLocals_mobility, FRAME); \
	GATHER4(state_Vel+16, UX, UY, UZ, UW); STORE3(UX, UY, UZ, kept+bodyLocals_spin, FRAME); CENTRIPETAL; \
	GATHER4(state_Center, WX, WY, WZ, WW)

// SHARE leaves the side's shares in d, with 1 in TX.
#define SHARE(side, kept, other, d) \
	LOAD(other+bodyLocals_mobility, FRAME, UX); ZERO(UY); GT(UX, UY, UY); \
	NUMBER(numbers_lightRatio, UZ); MUL(UX, UZ, UX); LTM(UX, kept+bodyLocals_mobility, FRAME, UX); AND(UX, UY, UX); AND(UX, TX, UX); \
	LOAD(kept+bodyLocals_joints, FRAME, d); NUMBER(numbers_unsplitJoints, UY); SUB(d, UY, d); ADD(d, UX, d); MAX(d, TX, d); \
	ZERO(UX); LTM(UX, kept+bodyLocals_mobility, FRAME, UX); SELECT(UX, d, TX, d); \
	SQRT(d, UX); STORE(UX, side+side_split, BLOCK); \
	SUB(d, TX, UX); ADD(UX, UX, UX); ADD(UX, d, UX); MULM(UX, side+side_geometricStiffness, BLOCK, UX); STORE(UX, side+side_geometricStiffness, BLOCK)

// (x, y, z) = the velocity of the side's pivot as the step began.
#define START_VELOCITY(side, bodies, x, y, z) \
	AIM(state__size, TABLE, bodies, LANES); \
	GATHER4(state_Vel, UX, UY, UZ, UW); GATHER4(state_Vel+16, VX, VY, VZ, VW); \
	PIVOT_VELOCITY(side, x, y, z)

#define FETCH_BODIES(bodies) \
	AIM(state__size, TABLE, 2*plan__size+bodies, LANES); \
	FETCH(state_Center); FETCH(state_InvMass)

#define EXTEND(side, reach) \
	LOAD3(side+side_arm, BLOCK, UX, UY, UZ); ADDSCALED3M(pivots_gap, BLOCK, reach, UX, UY, UZ); STORE3(UX, UY, UZ, side+side_arm, BLOCK)

#define LOAD_FRAME(kept, from, to) \
	LOAD4(kept+bodyLocals_rotation, FRAME, UX, UY, UZ, UW); GATHER4(Joint_settings+from, VX, VY, VZ, VW); \
	QMUL(UX, UY, UZ, UW, VX, VY, VZ, VW, WX, WY, WZ, WW); STORE4(WX, WY, WZ, WW, to, BLOCK)

#define LOAD_IMPULSES(from, three, fourth) \
	GATHER4(from, UX, UY, UZ, UW); SCALE3(UX, UY, UZ, TX, UX, UY, UZ); MUL(UW, TX, UW); \
	STORE3(UX, UY, UZ, three, BLOCK); STORE(UW, fourth, BLOCK)

	LOCALS(FRAME)
	FIRST

load:
	// Ask for the joints and bodies of the block after next, if this call has one.
	POFFSET(2*plan__size, LANES, TABLE); PLOAD(call_lastLanes, ARGS, FLAG); JBELOW(FLAG, TABLE, fetched)
	PLOAD(call_joints, ARGS, TABLE)
	AIM(Joint__size, TABLE, 2*plan__size+plan_Item, LANES); FETCH(0)
	PLOAD(call_rows, ARGS, TABLE); JZERO(TABLE, plain)
	FETCH(64); FETCH(128); FETCH(192)

plain:
	PLOAD(call_states, ARGS, TABLE)
	FETCH_BODIES(plan_BodyA)
	FETCH_BODIES(plan_BodyB)

fetched:
	AHEAD; FETCH_ARMS; PREFETCH(SIDE_A+side_geometricStiffness, FLAG); PREFETCH(SIDE_B+side_geometricStiffness, FLAG)
	PLOAD(call_joints, ARGS, TABLE)
	AIM(Joint__size, TABLE, plan_Item, LANES)
	GATHER4(Joint_anchorA, UX, UY, UZ, UW); STORE3(UX, UY, UZ, SIDE_A+side_start, BLOCK)
	GATHER4(Joint_anchorB, UX, UY, UZ, UW); STORE3(UX, UY, UZ, SIDE_B+side_start, BLOCK)
	GATHER4(Joint_base, UX, UY, UZ, UW)
	SPLAT(call_inherit, ARGS, TX); SCALE3(UX, UY, UZ, TX, UX, UY, UZ); STORE3(UX, UY, UZ, pivots_lin, BLOCK)
	ZERO(TX); ZERO3(pivots_linSum, TX)

	// span = centre B − centre A, gap = span + arm B − arm A
	PLOAD(call_states, ARGS, TABLE)
	LOAD_SIDE(SIDE_A, plan_BodyA, locals_a)
	STORE3(WX, WY, WZ, pivots_span, BLOCK); STORE3(TX, TY, TZ, pivots_centripetal, BLOCK)
	LOAD_SIDE(SIDE_B, plan_BodyB, locals_b)
	SUB3M(TX, TY, TZ, pivots_centripetal, BLOCK, TX, TY, TZ); STORE3(TX, TY, TZ, pivots_centripetal, BLOCK)
	SUB3M(WX, WY, WZ, pivots_span, BLOCK, TX, TY, TZ); STORE3(TX, TY, TZ, pivots_span, BLOCK)
	ADD3(TX, TY, TZ, VX, VY, VZ, TX, TY, TZ)
	SUB3M(TX, TY, TZ, SIDE_A+side_arm, BLOCK, TX, TY, TZ); STORE3(TX, TY, TZ, pivots_gap, BLOCK)

	ONE(TX)
	SHARE(SIDE_A, locals_a, locals_b, VX)
	SHARE(SIDE_B, locals_b, locals_a, VY)
	MAX(VX, VY, VX); GT(VX, TX, VX); NUMBER(numbers_biasScale, VY); SELECT(VX, VY, TX, VX); STORE(VX, pivots_biasScale, BLOCK)
	PLOAD(call_rows, ARGS, FLAG)
	JZERO(FLAG, loaded)
	UNLESS(call_rods, loadRows)

	// centripetal −= centripetal(gap×relativeVelocity/|gap|², gap)
	START_VELOCITY(SIDE_A, plan_BodyA, WX, WY, WZ); SUB3M(WX, WY, WZ, pivots_centripetal, BLOCK, WX, WY, WZ)
	START_VELOCITY(SIDE_B, plan_BodyB, TX, TY, TZ); SUB3(TX, TY, TZ, WX, WY, WZ, TX, TY, TZ)
	LOAD3(pivots_gap, BLOCK, VX, VY, VZ); CROSS(VX, VY, VZ, TX, TY, TZ, UX, UY, UZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, TX); NUMBER(numbers_small, TY); ADD(TX, TY, TX); ONE(TY); DIV(TY, TX, TX)
	SCALE3(UX, UY, UZ, TX, UX, UY, UZ)
	CENTRIPETAL
	LOAD3(pivots_centripetal, BLOCK, UX, UY, UZ); SUB3(UX, UY, UZ, TX, TY, TZ, UX, UY, UZ); STORE3(UX, UY, UZ, pivots_centripetal, BLOCK)

loadRows:
	// The velocities contain no impulse yet.
	LOAD3(pivots_lin, BLOCK, UX, UY, UZ); STORE3(UX, UY, UZ, rows_base, BLOCK)
	ZERO(TX); ZERO3(pivots_lin, TX); ZERO3(rows_ang, TX); ZERO3(rows_angSum, TX)
	ZERO3(SIDE_A+side_warmCorrection, TX); ZERO3(SIDE_B+side_warmCorrection, TX)

	PLOAD(call_joints, ARGS, TABLE)
	AIM(Joint__size, TABLE, plan_Item, LANES)
	GATHER4(Joint_base, UX, UY, UZ, UW); STORE(UW, rows_position, BLOCK)
	SPLAT(call_inherit, ARGS, TX)
	LOAD_IMPULSES(Joint_spring, rows_spring, rows_limit+stop_impulse)
	LOAD_IMPULSES(Joint_motor, rows_motor, rows_cone+stop_impulse)

	LOAD_FRAME(locals_a, settings_frameA, rows_frameA)
	LOAD_FRAME(locals_b, settings_frameB, rows_frameB)
	GATHER4(Joint_settings+settings_invRest, UX, UY, UZ, UW); STORE4(UX, UY, UZ, UW, rows_invRest, BLOCK)
	SPLAT(call_h, ARGS, TX)
	GATHER4(Joint_settings+settings_speed, UX, UY, UZ, UW); STORE3(UX, UY, UZ, rows_speed, BLOCK)
	MUL(UW, TX, UW); STORE(UW, rows_maxImpulse, BLOCK)
	GATHER4(Joint_settings+settings_min, UX, UY, UZ, UW)
	STORE(UX, rows_min, BLOCK); STORE(UY, rows_max, BLOCK); STORE(UZ, rows_maxSwing, BLOCK); STORE(UW, rows_target, BLOCK)
	GATHER4(Joint_settings+settings_windowMin, UX, UY, UZ, UW)
	STORE(UX, rows_windowMin, BLOCK); STORE(UY, rows_windowMax, BLOCK); STORE(UZ, rows_flattening, BLOCK)
	GATHER4(Joint_settings+settings_omega, UX, UY, UZ, UW)
	STORE(UZ, rows_ball, BLOCK); STORE(UW, rows_rigid, BLOCK)
	SOFTEN(rows_springScale, rows_springRate)

loaded:
	// shareGap
	LOAD(SIDE_A+side_reach, BLOCK, SX); LOAD(SIDE_B+side_reach, BLOCK, SY); ADD(SX, SY, SZ); NUMBER(numbers_tiny, UX); ADD(SZ, UX, SZ)
	SPLAT(call_linear, ARGS, UX); TOFLOAT(UX, UX); ONE(UY); SUB(UY, UX, UX)
	LOAD3(locals_b+bodyLocals_spin, FRAME, VX, VY, VZ); SUB3M(VX, VY, VZ, locals_a+bodyLocals_spin, FRAME, VX, VY, VZ); DOT3(VX, VY, VZ, VX, VY, VZ, VX)
	NUMBER(numbers_rotorFade, VY); MULSUB(VX, VY, UX, UX); ZERO(VY); MAX(UX, VY, UX); DIV(UX, SZ, SZ)
	SPLAT(call_pullsAtB, ARGS, UX); TOFLOAT(UX, UX); MUL(SX, SZ, SX); ADD(SX, UX, SX); ZERO(UX); MULSUB(SY, SZ, UX, SY)
	STORE(SX, SIDE_A+side_reach, BLOCK); STORE(SY, SIDE_B+side_reach, BLOCK)
	EXTEND(SIDE_A, SX); EXTEND(SIDE_B, SY)
	NEXT(load)
