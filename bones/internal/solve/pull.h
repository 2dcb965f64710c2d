// The body of pullAsm: linker.pull. With d the offset to the other end of a taut link and L the link's length:
//
//	move = Σ d·pullShare·(d² − L²)/(d² + L²),  tip += move − dir·(dir·move)
//
// The tip is in Q.

#define EXCESS L12
#define TAUT L13
#define DIVISOR L14

// TOWARDS is work.pullTowards, in place.
#define TOWARDS(x, y, z, length) \
	SUB3(x, y, z, QX, QY, QZ, x, y, z); DOT3(x, y, z, x, y, z, EXCESS); \
	LOAD(length, BLOCK, TAUT); MULM(TAUT, work_scale, WORK, TAUT); MUL(TAUT, TAUT, TAUT); \
	ADD(EXCESS, TAUT, DIVISOR); SUB(EXCESS, TAUT, EXCESS); \
	GTM(EXCESS, constants_zero, ARGS, TAUT); MULM(EXCESS, constants_pullShare, ARGS, EXCESS); DIV(EXCESS, DIVISOR, EXCESS); AND(EXCESS, TAUT, EXCESS); \
	SCALE3(x, y, z, EXCESS, x, y, z)

next:
	LOAD3(work_tip, WORK, QX, QY, QZ)
	NEIGHBOUR(Links_Next, VX, VY, VZ, VW, alignedNext, gotNext)
	NEIGHBOUR(Links_Previous, TX, TY, TZ, TW, alignedPrevious, gotPrevious)
	TOWARDS(VX, VY, VZ, Links_NextLen)
	TOWARDS(TX, TY, TZ, Links_PreviousLen)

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
