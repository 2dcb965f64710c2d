// The body of relax.

#define LOADSUM FZ

// sep = the separation at the start + the motion at the point
#define MEASURE(p) AT(p, EX); ADDM(EX, Block_startSep+32*p, BLOCK, EX); STORE(EX, Block_sep+32*p, BLOCK)

// want = impulse − (speed + max(sep, 0)/h)·mass
#define RELAXPOINT(p, speed) \
	LOAD(Block_sep+32*p, BLOCK, EX); MAX(EX, NOUGHT, EX); MULADDM(EX, Step_invH, STEP, speed, EX); \
	LOAD(Block_impulse+32*p, BLOCK, EZ); MULSUBM(EX, Block_mass+32*p, BLOCK, EZ, EZ); SETTLE(p, Block_impulse, EZ); \
	ADD(LOADSUM, EZ, LOADSUM); ADDM(EZ, Block_total+32*p, BLOCK, EZ); STORE(EZ, Block_total+32*p, BLOCK)

// d = a speed in the frame + its response to the impulses so far
#define SPEED(response, off, d) DOT3M(N, T, B, response, BLOCK, d); ADDM(d, off, ROOM, d)

// (EX, EY) = resist for the two impulses at off, against the speeds (UX, UY)
#define RESIST(off, mass, ratio) \
	LOAD(off, BLOCK, WX); MULSUBM(UX, mass, BLOCK, WX, UX); \
	LOAD((off)+32, BLOCK, WY); MULSUBM(UY, mass, BLOCK, WY, UY); \
	MUL(UX, UX, UZ); MULADD(UY, UY, UZ, UZ); SQRT(UZ, UZ); MULM(LOADSUM, ratio, BLOCK, WZ); \
	GT(UZ, WZ, FX); DIV(WZ, UZ, UZ); CONST(F_ONE, WZ); SELECT(FX, UZ, WZ, UZ); \
	MUL(UX, UZ, UX); MUL(UY, UZ, UY); STORE(UX, off, BLOCK); STORE(UY, (off)+32, BLOCK); \
	SUB(UX, WX, EX); SUB(UY, WY, EY)

	LOCALS(ROOM)

block:
	AIMA; KEEPROW(const_MotionVel, room_velA); KEEPROW(const_MotionDelta, room_movedA)
	AIMB; KEEPROW(const_MotionVel, room_velB); KEEPROW(const_MotionDelta, room_movedB)
	PROJECT(room_movedA, room_movedB)
	MEASURE(0); MEASURE(1); MEASURE(2); MEASURE(3)

	// slip = (U·t, U·b, W·n)
	PROJECT(room_velA, room_velB)
	DOT3M(UX, UY, UZ, Block_t, BLOCK, EX); DOT3M(UX, UY, UZ, Block_b, BLOCK, EY); DOT3M(WX, WY, WZ, Block_n, BLOCK, EZ)
	STORE3(EX, EY, EZ, room_slip, ROOM)
	STORE(T, room_tilt, ROOM); STORE(B, room_tilt+32, ROOM)

	STARTSWEEP
	ZERO(LOADSUM)
	SWEEP(RELAXPOINT)

	PLOAD32(Block_rolls, BLOCK, PTMP)
	JZERO(PTMP, twist)
	SPEED(Block_ofRollT, room_tilt, UX)
	SPEED(Block_ofRollB, room_tilt+32, UY)
	RESIST(Block_rollT, Block_rollMass, Block_rolling)
	ADD(T, EX, T); ADD(B, EY, B)

twist:
	// twist = clamp(twist − speed·mass, ±load·grip), with its change in EZ
	SPEED(Block_ofTwist, room_slip+64, UX)
	LOAD(Block_twist, BLOCK, EZ); MULSUBM(UX, Block_twistMass, BLOCK, EZ, UX)
	MULM(LOADSUM, Block_grip, BLOCK, UY); MIN(UX, UY, UX); NEG(UY, UY); MAX(UX, UY, UX)
	STORE(UX, Block_twist, BLOCK); SUB(UX, EZ, EZ)

	SPEED(Block_ofSlideT, room_slip, UX); MULADDM(EZ, Block_twistT, BLOCK, UX, UX)
	SPEED(Block_ofSlideB, room_slip+32, UY); MULADDM(EZ, Block_twistB, BLOCK, UY, UY)
	RESIST(Block_slideT, Block_slideMass, Block_friction)
	APPLYALL
	NEXTBLOCK(block)
