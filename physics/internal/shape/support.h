// The body of supportAsm, which leaves the index in lane 0 of INDEX.
#define BLOCK P0
#define COUNT P1
#define DIR P2
#define NUMBERS P3
#define NX L0
#define NY L1
#define NZ L2
#define FAR L3
#define INDEX L4
#define HERE L5
#define STEP L6
#define DOT L7
#define MASK L8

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
