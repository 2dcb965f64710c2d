// The body of relax.

#define LOADSUM FZ

// sep = the separation at the start + the motion at the point; the room to close is left in the frame
#define MEASURE(p) \
	AT(p, EX); ADDM(EX, Block_startSep+32*p, BLOCK, EX); MULM(EX, Step_arrival, STEP, EY); MINM(EY, Block_sep+32*p, BLOCK, EY); \
	STORE(EX, Block_sep+32*p, BLOCK); STORE(EY, locals_want+32*p, FRAME)

// want = impulse − (speed + max(room, 0)/h)·mass
#define RELAX_POINT(p, want) \
	LOAD(locals_want+32*p, FRAME, EX); MAX(EX, ZEROS, EX); MULADDM(EX, Step_invH, STEP, want, EX); \
	LOAD(Block_mass+32*p, BLOCK, EY); STORE(EY, locals_gain+32*p, FRAME); LOAD(Block_impulse+32*p, BLOCK, want); MULSUB(EX, EY, want, want)

// approach = the speed at the point, where it is to bounce and has not yet pushed
#define FOLLOW(p) \
	LOAD(Block_total+32*p, BLOCK, EY); ADDM(EY, Block_impulse+32*p, BLOCK, EY); EQ(EY, UY, EY); AND(EY, UX, EY); \
	LOAD(Block_approach+32*p, BLOCK, EZ); LTM(EZ, Step_bounceSpeed, STEP, EX); AND(EY, EX, EY); \
	AT(p, EX); SELECT(EY, EX, EZ, EX); STORE(EX, Block_approach+32*p, BLOCK)

#define ADD_LOAD(p) \
	LOAD(Block_impulse+32*p, BLOCK, EZ); ADD(LOADSUM, EZ, LOADSUM); ADDM(EZ, Block_total+32*p, BLOCK, EZ); STORE(EZ, Block_total+32*p, BLOCK)

// d = a speed in the frame + its response to the impulses so far
#define SPEED(response, off, d) DOT3M(N, T, B, response, BLOCK, d); ADDM(d, off, FRAME, d)

// (EX, EY) = planeFriction for the two impulses at off, against the speeds (UX, UY)
#define PLANE_FRICTION(off, mass, ratio) \
	LOAD(off, BLOCK, WX); MULSUBM(UX, mass, BLOCK, WX, UX); \
	LOAD((off)+32, BLOCK, WY); MULSUBM(UY, mass, BLOCK, WY, UY); \
	MUL(UX, UX, UZ); MULADD(UY, UY, UZ, UZ); SQRT(UZ, UZ); MULM(LOADSUM, ratio, BLOCK, WZ); \
	GT(UZ, WZ, FX); DIV(WZ, UZ, UZ); CONST(F_ONE, WZ); SELECT(FX, UZ, WZ, UZ); \
	MUL(UX, UZ, UX); MUL(UY, UZ, UY); STORE(UX, off, BLOCK); STORE(UY, (off)+32, BLOCK); \
	SUB(UX, WX, EX); SUB(UY, WY, EY)

	FIRST_STAGE

project:
	AIMA; GATHER_STORE_ROW(motion_Vel, locals_velA); GATHER_STORE_ROW(motion_Delta, locals_movedA)
	AIMB; GATHER_STORE_ROW(motion_Vel, locals_velB); GATHER_STORE_ROW(motion_Delta, locals_movedB)
	PROJECT(locals_movedA, locals_movedB)
	LOAD(Block_dip, BLOCK, EX); MULM(EX, Step_h, STEP, EX); ADDM(EX, Block_dipped, BLOCK, EX); STORE(EX, Block_dipped, BLOCK); ADD(N, EX, N)
	MEASURE(0); MEASURE(1); MEASURE(2); MEASURE(3)

	// slip = (U·t, U·b, W·n) + chord
	PROJECT(locals_velA, locals_velB)
	DOT3M(UX, UY, UZ, Block_t, BLOCK, EX); DOT3M(UX, UY, UZ, Block_b, BLOCK, EY); DOT3M(WX, WY, WZ, Block_n, BLOCK, EZ)
	ADDM(EX, Block_chordT, BLOCK, EX); ADDM(EY, Block_chordB, BLOCK, EY); STORE3(EX, EY, EZ, locals_slip, FRAME)
	STORE(T, locals_tilt, FRAME); STORE(B, locals_tilt+32, FRAME)
	ADDM(N, Block_dip, BLOCK, N)

	PLOAD32(Block_bounces, BLOCK, PTMP)
	JZERO(PTMP, projected)
	ZERO(UY); LTM(UY, Block_restitution, BLOCK, UX)
	FOLLOW(0); FOLLOW(1); FOLLOW(2); FOLLOW(3)

projected:
	STORE3(N, T, B, locals_offset, FRAME)
	STAGE(project)

points:
	FETCH_AHEAD(0)
	LOAD3(locals_offset, FRAME, N, T, B)
	STARTPOINTS
	EACH_POINT(RELAX_POINT)
	SOLVEPOINTS(Block_impulse)
	STORE3(N, T, B, locals_offset, FRAME)
	STAGE(points)

friction:
	FETCH_AHEAD(1024)
	LOAD3(locals_offset, FRAME, N, T, B)
	ZERO(LOADSUM); ADD_LOAD(0); ADD_LOAD(1); ADD_LOAD(2); ADD_LOAD(3)

	PLOAD32(Block_rolls, BLOCK, PTMP)
	JZERO(PTMP, twist)
	SPEED(Block_ofRollT, locals_tilt, UX)
	SPEED(Block_ofRollB, locals_tilt+32, UY)
	PLANE_FRICTION(Block_rollT, Block_rollMass, Block_rolling)
	ADD(T, EX, T); ADD(B, EY, B)

twist:
	// twist = clamp(twist − speed·mass, ±load·twistFriction), with its change in EZ
	SPEED(Block_ofTwist, locals_slip+64, UX)
	LOAD(Block_twist, BLOCK, EZ); MULSUBM(UX, Block_twistMass, BLOCK, EZ, UX)
	MULM(LOADSUM, Block_twistFriction, BLOCK, UY); MIN(UX, UY, UX); NEG(UY, UY); MAX(UX, UY, UX)
	STORE(UX, Block_twist, BLOCK); SUB(UX, EZ, EZ)

	SPEED(Block_ofSlideT, locals_slip, UX); MULADDM(EZ, Block_twistT, BLOCK, UX, UX)
	SPEED(Block_ofSlideB, locals_slip+32, UY); MULADDM(EZ, Block_twistB, BLOCK, UY, UY)
	PLANE_FRICTION(Block_slideT, Block_slideMass, Block_friction)
	STORE3(N, T, B, locals_offset, FRAME); STORE3(EX, EY, EZ, locals_slip, FRAME)
	STAGE(friction)

apply:
	FETCH_AHEAD(2048)
	LOAD3(locals_offset, FRAME, N, T, B); LOAD3(locals_slip, FRAME, EX, EY, EZ)
	AIMB; APPLYALL
	LAST_STAGE(apply)
