// The body of pullAsm: linker.pull. With d the offset to the other end of a taut link, L the link's length and w and w'
// the inverse masses:
//
//	move = Σ d·w/(w + w')·(d² − L²)/(d² + L²),  tip += move − dir·(dir·move),  w = min(w, heldGrowth·w')
//
// The tip is in Q and its inverse mass in QW.

#define EXCESS L12
#define TAUT L13
#define DIVISOR L14

// TOWARDS is work.pullTowards, in place.
#define TOWARDS(x, y, z, w, length) \
	SUB3(x, y, z, QX, QY, QZ, x, y, z); DOT3(x, y, z, x, y, z, EXCESS); \
	LOAD(length, BLOCK, TAUT); MULM(TAUT, work_scale, WORK, TAUT); MUL(TAUT, TAUT, TAUT); \
	ADD(EXCESS, TAUT, DIVISOR); SUB(EXCESS, TAUT, EXCESS); \
	ADD(w, QW, TAUT); MUL(DIVISOR, TAUT, DIVISOR); MAXM(DIVISOR, constants_minLenSq, ARGS, DIVISOR); \
	GTM(EXCESS, constants_zero, ARGS, TAUT); MUL(EXCESS, QW, EXCESS); DIV(EXCESS, DIVISOR, EXCESS); AND(EXCESS, TAUT, EXCESS); \
	SCALE3(x, y, z, EXCESS, x, y, z); MULM(w, constants_heldGrowth, ARGS, w); SELECT(TAUT, w, QW, w)

next:
	LOAD3(work_tip, WORK, QX, QY, QZ)
	LOAD(work_weight, WORK, QW)
	NEIGHBOUR(Links_Next, VX, VY, VZ, VW, alignedNext, gotNext)
	NEIGHBOUR(Links_Previous, TX, TY, TZ, TW, alignedPrevious, gotPrevious)
	TOWARDS(VX, VY, VZ, VW, Links_NextLen)
	TOWARDS(TX, TY, TZ, TW, Links_PreviousLen)
	MIN(VW, TW, TW); MIN(TW, QW, QW)
	STORE(QW, work_weight, WORK)

	ADD3(VX, VY, VZ, TX, TY, TZ, VX, VY, VZ)
	DOT3M(VX, VY, VZ, work_dir, WORK, VW)
	SUBSCALED3M(work_dir, WORK, VW, VX, VY, VZ)
	ADD3(QX, QY, QZ, VX, VY, VZ, QX, QY, QZ)
	STORE3(QX, QY, QZ, work_tip, WORK)
	NEXTLINKS(next)

#undef EXCESS
#undef TAUT
#undef DIVISOR
#undef TOWARDS
