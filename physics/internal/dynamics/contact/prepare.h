// The body of Prepare: load, effectiveMasses and warmStart. The plans arrive in P5.

// AIMPLAN points the lanes at the records of one of the step's tables that a field of the plan names.
#define AIMPLAN(size, table, field) \
	PLOAD(locals_plan, FRAME, P5); LOAD(field, P5, EX); STORE(EX, locals_tilt, FRAME); \
	PLOAD(table, STEP, P12); AIM(size, P12, locals_tilt, FRAME)

// One body's mass, velocity and turn since the mark; U is left holding its centre.
#define LOADSIDE(field, mass, inertia, vel, rot, moved) \
	AIMPLAN(state__size, Step_states, field); \
	GATHER_STORE3(state_InvMass, mass, BLOCK); GATHER_STORE3(state_Inertia, inertia, BLOCK); GATHER_STORE3(state_Inertia+16, (inertia)+96, BLOCK); \
	GATHER_STORE_ROW(state_Vel, vel); \
	GATHER4(state_Rot, UX, UY, UZ, N); LOAD4(rot, FRAME, EX, EY, EZ, FX); TURN; STORE3(WX, WY, WZ, (moved)+96, FRAME); \
	GATHER4(state_Center, UX, UY, UZ, N)

#define RESCALE(a, off) MULM(a, Step_inherit, STEP, a); STORE(a, off, BLOCK)

// sep = the manifold's + the drift at the point
#define SEPARATE(p) \
	AT(p, EX); ADDM(EX, Block_sep+32*p, BLOCK, EX); STORE(EX, Block_sep+32*p, BLOCK); STORE(EX, Block_startSep+32*p, BLOCK)

// approach = the speed at the point; EY collects the lanes that close fast enough to bounce
#define APPROACH(p) \
	AT(p, EX); STORE(EX, Block_approach+32*p, BLOCK); LTM(EX, Step_bounceSpeed, STEP, EX); OR(EY, EX, EY); \
	STORE(EZ, Block_total+32*p, BLOCK)

// U and W = the relative motion that a unit impulse along d makes
#define RESPONSE_SIDE(inertia, anchor, x, y, z) \
	MCROSS(anchor, BLOCK, N, T, B, EX, EY, EZ); SYMMETRIC(inertia, BLOCK, EX, EY, EZ, x, y, z); \
	CROSSM(x, y, z, anchor, BLOCK, EX, EY, EZ); ADD3(UX, UY, UZ, EX, EY, EZ, UX, UY, UZ)
#define LINEAR_RESPONSE(d) \
	LOAD3(d, BLOCK, N, T, B); LOAD3(Block_massA, BLOCK, UX, UY, UZ); ADD3M(UX, UY, UZ, Block_massB, BLOCK, UX, UY, UZ); \
	MUL3(UX, UY, UZ, N, T, B, UX, UY, UZ); \
	RESPONSE_SIDE(Block_inertiaA, Block_anchorA, WX, WY, WZ); RESPONSE_SIDE(Block_inertiaB, Block_anchorB, FX, FY, FZ); \
	ADD3(WX, WY, WZ, FX, FY, FZ, WX, WY, WZ)

// W = the relative spin that a unit impulse about d makes
#define ANGULAR_RESPONSE(d) \
	LOAD3(d, BLOCK, EX, EY, EZ); SYMMETRIC(Block_inertiaA, BLOCK, EX, EY, EZ, WX, WY, WZ); \
	SYMMETRIC(Block_inertiaB, BLOCK, EX, EY, EZ, FX, FY, FZ); ADD3(WX, WY, WZ, FX, FY, FZ, WX, WY, WZ)

// The field at off = inverse(a), and planeMass(xx, xy, yy). Both overwrite their arguments and F.
#define INVERSE(a, off) \
	CONST(F_MINLENSQ, FX); GT(a, FX, FX); CONST(F_ONE, FY); DIV(FY, a, a); AND(a, FX, a); STORE(a, off, BLOCK)
#define PLANEMASS(xx, xy, yy, off) \
	ADD(xx, yy, yy); CONST(F_HALF, FX); MUL(yy, FX, yy); SUB(xx, yy, xx); \
	MUL(xx, xx, xx); MULADD(xy, xy, xx, xx); SQRT(xx, xx); ADD(yy, xx, xx); INVERSE(xx, off)

