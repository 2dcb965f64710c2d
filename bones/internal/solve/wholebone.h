// Part of collideAsm: pushBone. It goes on at push, or at clear if no bone is hit. With v the offset between the nearest
// points of the bone and the shape's core, at the share t of the bone, and d the distance that they must keep:
//
//	tip += v·(d/|v| − 1)/t

#define ALONG L8
#define AHEAD L9
#define LENSQ L10
#define ONEDGE L11
#define T L13
#define U L14

bone:
	PSET(0, TESTBONE)

	// Only a shape that is clear of the head, and within the bone's distance, counts.
	LOAD3(work_head, WORK, VX, VY, VZ); SUB3M(VX, VY, VZ, wideShape_start, SHAPE, VX, VY, VZ)
	DOT3M(VX, VY, VZ, wideShape_edge, SHAPE, ONEDGE)
	MULM(ONEDGE, wideShape_invSq, SHAPE, U); CLAMP01(U)
	MOVE3(VX, VY, VZ, TX, TY, TZ); SUBSCALED3M(wideShape_edge, SHAPE, U, TX, TY, TZ)
	DOT3(TX, TY, TZ, TX, TY, TZ, VW)
	ADDM(QW, wideShape_radius, SHAPE, T); ADDM(T, work_length, WORK, U)
	MUL(T, T, T); MUL(U, U, U)
	GT(VW, T, T); LT(VW, U, U); AND(T, U, MASK)
	JNONE(MASK, clear)

	// With V the head's offset and (T, U, VW) the bone, find their products with each other and the edge.
	SUB3M(QX, QY, QZ, work_head, WORK, T, U, VW)
	DOT3M(T, U, VW, wideShape_edge, SHAPE, ALONG)
	DOT3(T, U, VW, VX, VY, VZ, AHEAD)
	DOT3(T, U, VW, T, U, VW, LENSQ); MAXM(LENSQ, constants_minLenSq, ARGS, LENSQ)

	// T = clamp01((along·onEdge/|edge|² − ahead)/across), or 0 if the two are parallel
	MUL(ALONG, ALONG, VW); MULSUBM(VW, wideShape_invSq, SHAPE, LENSQ, VW)
	MUL(ALONG, ONEDGE, T); MULM(T, wideShape_invSq, SHAPE, T); SUB(T, AHEAD, T); DIV(T, VW, T); CLAMP01(T)
	MULM(LENSQ, constants_minSinSq, ARGS, U); GT(VW, U, U); AND(T, U, T)

	// U is the nearest place on the edge to that, and T the nearest on the bone to U.
	MULADD(ALONG, T, ONEDGE, U); MULM(U, wideShape_invSq, SHAPE, U); CLAMP01(U)
	MUL(ALONG, U, T); SUB(T, AHEAD, T); DIV(T, LENSQ, T); CLAMP01(T)

	// V += bone·T − edge·U + bias
	SUB3M(QX, QY, QZ, work_head, WORK, TX, TY, TZ)
	ADDSCALED3(TX, TY, TZ, T, VX, VY, VZ)
	SUBSCALED3M(wideShape_edge, SHAPE, U, VX, VY, VZ)
	ADD3M(VX, VY, VZ, constants_centerBias, ARGS, VX, VY, VZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, VW)
	ADDM(QW, wideShape_radius, SHAPE, DISTANCE)
	MUL(DISTANCE, DISTANCE, U); LT(VW, U, U); AND(MASK, U, MASK)
	GTM(VW, constants_minLenSq, ARGS, U); AND(MASK, U, MASK)
	LTM(T, constants_one, ARGS, U); AND(MASK, U, MASK)
	JNONE(MASK, clear)

	// The push is V·(distance/|V| − 1)/T.
	SQRT(VW, VW); DIV(DISTANCE, VW, DISTANCE); SUBM(DISTANCE, constants_one, ARGS, DISTANCE)
	MAXM(T, constants_minLever, ARGS, T); DIV(DISTANCE, T, DISTANCE)
	JUMP(push)

#undef ALONG
#undef AHEAD
#undef LENSQ
#undef ONEDGE
#undef T
#undef U
