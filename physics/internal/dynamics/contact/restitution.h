// The body of applyRestitution.

// Where the point pushed and closed fast: want = total − (speed + approach·restitution)·mass
#define RESTITUTION_POINT(p, want) \
	LOAD(Block_total+32*p, BLOCK, EZ); LOAD(Block_approach+32*p, BLOCK, EY); \
	GT(EZ, ZEROS, EX); LTM(EY, Step_bounceSpeed, STEP, FX); AND(EX, FX, EX); AND(EX, FY, EX); \
	ANDM(EX, Block_mass+32*p, BLOCK, EX); MULADDM(EY, Block_restitution, BLOCK, want, EY); \
	MULSUB(EY, EX, EZ, want); STORE(EX, locals_gain+32*p, FRAME)

	LOCALS(FRAME)

block:
	AIMA; GATHER_STORE_ROW(motion_Vel, locals_velA)
	AIMB; GATHER_STORE_ROW(motion_Vel, locals_velB)
	PROJECT(locals_velA, locals_velB)
	STARTPOINTS
	LTM(ZEROS, Block_restitution, BLOCK, FY)
	EACH_POINT(RESTITUTION_POINT)
	SOLVEPOINTS(Block_total)
	APPLYNORMAL
	NEXTBLOCK(block)
