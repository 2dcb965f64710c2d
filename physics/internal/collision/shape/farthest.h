// Finds the farthest along the vector at DIR in COUNT blocks from BLOCK, and leaves its
// index in lane 0 of INDEX.

	// Each lane keeps the first of its farthest points.
	SPLAT3(0, DIR, NX, NY, NZ)
	LOAD(0, NUMBERS, HERE)
	SPLAT(32, NUMBERS, STEP)
	MOVE(HERE, INDEX)
	DOT3M(NX, NY, NZ, 0, BLOCK, FAR)
	JUMP(next)
block:
	POFFSET(96, BLOCK, BLOCK)
	ADD(HERE, STEP, HERE)
	DOT3M(NX, NY, NZ, 0, BLOCK, DOT)
	GT(DOT, FAR, MASK)
	MAX(DOT, FAR, FAR)
	AND(MASK, HERE, MASK)
	MAX(MASK, INDEX, INDEX)
next:
	LOOP(COUNT, block)

	// Push the indices of beaten lanes past the end, and take the lowest.
	REDUCE(MAX, FAR, MASK, DOT)
	LT(FAR, DOT, MASK)
	ADD(HERE, STEP, HERE)
	AND(MASK, HERE, MASK)
	MAX(MASK, INDEX, INDEX)
	REDUCE(MIN, INDEX, MASK, INDEX)
	TOINT(INDEX, INDEX)
