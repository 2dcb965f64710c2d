// Part of collideAsm: boxOffset. It goes on at distant. With V the tip's offset from the centre, for each half axis e:
//
//	gap = (|V·e| − e²)/|e|,  V −= e·clamp(V·e/e², −1, 1)
//
// The largest gap is kept in GAP, and the normal of its face in T.

#define GAP L14
#define NORMAL(off, x) MULM(L13, off, SHAPE, DISTANCE); SELECT(MASK, DISTANCE, x, x)
#define SQUARE(off) LOAD(off, SHAPE, MASK); MULADD(MASK, MASK, DISTANCE, DISTANCE)
#define AXIS(off) \
	DOT3M(VX, VY, VZ, off+wideShape_edge, SHAPE, VW); \
	ZERO(DISTANCE); SQUARE(off+wideShape_edge); SQUARE(off+wideShape_edge+32); SQUARE(off+wideShape_edge+64); \
	LOAD(off+wideShape_invSq, SHAPE, L13); SQRT(L13, L13); \
	ABS(VW, MASK); SUB(MASK, DISTANCE, DISTANCE); MUL(DISTANCE, L13, DISTANCE); \
	GT(DISTANCE, GAP, MASK); SELECT(MASK, DISTANCE, GAP, GAP); \
	ANDM(VW, constants_sign, ARGS, DISTANCE); XOR(L13, DISTANCE, L13); \
	NORMAL(off+wideShape_edge, TX); NORMAL(off+wideShape_edge+32, TY); NORMAL(off+wideShape_edge+64, TZ); \
	MULM(VW, off+wideShape_invSq, SHAPE, VW); MAXM(VW, constants_minusOne, ARGS, VW); MINM(VW, constants_one, ARGS, VW); \
	SUBSCALED3M(off+wideShape_edge, SHAPE, VW, VX, VY, VZ)

box:
	LOAD(constants_huge, ARGS, GAP); NEG(GAP, GAP)
	ZERO(TX); ZERO(TY); ZERO(TZ)
	AXIS(0)
	AXIS(wideShape__size)
	AXIS(2*wideShape__size)

	// Within the box, V is the unit normal, and the distance one more than the depth.
	LTM(GAP, constants_zero, ARGS, MASK)
	SELECT3(MASK, TX, TY, TZ, VX, VY, VZ, VX, VY, VZ)
	ADDM(QW, wideShape_radius, SHAPE, DISTANCE)
	SUB(DISTANCE, GAP, GAP); ADDM(GAP, constants_one, ARGS, GAP)
	SELECT(MASK, GAP, DISTANCE, DISTANCE)
	JUMP(distant)

#undef GAP
#undef NORMAL
#undef SQUARE
#undef AXIS