// (N, T, B) = the response to point p, from that to a normal impulse in U; and the point's mass
#define RESPOND(p) \
	MOVE3(UX, UY, UZ, N, T, B); \
	LOAD(Block_armT+32*p, BLOCK, EX); ADDSCALED3M(Block_ofRollT, BLOCK, EX, N, T, B); \
	LOAD(Block_armB+32*p, BLOCK, EX); ADDSCALED3M(Block_ofRollB, BLOCK, EX, N, T, B); \
	AT(p, EX); INVERSE(EX, Block_mass+32*p)
#define COUPLING(c, q) AT(q, EX); STORE(EX, Block_coupling+32*c, BLOCK)

// AIMAHEAD is AIMPLAN for the block after next, or for this one near the end. Records are scattered
// and cold, so they are fetched while the responses are worked out.
#define AIMAHEAD(size, table, field) \
	PLOAD(locals_ahead, FRAME, P5); LOAD(field, P5, L14); STORE(L14, locals_tilt, FRAME); \
	PLOAD(table, STEP, P12); AIM(size, P12, locals_tilt, FRAME)

#define WARM(p) LOAD(Block_impulse+32*p, BLOCK, EX); GATHER(p, EX)

	LOCALS(FRAME)
	PSTORE(P5, locals_plan, FRAME)

block:
	PLOAD(locals_plan, FRAME, P5)
	PSET(0, P6); PSET(3, P7); JBELOW(COUNT, P7, last)
	PSET(2*plan__size, P6)

