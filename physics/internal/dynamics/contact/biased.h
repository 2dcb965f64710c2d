// The body of solveBiased.

// bias = max(sep/h, sep·rate, pushOut); want = (impulse − speed·mass)·scale − bias·mass; gain = mass·scale
#define BIASED_POINT(p, want) \
	LOAD(Block_sep+32*p, BLOCK, EX); MULM(EX, Step_invH, STEP, EY); MULM(EX, Step_rate, STEP, EZ); \
	MAX(EY, EZ, EY); MAXM(EY, Step_pushOut, STEP, EY); \
	GT(EX, ZEROS, EX); SELECT(EX, FY, FZ, EX); LOAD(Block_mass+32*p, BLOCK, FX); \
	LOAD(Block_impulse+32*p, BLOCK, EZ); MULSUB(want, FX, EZ, want); MUL(want, EX, want); MULSUB(EY, FX, want, want); \
	MUL(FX, EX, FX); STORE(FX, locals_gain+32*p, FRAME)

	FIRST_STAGE

project:
	AIMA; GATHER_STORE_ROW(motion_Vel, locals_velA)
	AIMB; GATHER_STORE_ROW(motion_Vel, locals_velB)
	PROJECT(locals_velA, locals_velB)
	ADDM(N, Block_dip, BLOCK, N)
	STORE3(N, T, B, locals_offset, FRAME)
	STAGE(project)

points:
	FETCH_AHEAD(0)
	LOAD3(locals_offset, FRAME, N, T, B)
	STARTPOINTS
	CONST(F_ONE, FY); LOAD(Step_scale, STEP, FZ)
	EACH_POINT(BIASED_POINT)
	SOLVEPOINTS(Block_impulse)
	STORE3(N, T, B, locals_offset, FRAME)
	STAGE(points)

apply:
	FETCH_AHEAD(1024)
	LOAD3(locals_offset, FRAME, N, T, B)
	AIMB; APPLYNORMAL
	LAST_STAGE(apply)
