// The body of applyRestitution.

// Where the point pushed and closed fast: want = total − (speed + approach·restitution)·mass
#define RESTITUTION_POINT(p, speed) \
	LOAD(Block_total+32*p, BLOCK, EZ); LOAD(Block_approach+32*p, BLOCK, EY); \
	GT(EZ, ZEROS, EX); LTM(EY, Step_bounceSpeed, STEP, FX); AND(EX, FX, EX); AND(EX, FY, EX); \
	ANDM(EX, Block_mass+32*p, BLOCK, EX); MULADDM(EY, Block_restitution, BLOCK, speed, EY); \
	MULSUB(EY, EX, EZ, EZ); ACCUMULATE(p, Block_total, EZ)

	LOCALS(FRAME)

block:
	AIMA; GATHER_STORE_ROW(motion_Vel, locals_velA)
	AIMB; GATHER_STORE_ROW(motion_Vel, locals_velB)
	PROJECT(locals_velA, locals_velB)
	STARTSWEEP
	LTM(ZEROS, Block_restitution, BLOCK, FY)
	SWEEP(RESTITUTION_POINT)
	APPLYNORMAL
	NEXTBLOCK(block)
