// The body of bounce.

// Where the point pushed and closed fast: want = total − (speed + approach·restitution)·mass
#define BOUNCEPOINT(p, speed) \
	LOAD(Block_total+32*p, BLOCK, EZ); LOAD(Block_approach+32*p, BLOCK, EY); \
	GT(EZ, NOUGHT, EX); LTM(EY, Step_bounceSpeed, STEP, FX); AND(EX, FX, EX); AND(EX, FY, EX); \
	ANDM(EX, Block_mass+32*p, BLOCK, EX); MULADDM(EY, Block_restitution, BLOCK, speed, EY); \
	MULSUB(EY, EX, EZ, EZ); SETTLE(p, Block_total, EZ)

	LOCALS(ROOM)

block:
	AIMA; KEEPROW(const_MotionVel, room_velA)
	AIMB; KEEPROW(const_MotionVel, room_velB)
	PROJECT(room_velA, room_velB)
	STARTSWEEP
	LTM(NOUGHT, Block_restitution, BLOCK, FY)
	SWEEP(BOUNCEPOINT)
	APPLYNORMAL
	NEXTBLOCK(block)
