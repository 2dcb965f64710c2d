// Macros of the kernels that fill blocks and empty them.

#define F_LEASTHALFTURNSQ 0x38d1b717
#define F_MOSTHALFTURNSQ 0x3e800000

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

// d = the radius of the bodies that a field of the plan names, overwriting E and FX
#define RADIUS(field, d) AIMPLAN(state__size, Step_states, field); GATHER4(state_Rest, EX, EY, EZ, FX); SUB(EY, EZ, d)

#define RESCALE(a, off) MULM(a, Step_inherit, STEP, a); STORE(a, off, BLOCK)

// sep = the manifold's + the drift at the point
#define SEPARATE(p) \
	AT(p, EX); ADDM(EX, Block_sep+32*p, BLOCK, EX); STORE(EX, Block_sep+32*p, BLOCK); STORE(EX, Block_startSep+32*p, BLOCK)

#define EASE(p) \
	LOAD(Block_sep+32*p, BLOCK, EX); MAXM(EX, Step_leavingSep, STEP, EY); SELECT(B, EY, EX, EX); \
	STORE(EX, Block_sep+32*p, BLOCK); STORE(EX, Block_startSep+32*p, BLOCK)

// approach = the speed at the point; EY is the least so far
#define APPROACH(p) AT(p, EX); STORE(EX, Block_approach+32*p, BLOCK); MIN(EX, EY, EY); STORE(EZ, Block_total+32*p, BLOCK)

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

// UY = max(−approach, UY) where the point pushed
#define SUMUP(p) \
	LOAD(Block_total+32*p, BLOCK, EX); GT(EX, N, EX); \
	LOAD(Block_approach+32*p, BLOCK, EY); NEG(EY, EY); MAX(EY, UY, EY); SELECT(EX, EY, UY, UY)

// HARDEST_BLOW leaves its result in UY, and zero in N.
#define HARDEST_BLOW LOAD(Block_struck, BLOCK, UY); ZERO(N); SUMUP(0); SUMUP(1); SUMUP(2); SUMUP(3)

// NOTE_APPROACH takes the velocities from the frame.
#define NOTE_APPROACH \
	PROJECT(locals_velA, locals_velB); ZERO(EY); ZERO(EZ); APPROACH(0); APPROACH(1); APPROACH(2); APPROACH(3); \
	LTM(EY, Step_blow, STEP, EX); LOAD(Step_greatShare, STEP, FX); ANDNOT(FX, EX, EX); STORE(EX, Block_greatShare, BLOCK); \
	LTM(EY, Step_bounceSpeed, STEP, EY); LTM(EZ, Block_restitution, BLOCK, EZ); AND(EY, EZ, EY); MASKBITS(EY, P5); PSTORE32(P5, Block_bounces, BLOCK)

#define SUM4(off, d) LOAD(off, BLOCK, d); ADDM(d, (off)+32, BLOCK, d); ADDM(d, (off)+64, BLOCK, d); ADDM(d, (off)+96, BLOCK, d)
#define STEP_IMPULSE(d) SUM4(Block_total, d); ADDM(d, Block_spent, BLOCK, d)
#define FORGET(off) LOAD(off, BLOCK, EY); ANDNOT(EY, EX, EY); STORE(EY, off, BLOCK)

// DROP_BLOW overwrites E.
#define DROP_BLOW \
	ZERO(EX); LOAD(Block_greatShare, BLOCK, EY); EQ(EY, EX, EZ); \
	JNONE(EZ, noBlow); \
	SUM4(Block_impulse, EX); MULM(EX, Step_blowTotal, STEP, EX); SUM4(Block_total, EY); LT(EY, EX, EX); AND(EX, EZ, EX); \
	FORGET(Block_impulse); FORGET(Block_impulse+32); FORGET(Block_impulse+64); FORGET(Block_impulse+96); \
	FORGET(Block_slideT); FORGET(Block_slideB); FORGET(Block_twist); FORGET(Block_rollT); FORGET(Block_rollB); \
noBlow:
