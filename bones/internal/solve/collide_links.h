// The body of collideLinksAsm: the rest of linker.collide, but for boxes. With v the offset of the link's nearest
// point from a shape's core, at the share t of the link, and d the distance that it must keep:
//
//	push = v·(d/|v| − 1),  start += push·(1 − t)/k,  end += push·t/k,  k = (1 − t)² + t²
//
// The link starts at Q and runs along T, and TW is 1/|T|². One shape is a long chain of dependent instructions, so all
// blocks take their first shape before any takes its second.

#define SHAPE P5
#define INDEX P6
#define KIND P7
#define FIRST P8
#define LEFT P9
#define DISTANCE L12
#define SHARE L13
#define U L14

	PMOVE(WORK, FIRST)
	PSET(0, INDEX)

shapes:
	PMOVE(FIRST, WORK); PMOVE(COUNT, LEFT)

block:
	PLOAD32(work_shapes, WORK, TMP)
	JBELOW(INDEX, TMP, shape)
	JUMP(clear)

shape:
	PLOAD(args_wideShapes, ARGS, SHAPE)
	PLOAD32(work_firstShape, WORK, TMP); PADD(TMP, INDEX, TMP)
	PINDEX(wideShape__size, SHAPE, TMP, SHAPE)
	LOAD3(work_linkStart, WORK, QX, QY, QZ)
	LOAD4(work_linkEdge, WORK, TX, TY, TZ, TW)
	SUB3M(QX, QY, QZ, wideShape_start, SHAPE, VX, VY, VZ)
	LOAD(wideShape_radius, SHAPE, DISTANCE)
	PLOAD32(wideShape_kind, SHAPE, KIND)
	JNONZERO(KIND, other)

nearest:
	// SHARE = t = clamp01(−V·T/|T|²); V += T·t
	DOT3(VX, VY, VZ, TX, TY, TZ, VW); ZERO(SHARE); MULSUB(VW, TW, SHARE, SHARE); CLAMP01(SHARE)
	ADDSCALED3(TX, TY, TZ, SHARE, VX, VY, VZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, VW)
	ADDM(DISTANCE, work_radius, WORK, DISTANCE)
	MUL(DISTANCE, DISTANCE, QW); LT(VW, QW, QW)
	JANY(QW, push)

clear:
	POFFSET(work__size, WORK, WORK)
	LOOP(LEFT, block)
	POFFSET(1, INDEX, INDEX); PLOAD32(args_mostShapes, ARGS, TMP)
	JBELOW(INDEX, TMP, shapes)
	PMOVE(FIRST, WORK)
	JUMP(done)

other:
	POFFSET(-const_Capsule, KIND, TMP)
	JZERO(TMP, capsule)
	POFFSET(-const_Tapered, KIND, KIND)
	JNONZERO(KIND, clear)

capsule:
	// With QW = T·edge and U = V·edge, SHARE is the place on the link's line that is nearest to the core's.
	DOT3M(TX, TY, TZ, wideShape_edge, SHAPE, QW)
	DOT3M(VX, VY, VZ, wideShape_edge, SHAPE, U)
	MULM(QW, wideShape_invSq, SHAPE, VW)
	DOT3(VX, VY, VZ, TX, TY, TZ, DISTANCE); MUL(VW, U, SHARE); SUB(SHARE, DISTANCE, SHARE); MUL(SHARE, TW, SHARE)
	MUL(VW, QW, VW); LOAD(constants_one, ARGS, DISTANCE); MULSUB(VW, TW, DISTANCE, VW); MAXM(VW, constants_minSinSq, ARGS, VW)
	DIV(SHARE, VW, SHARE); CLAMP01(SHARE)

	// U is the nearest place on the core to that.
	MULADD(QW, SHARE, U, U); MULM(U, wideShape_invSq, SHAPE, U); CLAMP01(U)
	SUBSCALED3M(wideShape_edge, SHAPE, U, VX, VY, VZ)
	LOAD(wideShape_radius, SHAPE, DISTANCE)
	JNONZERO(KIND, nearest)
	LOAD(wideShape__size+wideShape_radius, SHAPE, VW); SUB(VW, DISTANCE, VW); MULADD(VW, U, DISTANCE, DISTANCE)
	JUMP(nearest)

push:
	// V = the push, in the lanes of QW; U = (1 − t)/k and SHARE = t/k
	GTM(VW, constants_minLenSq, ARGS, U); AND(QW, U, QW)
	SQRT(VW, VW); DIV(DISTANCE, VW, DISTANCE); SUBM(DISTANCE, constants_one, ARGS, DISTANCE)
	SCALE3(VX, VY, VZ, DISTANCE, VX, VY, VZ)
	LOAD(constants_one, ARGS, U); SUB(U, SHARE, U)
	MUL(U, U, VW); MULADD(SHARE, SHARE, VW, VW)
	DIV(U, VW, U); DIV(SHARE, VW, SHARE)

#define PUSH(v, share, x) MULADD(v, share, x, VW); SELECT(QW, VW, x, x)
#define PUSHEND(v, off) LOAD(off, WORK, DISTANCE); PUSH(v, SHARE, DISTANCE); STORE(DISTANCE, off, WORK)
	PUSH(VX, U, QX); PUSH(VY, U, QY); PUSH(VZ, U, QZ)
	PUSHEND(VX, work_push); PUSHEND(VY, work_push+32); PUSHEND(VZ, work_push+64)
	SUB(SHARE, U, U)
	PUSH(VX, U, TX); PUSH(VY, U, TY); PUSH(VZ, U, TZ)
	STORELINK
	JUMP(clear)

done:
	LOAD3(work_linkStart, WORK, QX, QY, QZ)
	SUB3M(QX, QY, QZ, work_tip, WORK, VX, VY, VZ)
	LOAD3(work_push, WORK, QX, QY, QZ)
	STORE3(VX, VY, VZ, work_push, WORK)
	NEXTLINKS(done)

#undef SHAPE
#undef INDEX
#undef FIRST
#undef LEFT
#undef KIND
#undef DISTANCE
#undef SHARE
#undef U
#undef PUSH
#undef PUSHEND
