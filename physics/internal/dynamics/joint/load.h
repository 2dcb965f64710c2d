// The body of load.

// What the room keeps of each body.
#define ROTATION 0
#define MOBILITY 128
#define JOINTS 160
#define KEPT_A 0
#define KEPT_B 192

// T = curve(U, V), overwriting U and W.
#define CURVE \
	CROSS(UX, UY, UZ, VX, VY, VZ, WX, WY, WZ); CROSS(UX, UY, UZ, WX, WY, WZ, TX, TY, TZ); \
	DOT3(UX, UY, UZ, UX, UY, UZ, UX); SPLAT(call_curveGain, ARGS, WX); SPLAT(call_curveFade, ARGS, WY); \
	MULSUB(UX, WY, WX, WX); ZERO(WY); MAX(WX, WY, WX); SCALE3(TX, TY, TZ, WX, TX, TY, TZ)

// strain = (trace·|V|² − V·I⁻¹·V)/|V|·(braced + 1)·h², with the trace in TX and braced in TY.
// It adds the first factor to the mobility in TZ.
#define STRAIN(side) \
	SPIN(side, VX, VY, VZ, WX, WY, WZ); DOT3(WX, WY, WZ, VX, VY, VZ, WX); DOT3(VX, VY, VZ, VX, VY, VZ, WY); \
	MUL(TX, WY, TX); SUB(TX, WX, TX); ADD(TZ, TX, TZ); \
	NUMBER(numbers_tiny, WZ); ADD(WY, WZ, WY); SQRT(WY, WY); DIV(TX, WY, TX); \
	ONE(WZ); ADD(TY, WZ, TY); MUL(TX, TY, TX); SPLAT(call_h, ARGS, WZ); MUL(TX, WZ, TX); MUL(TX, WZ, TX); \
	STORE(TX, side+side_strain, BLOCK)

// LOAD_SIDE fills a side from its body, given its anchor in start. It leaves the centre of mass
// in W, the arm in V and its curve in T.
#define LOAD_SIDE(side, bodies, kept) \
	AIM(const_stateSize, TABLE, bodies, LANES); \
	GATHER4(const_stateMass, UX, UY, UZ, UW); STORE3(UX, UY, UZ, side+side_mass, BLOCK); \
	ADD(UX, UY, TZ); ADD(TZ, UZ, TZ); \
	GATHER4(const_stateInertia, UX, UY, UZ, TY); STORE3(UX, UY, UZ, side+side_inertia+symmetric_xx, BLOCK); \
	ADD(UX, UY, TX); ADD(TX, UZ, TX); \
	GATHER4(const_stateInertia+16, UX, UY, UZ, UW); STORE3(UX, UY, UZ, side+side_inertia+symmetric_xy, BLOCK); \
	GATHER4(const_stateRot, UX, UY, UZ, UW); STORE4(UX, UY, UZ, UW, kept+ROTATION, ROOM); \
	LOAD3(side+side_start, BLOCK, VX, VY, VZ); \
	ROTATE(UX, UY, UZ, UW, WX, WY, WZ, WW, VX, VY, VZ); \
	STORE3(VX, VY, VZ, side+side_start, BLOCK); STORE3(VX, VY, VZ, side+side_arm, BLOCK); \
	STRAIN(side); STORE(TZ, kept+MOBILITY, ROOM); \
	GATHER4(const_stateJoints, UX, UY, UZ, UW); STORE(UW, kept+JOINTS, ROOM); \
	GATHER4(const_stateVel+16, UX, UY, UZ, UW); CURVE; \
	GATHER4(const_statePos, WX, WY, WZ, WW)

// SHARE leaves the side's shares in d, with 1 in TX.
#define SHARE(side, kept, other, d) \
	LOAD(other+MOBILITY, ROOM, UX); ZERO(UY); GT(UX, UY, UY); \
	NUMBER(numbers_light, UZ); MUL(UX, UZ, UX); LTM(UX, kept+MOBILITY, ROOM, UX); AND(UX, UY, UX); AND(UX, TX, UX); \
	LOAD(kept+JOINTS, ROOM, d); NUMBER(numbers_unsplit, UY); SUB(d, UY, d); ADD(d, UX, d); MAX(d, TX, d); \
	ZERO(UX); LTM(UX, kept+MOBILITY, ROOM, UX); SELECT(UX, d, TX, d); \
	SQRT(d, UX); STORE(UX, side+side_split, BLOCK); \
	SUB(d, TX, UX); ADD(UX, UX, UX); ADD(UX, d, UX); MULM(UX, side+side_strain, BLOCK, UX); STORE(UX, side+side_strain, BLOCK)

