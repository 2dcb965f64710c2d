// Part of collideAsm: taperedOffset. It goes on at distant. With V the tip's offset from the wide end, and r the change
// of radius along the edge e, the deepest sphere is at:
//
//	t = clamp01((V·e + r·√((V²·e² − (V·e)²)/(e² − r²)))/e²)

tapered:
	LOAD3(wideShape_edge, SHAPE, TX, TY, TZ)
	DOT3(TX, TY, TZ, TX, TY, TZ, L13)
	DOT3(VX, VY, VZ, TX, TY, TZ, VW)
	LOAD(wideShape__size+wideShape_radius, SHAPE, DISTANCE); SUBM(DISTANCE, wideShape_radius, SHAPE, DISTANCE)
	DOT3(VX, VY, VZ, VX, VY, VZ, L14); MUL(L14, L13, L14); MULSUB(VW, VW, L14, L14); MAXM(L14, constants_minLenSq, ARGS, L14)
	MULSUB(DISTANCE, DISTANCE, L13, L13); MAXM(L13, constants_minLenSq, ARGS, L13)
	DIV(L14, L13, L14); SQRT(L14, L14)
	MULADD(DISTANCE, L14, VW, VW); MULM(VW, wideShape_invSq, SHAPE, VW); CLAMP01(VW)
	SUBSCALED3(TX, TY, TZ, VW, VX, VY, VZ)
	MUL(DISTANCE, VW, DISTANCE); ADDM(DISTANCE, wideShape_radius, SHAPE, DISTANCE); ADD(DISTANCE, QW, DISTANCE)
	JUMP(distant)
