// Macros for the filters on edges. They use the names of probe.h.

#define F_TINY 0x1e3ce508 // tiny
#define F_PARALLEL 0x3a83126f // parallelSine

// nearFaces, for the placed block in P0, the filter in P1 and the candidates in P2. P4 is the frame, P5 the
// face and P6 the count. V holds how far outside the edges are, and W how far the corners.

// end = corner − (turn × corner + move)
#define END(k) \
	CROSSM(UX, UY, UZ, placed_corner+96*k, P0, S, T, U); ADD3(S, T, U, VX, VY, VZ, S, T, U); \
	LOAD3(placed_corner+96*k, P0, WX, WY, WZ); SUB3(WX, WY, WZ, S, T, U, S, T, U); STORE3(S, T, U, locals_ends+96*k, P4)

#define BEGIN_FACES \
	LOCALS(P4); SPLAT3(filter_motion+Twist_Turn, P1, UX, UY, UZ); SPLAT3(filter_motion+Twist_Move, P1, VX, VY, VZ); \
	END(0); END(1); END(2); \
	ZERO(VX); ZERO(VY); ZERO(VZ); ZERO(WX); ZERO(WY); ZERO(WZ); PLOAD(filter_faces, P1, P5); PLOAD(filter_faces+8, P1, P6)

// height = min(n·corner, n·end) − offset
#define HEIGHT_OVER(k, height, peak) \
	DOT3M(UX, UY, UZ, placed_corner+96*k, P0, height); DOT3M(UX, UY, UZ, locals_ends+96*k, P4, V); \
	MIN(height, V, height); SUB(height, MAGNITUDE, height); MAX(height, peak, peak)

#define TRY_FACE \
	SPLAT3(const_faceNormal, P5, UX, UY, UZ); SPLAT(const_faceOffset, P5, MAGNITUDE); \
	HEIGHT_OVER(0, S, WX); HEIGHT_OVER(1, T, WY); HEIGHT_OVER(2, U, WZ); \
	MIN(S, T, V); MAX(V, VX, VX); MIN(T, U, V); MAX(V, VY, VY); MIN(U, S, V); MAX(V, VZ, VZ); \
	POFFSET(const_faceSize, P5, P5)

#define WITHIN(a, limit, at) LE(a, limit, a); MASKBITS(a, P3); PSTORE8(P3, at, P2)
#define END_FACES \
	SPLAT(probe_reach, P1, S); \
	WITHIN(VX, S, candidates_edge); WITHIN(VY, S, candidates_edge+1); WITHIN(VZ, S, candidates_edge+2); \
	WITHIN(WX, S, candidates_peak); WITHIN(WY, S, candidates_peak+1); WITHIN(WZ, S, candidates_peak+2)

// nearSegment, with the same arguments. U is the edge e, V the offset d of the segment's start, and W its run.

#define UNIT(x) MAX(x, ZEROS, x); MINM(x, locals_one, P4, x)
#define BEGIN_SEGMENT \
	LOCALS(P4); CONST(F_ONE, S); STORE(S, locals_one, P4); CONST(F_TINY, S); STORE(S, locals_tiny, P4); \
	SPLAT3(filter_run, P1, WX, WY, WZ)

// With S = e·e, T = e·run, U = d·e and V = d·run, s is in MAGNITUDE and then U, and t in V.
#define TRY_SEGMENT(k, next) \
	LOAD3(placed_corner+96*next, P0, UX, UY, UZ); SUB3M(UX, UY, UZ, placed_corner+96*k, P0, UX, UY, UZ); \
	SPLAT3(filter_from, P1, VX, VY, VZ); SUB3M(VX, VY, VZ, placed_corner+96*k, P0, VX, VY, VZ); \
	DOT3(UX, UY, UZ, UX, UY, UZ, S); ADDM(S, locals_tiny, P4, S); DOT3(UX, UY, UZ, WX, WY, WZ, T); \
	DOT3(VX, VY, VZ, UX, UY, UZ, U); DOT3(VX, VY, VZ, WX, WY, WZ, V); \
	SPLAT(filter_runSq, P1, ZEROS); MUL(U, ZEROS, MAGNITUDE); MULSUB(V, T, MAGNITUDE, MAGNITUDE); \
	MUL(S, ZEROS, ZEROS); MULSUB(T, T, ZEROS, ZEROS); MAXM(ZEROS, locals_tiny, P4, ZEROS); \
	DIV(MAGNITUDE, ZEROS, MAGNITUDE); ZERO(ZEROS); UNIT(MAGNITUDE); \
	MUL(MAGNITUDE, T, MAGNITUDE); SUB(MAGNITUDE, V, V); SPLAT(filter_inverse, P1, MAGNITUDE); MUL(V, MAGNITUDE, V); UNIT(V); \
	MULADD(V, T, U, U); DIV(U, S, U); UNIT(U); \
	ADDSCALED3(WX, WY, WZ, V, VX, VY, VZ); SUBSCALED3(UX, UY, UZ, U, VX, VY, VZ); DOT3(VX, VY, VZ, VX, VY, VZ, S); \
	SPLAT(filter_rimSq, P1, T); WITHIN(S, T, candidates_edge+k)

// crossings, for the wedges from P0, the arc in P1 and the set in P2. W is n, and V its length.

#define BEGIN_CROSSINGS \
	SPLAT3(arc_along, P1, UX, UY, UZ); SPLAT3(arc_middle, P1, VX, VY, VZ); CONST(0x80000000, MAGNITUDE); CONST(F_PARALLEL, ZEROS)

#define TRY_WEDGE \
	CROSSM(UX, UY, UZ, const_wedgeAlong, P0, WX, WY, WZ); DOT3(WX, WY, WZ, WX, WY, WZ, V); SQRT(V, V); \
	DOT3(WX, WY, WZ, VX, VY, VZ, S); DOT3M(WX, WY, WZ, const_wedgeLeft, P0, T); DOT3M(WX, WY, WZ, const_wedgeRight, P0, U); \
	ZERO(WX); LT(S, WX, WX); AND(WX, MAGNITUDE, WX); XOR(S, WX, S); XOR(T, WX, T); XOR(U, WX, U); MIN(T, U, T); \
	SPLAT(arc_cos, P1, U); MUL(U, V, U); GE(S, U, S); SPLAT(arc_sin, P1, U); MUL(U, V, U); GE(T, U, T); \
	GT(V, ZEROS, V); AND(S, T, S); AND(S, V, S); MASKBITS(S, P3); PSTORE8(P3, 0, P2); \
	POFFSET(const_wedgeSize, P0, P0); POFFSET(1, P2, P2)
