// The body of solveBiased.

// bias = max(sep/h, sep·rate, pushOut); want = (impulse − speed·mass)·scale − bias·mass
#define BIASED_POINT(p, speed) \
	LOAD(Block_sep+32*p, BLOCK, EX); MULM(EX, Step_invH, STEP, EY); MULM(EX, Step_rate, STEP, EZ); \
	MAX(EY, EZ, EY); MAXM(EY, Step_pushOut, STEP, EY); \
	GT(EX, ZEROS, EX); SELECT(EX, FY, FZ, EX); \
	LOAD(Block_impulse+32*p, BLOCK, EZ); MULSUBM(speed, Block_mass+32*p, BLOCK, EZ, EZ); MUL(EZ, EX, EZ); \
	MULSUBM(EY, Block_mass+32*p, BLOCK, EZ, EZ); ACCUMULATE(p, Block_impulse, EZ)

	LOCALS(FRAME)

block:
	AIMA; GATHER_STORE_ROW(motion_Vel, locals_velA)
	AIMB; GATHER_STORE_ROW(motion_Vel, locals_velB)
	PROJECT(locals_velA, locals_velB)
	STARTSWEEP
	CONST(F_ONE, FY); LOAD(Step_scale, STEP, FZ)
	SWEEP(BIASED_POINT)
	APPLYNORMAL
	NEXTBLOCK(block)