last:
	PADD(P5, P6, P6); PSTORE(P6, locals_ahead, FRAME)
	PREFETCH(512, P6); PREFETCH(576, P6); PREFETCH(640, P6); PREFETCH(704, P6)
	LOAD(plan_RowA, P5, EX); STORE(EX, Block_rowA, BLOCK)
	LOAD(plan_RowB, P5, EX); STORE(EX, Block_rowB, BLOCK)

	AIMPLAN(Manifold__size, Step_manifolds, plan_Item)
	GATHER4(Manifold_Normal, UX, UY, UZ, N); STORE3(UX, UY, UZ, Block_n, BLOCK); STORE(N, Block_friction, BLOCK)

	// t = unit(nx² > ½ ? (ny, −nx, 0) : (0, nz, −ny)); b = n×t
	PERPENDICULAR(UX, UY, UZ, T, B, WX, WY, WZ)
	DOT3(WX, WY, WZ, WX, WY, WZ, T); SQRT(T, T); CONST(F_ONE, B); DIV(B, T, T)
	SCALE3(WX, WY, WZ, T, WX, WY, WZ); STORE3(WX, WY, WZ, Block_t, BLOCK)
	CROSS(UX, UY, UZ, WX, WY, WZ, EX, EY, EZ); STORE3(EX, EY, EZ, Block_b, BLOCK)

	GATHER_STORE3(Manifold_AnchorA, Block_anchorA, BLOCK); STORE(FX, Block_restitution, BLOCK)
	GATHER_STORE3(Manifold_AnchorB, Block_anchorB, BLOCK); STORE(FX, Block_rolling, BLOCK)

	// twistFriction = rolling + lever·friction
	GATHER4(Manifold_Lever, UX, UY, UZ, T)
	MULADD(UX, N, FX, UX); STORE(UX, Block_twistFriction, BLOCK)
	ZERO(T); GT(FX, T, T); MASKBITS(T, PTMP); PSTORE32(PTMP, Block_rolls, BLOCK)

	GATHER4(Manifold_ArmT, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, Block_armT, BLOCK)
	GATHER4(Manifold_ArmB, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, Block_armB, BLOCK)
	GATHER4(Manifold_Sep, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, Block_sep, BLOCK)
	GATHER4(Manifold_Forces+Forces_Normal, UX, UY, UZ, N)
	RESCALE(UX, Block_impulse); RESCALE(UY, Block_impulse+32); RESCALE(UZ, Block_impulse+64); RESCALE(N, Block_impulse+96)
	GATHER4(Manifold_Forces+Forces_SlideT, UX, UY, UZ, N)
	RESCALE(UX, Block_slideT); RESCALE(UY, Block_slideB); RESCALE(UZ, Block_twist); RESCALE(N, Block_rollT)
	GATHER4(Manifold_Forces+Forces_RollB, UX, UY, UZ, N)
	RESCALE(UX, Block_rollB)

	AIMPLAN(Pair__size, Step_pairs, plan_Pair)
	GATHER_STORE3(Pair_Offset, locals_offset, FRAME)
	GATHER4(Pair_RotA, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, locals_rotA, FRAME)
	GATHER4(Pair_RotB, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, locals_rotB, FRAME)

	// A has not moved, and B by its centre − A's − the offset
	LOADSIDE(plan_BodyA, Block_massA, Block_inertiaA, locals_velA, locals_rotA, locals_movedA)
	STORE3(UX, UY, UZ, locals_slip, FRAME)
	ZERO(N); STORE3(N, N, N, locals_movedA, FRAME)
	LOADSIDE(plan_BodyB, Block_massB, Block_inertiaB, locals_velB, locals_rotB, locals_movedB)
	SUB3M(UX, UY, UZ, locals_slip, FRAME, UX, UY, UZ)
	SUB3M(UX, UY, UZ, locals_offset, FRAME, UX, UY, UZ)
	STORE3(UX, UY, UZ, locals_movedB, FRAME)

	PROJECT(locals_movedA, locals_movedB)
	SEPARATE(0); SEPARATE(1); SEPARATE(2); SEPARATE(3)
	PROJECT(locals_velA, locals_velB)
	ZERO(EY); ZERO(EZ)
	APPROACH(0); APPROACH(1); APPROACH(2); APPROACH(3)
	LTM(EZ, Block_restitution, BLOCK, EZ); AND(EY, EZ, EY); MASKBITS(EY, P5); PSTORE32(P5, Block_bounces, BLOCK)

	AIMAHEAD(Manifold__size, Step_manifolds, plan_Item); FETCH(0); FETCH(64); FETCH(128)

	// the responses of sliding
	LINEAR_RESPONSE(Block_t)
	NORMALS(N, T, B); STORE3(N, T, B, Block_ofSlideT, BLOCK)
	DOT3M(WX, WY, WZ, Block_n, BLOCK, N); STORE(N, Block_twistT, BLOCK)
	DOT3M(UX, UY, UZ, Block_t, BLOCK, N); STORE(N, locals_slip, FRAME)
	DOT3M(UX, UY, UZ, Block_b, BLOCK, N); STORE(N, locals_slip+32, FRAME)
	LINEAR_RESPONSE(Block_b)
	NORMALS(N, T, B); STORE3(N, T, B, Block_ofSlideB, BLOCK)
	DOT3M(WX, WY, WZ, Block_n, BLOCK, N); STORE(N, Block_twistB, BLOCK)
	LOAD(locals_slip, FRAME, N); LOAD(locals_slip+32, FRAME, T); DOT3M(UX, UY, UZ, Block_b, BLOCK, B)
	PLANEMASS(N, T, B, Block_slideMass)

	// those of twisting, and in U that to a normal impulse
	LINEAR_RESPONSE(Block_n)
	NORMALS(N, T, B); MOVE3(N, T, B, UX, UY, UZ)
	DOT3M(WX, WY, WZ, Block_n, BLOCK, N)
	ANGULAR_RESPONSE(Block_n)
	DOT3M(WX, WY, WZ, Block_t, BLOCK, T); DOT3M(WX, WY, WZ, Block_b, BLOCK, B); STORE3(N, T, B, Block_ofTwist, BLOCK)
	DOT3M(WX, WY, WZ, Block_n, BLOCK, N); INVERSE(N, Block_twistMass)

	// those of rolling
	ANGULAR_RESPONSE(Block_t)
	DOT3M(WX, WY, WZ, Block_t, BLOCK, N); DOT3M(WX, WY, WZ, Block_b, BLOCK, T); STORE3(UY, N, T, Block_ofRollT, BLOCK)
	ANGULAR_RESPONSE(Block_b)
	DOT3M(WX, WY, WZ, Block_b, BLOCK, B); STORE3(UZ, T, B, Block_ofRollB, BLOCK)
	PLANEMASS(N, T, B, Block_rollMass)

	AIMAHEAD(Pair__size, Step_pairs, plan_Pair); FETCH(0)

	// those of the points
	RESPOND(0); COUPLING(0, 1); COUPLING(1, 2); COUPLING(2, 3)
	RESPOND(1); COUPLING(3, 2); COUPLING(4, 3)
	RESPOND(2); COUPLING(5, 3)
	RESPOND(3)

	// the warm start
	AIMA; GATHER_STORE_ROW(motion_Vel, locals_velA)
	AIMB; GATHER_STORE_ROW(motion_Vel, locals_velB)
	ZERO(N); LOAD(Block_rollT, BLOCK, T); LOAD(Block_rollB, BLOCK, B)
	WARM(0); WARM(1); WARM(2); WARM(3)
	LOAD3(Block_slideT, BLOCK, EX, EY, EZ)
	APPLYALL

	PLOAD(locals_plan, FRAME, P5); POFFSET(plan__size, P5, P5); PSTORE(P5, locals_plan, FRAME)
	NEXTBLOCK(block)
