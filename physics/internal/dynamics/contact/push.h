// The body of push.

// bias = max(sep/h, sep·rate, pushOut); want = (impulse − speed·mass)·keep − bias·mass
#define PUSHPOINT(p, speed) \
	LOAD(Block_sep+32*p, BLOCK, EX); MULM(EX, Step_invH, STEP, EY); MULM(EX, Step_rate, STEP, EZ); \
	MAX(EY, EZ, EY); MAXM(EY, Step_pushOut, STEP, EY); \
	GT(EX, NOUGHT, EX); SELECT(EX, FY, FZ, EX); \
	LOAD(Block_impulse+32*p, BLOCK, EZ); MULSUBM(speed, Block_mass+32*p, BLOCK, EZ, EZ); MUL(EZ, EX, EZ); \
	MULSUBM(EY, Block_mass+32*p, BLOCK, EZ, EZ); SETTLE(p, Block_impulse, EZ)

	LOCALS(ROOM)

block:
	AIMA; KEEPROW(const_MotionVel, room_velA)
	AIMB; KEEPROW(const_MotionVel, room_velB)
	PROJECT(room_velA, room_velB)
	STARTSWEEP
	CONST(F_ONE, FY); LOAD(Step_keep, STEP, FZ)
	SWEEP(PUSHPOINT)
	APPLYNORMAL
	NEXTBLOCK(block)