// (x, y, z) = the velocity of the side's pivot as the step began.
#define START_VELOCITY(side, bodies, x, y, z) \
	AIM(const_stateSize, TABLE, bodies, LANES); \
	GATHER4(const_stateVel, UX, UY, UZ, UW); GATHER4(const_stateVel+16, VX, VY, VZ, VW); \
	PIVOT_VELOCITY(side, x, y, z)

#define FETCH_BODIES(bodies) \
	AIM(const_stateSize, TABLE, 2*const_lanesSize+bodies, LANES); \
	FETCH(const_statePos); FETCH(const_stateMass); FETCH(const_stateJoints)

#define LOAD_FRAME(kept, from, to) \
	LOAD4(kept+ROTATION, ROOM, UX, UY, UZ, UW); GATHER4(Joint_settings+from, VX, VY, VZ, VW); \
	QMUL(UX, UY, UZ, UW, VX, VY, VZ, VW, WX, WY, WZ, WW); STORE4(WX, WY, WZ, WW, to, BLOCK)

#define LOAD_IMPULSES(from, three, fourth) \
	GATHER4(from, UX, UY, UZ, UW); SCALE3(UX, UY, UZ, TX, UX, UY, UZ); MUL(UW, TX, UW); \
	STORE3(UX, UY, UZ, three, BLOCK); STORE(UW, fourth, BLOCK)

	LOCALS(ROOM)
	FIRST

load:
	// Ask for the joints and bodies of the block after next, if this call has one.
	POFFSET(2*const_lanesSize, LANES, TABLE); PLOAD(call_lastLanes, ARGS, FLAG); JBELOW(FLAG, TABLE, fetched)
	PLOAD(call_joints, ARGS, TABLE)
	AIM(Joint__size, TABLE, 2*const_lanesSize+const_lanesItem, LANES); FETCH(0)
	PLOAD(call_rows, ARGS, TABLE); JZERO(TABLE, plain)
	FETCH(64); FETCH(128); FETCH(192)

plain:
	PLOAD(call_states, ARGS, TABLE)
	FETCH_BODIES(const_lanesBodyA)
	FETCH_BODIES(const_lanesBodyB)

fetched:
	PLOAD(call_joints, ARGS, TABLE)
	AIM(Joint__size, TABLE, const_lanesItem, LANES)
	GATHER4(Joint_anchorA, UX, UY, UZ, UW); STORE3(UX, UY, UZ, SIDE_A+side_start, BLOCK)
	GATHER4(Joint_anchorB, UX, UY, UZ, UW); STORE3(UX, UY, UZ, SIDE_B+side_start, BLOCK)
	GATHER4(Joint_held, UX, UY, UZ, UW)
	SPLAT(call_rescale, ARGS, TX); SCALE3(UX, UY, UZ, TX, UX, UY, UZ); STORE3(UX, UY, UZ, pivots_lin, BLOCK)
	ZERO(TX); ZERO3(pivots_linSum, TX)

	// span = centre B − centre A, gap = span + arm B − arm A
	PLOAD(call_states, ARGS, TABLE)
	LOAD_SIDE(SIDE_A, const_lanesBodyA, KEPT_A)
	STORE3(WX, WY, WZ, pivots_span, BLOCK); STORE3(TX, TY, TZ, pivots_curve, BLOCK)
	LOAD_SIDE(SIDE_B, const_lanesBodyB, KEPT_B)
	SUB3M(TX, TY, TZ, pivots_curve, BLOCK, TX, TY, TZ); STORE3(TX, TY, TZ, pivots_curve, BLOCK)
	SUB3M(WX, WY, WZ, pivots_span, BLOCK, TX, TY, TZ); STORE3(TX, TY, TZ, pivots_span, BLOCK)
	ADD3(TX, TY, TZ, VX, VY, VZ, TX, TY, TZ)
	SUB3M(TX, TY, TZ, SIDE_A+side_arm, BLOCK, TX, TY, TZ); STORE3(TX, TY, TZ, pivots_gap, BLOCK)

	ONE(TX)
	SHARE(SIDE_A, KEPT_A, KEPT_B, VX)
	SHARE(SIDE_B, KEPT_B, KEPT_A, VY)
	MAX(VX, VY, VX); GT(VX, TX, VX); NUMBER(numbers_ease, VY); SELECT(VX, VY, TX, VX); STORE(VX, pivots_ease, BLOCK)
	PLOAD(call_rows, ARGS, FLAG)
	JZERO(FLAG, loaded)
	UNLESS(call_rods, curved)

	// curve −= curve(gap×parting/|gap|², gap)
	START_VELOCITY(SIDE_A, const_lanesBodyA, WX, WY, WZ); SUB3M(WX, WY, WZ, pivots_curve, BLOCK, WX, WY, WZ)
	START_VELOCITY(SIDE_B, const_lanesBodyB, TX, TY, TZ); SUB3(TX, TY, TZ, WX, WY, WZ, TX, TY, TZ)
	LOAD3(pivots_gap, BLOCK, VX, VY, VZ); CROSS(VX, VY, VZ, TX, TY, TZ, UX, UY, UZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, TX); NUMBER(numbers_small, TY); ADD(TX, TY, TX); ONE(TY); DIV(TY, TX, TX)
	SCALE3(UX, UY, UZ, TX, UX, UY, UZ)
	CURVE
	LOAD3(pivots_curve, BLOCK, UX, UY, UZ); SUB3(UX, UY, UZ, TX, TY, TZ, UX, UY, UZ); STORE3(UX, UY, UZ, pivots_curve, BLOCK)

