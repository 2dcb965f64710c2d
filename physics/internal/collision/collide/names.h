// What the kernels share. Each works on the eight pairs that INDICES names.
#define PAIRS P0
#define SUPPORTS P1
#define IN P1
#define INDICES P2
#define FRAME P3
#define RESULT P4

#define F_FAR 0x7149f2ca // far
#define F_NEAR 0x0da24260 // 1/far
#define F_SLIVER 0x322bcc77
#define F_STEEPEST 0x3d4ccccd
#define F_LOOKAHEAD 0x3d4ccccd
#define F_INSET 0xbf666666
#define F_FACEBIAS 0x38d1b717 // tolerance.FaceBias
#define F_PARALLEL_EDGES 0x3727c5ac // parallelEdges
#define F_SIGN 0x80000000

#define AIM_PAIRS AIM(pair__size, PAIRS, 0, INDICES)
#define AIM_SUPPORTS AIM(2*const_supportSize, SUPPORTS, 0, INDICES)

// TAKE copies 16 bytes of each record aimed at into FRAME, and GIVE copies them back.
#define TAKE(off, to) GATHER4(off, L11, L12, L13, L14); STORE4(L11, L12, L13, L14, to, FRAME)
#define GIVE(from, off) LOAD4(from, FRAME, L11, L12, L13, L14); SCATTER4(L11, L12, L13, L14, off)
#define TAKE_POSE TAKE(pair_rot, locals_X); TAKE(pair_rot+16, locals_X+128); TAKE(pair_rot+32, locals_X+256)

// (x, y, z) = a turned back by the basis at off(p).
#define TURN_BACK(ax, ay, az, off, p, x, y, z) \
	DOT3M(ax, ay, az, off, p, x); DOT3M(ax, ay, az, (off)+96, p, y); DOT3M(ax, ay, az, (off)+192, p, z)
#define NEG3(x, y, z) NEG(x, x); NEG(y, y); NEG(z, z)

// POINT_SUPPORTS is pair.aim, along L0 to L2.
#define POINT_SUPPORTS \
	TURN_BACK(L0, L1, L2, locals_X, FRAME, L4, L5, L6); NEG3(L4, L5, L6); \
	AIM_SUPPORTS; SCATTER4(L0, L1, L2, L3, const_supportDir); SCATTER4(L4, L5, L6, L7, const_supportSize+const_supportDir)