curved:
	// The velocities contain no impulse yet.
	LOAD3(pivots_lin, BLOCK, UX, UY, UZ); STORE3(UX, UY, UZ, rows_held, BLOCK)
	ZERO(TX); ZERO3(pivots_lin, TX); ZERO3(rows_ang, TX); ZERO3(rows_angSum, TX)
	ZERO3(SIDE_A+side_kick, TX); ZERO3(SIDE_B+side_kick, TX)

	PLOAD(call_joints, ARGS, TABLE)
	AIM(Joint__size, TABLE, const_lanesItem, LANES)
	GATHER4(Joint_held, UX, UY, UZ, UW); STORE(UW, rows_position, BLOCK)
	SPLAT(call_rescale, ARGS, TX)
	LOAD_IMPULSES(Joint_spring, rows_spring, rows_limit+stop_impulse)
	LOAD_IMPULSES(Joint_motor, rows_motor, rows_cone+stop_impulse)

	LOAD_FRAME(KEPT_A, settings_frameA, rows_frameA)
	LOAD_FRAME(KEPT_B, settings_frameB, rows_frameB)
	GATHER4(Joint_settings+settings_unrest, UX, UY, UZ, UW); STORE4(UX, UY, UZ, UW, rows_unrest, BLOCK)
	SPLAT(call_h, ARGS, TX)
	GATHER4(Joint_settings+settings_speed, UX, UY, UZ, UW); STORE3(UX, UY, UZ, rows_speed, BLOCK)
	MUL(UW, TX, UW); STORE(UW, rows_maxImpulse, BLOCK)
	GATHER4(Joint_settings+settings_min, UX, UY, UZ, UW)
	STORE(UX, rows_min, BLOCK); STORE(UY, rows_max, BLOCK); STORE(UZ, rows_maxSwing, BLOCK); STORE(UW, rows_target, BLOCK)
	GATHER4(Joint_settings+settings_windowMin, UX, UY, UZ, UW)
	STORE(UX, rows_windowMin, BLOCK); STORE(UY, rows_windowMax, BLOCK)
	GATHER4(Joint_settings+settings_omega, UX, UY, UZ, UW)
	STORE(UZ, rows_ball, BLOCK); STORE(UW, rows_rigid, BLOCK)

	// drag = 2ζ + ωh, stiffness = ωh·drag, scale = stiffness/(stiffness + 1), rate = ω/drag
	MUL(UX, TX, VX); ADD(UY, UY, VY); ADD(VY, VX, VY); MUL(VX, VY, VZ)
	ONE(TX); ADD(VZ, TX, TX); DIV(VZ, TX, VZ); STORE(VZ, rows_springScale, BLOCK)
	NUMBER(numbers_tiny, TX); ADD(VY, TX, VY); DIV(UX, VY, UX); STORE(UX, rows_springRate, BLOCK)

loaded:
	NEXT(load)
