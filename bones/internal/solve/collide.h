// The body of collideAsm: chain.constrain, against the shapes of each block. With v the
// offset of the tip from the nearest point of a shape's core, and d the distance that it must keep:
//
//	tip += v·(d/|v| − 1)
//
// The tip is in Q, and its radius in QW.

#define SHAPE P5
#define SHAPES P6
#define KIND P7
#define TESTBONE P8
#define DISTANCE L11
#define MASK L12

// TIPS sets T = head + V·length. MOVETIPS gives the lanes in MASK the tip T and the direction V.
#define TIPS LOAD(work_length, WORK, VW); SCALE3(VX, VY, VZ, VW, TX, TY, TZ); ADD3M(TX, TY, TZ, work_head, WORK, TX, TY, TZ)
#define MOVETIPS \
	SELECT3(MASK, TX, TY, TZ, QX, QY, QZ, QX, QY, QZ); STORE3(QX, QY, QZ, work_tip, WORK); \
	LOAD3(work_dir, WORK, TX, TY, TZ); SELECT3(MASK, VX, VY, VZ, TX, TY, TZ, TX, TY, TZ); STORE3(TX, TY, TZ, work_dir, WORK)

next:
	PLOAD(args_wideShapes, ARGS, SHAPE)
	PLOAD32(work_shapes, WORK, SHAPES)
	PLOAD32(work_firstShape, WORK, TMP)
	PINDEX(wideShape__size, SHAPE, TMP, SHAPE)
	IF(args_limited, first)
	JZERO(SHAPES, done)
	LOAD3(work_tip, WORK, QX, QY, QZ)
	LOAD(work_radius, WORK, QW)

shape:
	SUB3M(QX, QY, QZ, wideShape_start, SHAPE, VX, VY, VZ)
	PLOAD32(args_wholeBone, ARGS, TESTBONE) // whether the bone's length is yet to be tried against this shape
	PLOAD32(wideShape_kind, SHAPE, KIND)
	JZERO(KIND, outside)
	PSET(const_Plane, TMP)
	JBELOW(KIND, TMP, segment)
	PSET(0, TESTBONE)
	POFFSET(-const_Plane, KIND, TMP); JZERO(TMP, plane)
	POFFSET(-const_Tapered, KIND, TMP); JZERO(TMP, tapered)
	POFFSET(-const_Box, KIND, TMP); JZERO(TMP, box)
	JUMP(clear)

segment:
	// V −= edge·clamp01(V·edge/|edge|²)
	DOT3M(VX, VY, VZ, wideShape_edge, SHAPE, VW)
	MULM(VW, wideShape_invSq, SHAPE, VW)
	CLAMP01(VW)
	SUBSCALED3M(wideShape_edge, SHAPE, VW, VX, VY, VZ)
	POFFSET(-const_Inside, KIND, KIND)
	JZERO(KIND, inside)

outside:
	ADDM(QW, wideShape_radius, SHAPE, DISTANCE)

distant:
	DOT3(VX, VY, VZ, VX, VY, VZ, VW)
	MUL(DISTANCE, DISTANCE, MASK)
	LT(VW, MASK, MASK)
	JANY(MASK, round)

resume:
	JNONZERO(TESTBONE, bone)

clear:
	POFFSET(wideShape__size, SHAPE, SHAPE)
	LOOP(SHAPES, shape)

done:
	NEXT(next)
	JUMP(end)

first:
	// The limit comes before the first shape, for all lanes.
	POFFSET(-wideShape__size, SHAPE, SHAPE); POFFSET(1, SHAPES, SHAPES); PSET(0, TESTBONE)
	ZERO(MASK); EQ(MASK, MASK, MASK)
	JUMP(limit)

inside:
	PSET(0, TESTBONE)
	DOT3(VX, VY, VZ, VX, VY, VZ, VW)
	LOAD(wideShape_radius, SHAPE, DISTANCE); SUB(DISTANCE, QW, DISTANCE)
	ABS(DISTANCE, MASK); MUL(DISTANCE, MASK, MASK)
	GT(VW, MASK, MASK)
	JNONE(MASK, clear)

round:
	// The push is V·(distance/|V| − 1).
	PLOAD(args_bias, ARGS, TMP)
	ADD3M(VX, VY, VZ, 0, TMP, VX, VY, VZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, VW)
	GTM(VW, constants_minLenSq, ARGS, TX); AND(MASK, TX, MASK)
	SQRT(VW, VW); DIV(DISTANCE, VW, DISTANCE); SUBM(DISTANCE, constants_one, ARGS, DISTANCE)

push:
	// T = tip + V·DISTANCE; V = T − head
	SCALE3(VX, VY, VZ, DISTANCE, VX, VY, VZ)
	ADD3(QX, QY, QZ, VX, VY, VZ, TX, TY, TZ)
	SUB3M(TX, TY, TZ, work_head, WORK, VX, VY, VZ)
	UNLESS(args_spring, particle)
	UNIT(VX, VY, VZ, VW, L13, L14)
	TIPS
	MOVETIPS
	IF(args_limited, limit)
	JUMP(resume)

particle:
	MOVETIPS
	ANDM(MASK, constants_one, ARGS, MASK)
	MAXM(MASK, work_hit, WORK, MASK)
	STORE(MASK, work_hit, WORK)
	JUMP(resume)

plane:
	// The push is normal·(radius − V·normal), where only a spring's radius counts.
	LOAD(wideShape_invSq, SHAPE, VW); SQRT(VW, VW)
	SCALE3M(wideShape_edge, SHAPE, VW, TX, TY, TZ)
	LOAD(wideShape_radius, SHAPE, DISTANCE)
	UNLESS(args_spring, depth)
	ADD(DISTANCE, QW, DISTANCE)

depth:
	DOT3(VX, VY, VZ, TX, TY, TZ, VW)
	SUB(DISTANCE, VW, DISTANCE)
	GTM(DISTANCE, constants_zero, ARGS, MASK)
	JNONE(MASK, clear)
	MOVE3(TX, TY, TZ, VX, VY, VZ)
	JUMP(push)

#include "tapered.h"
#include "box.h"
#include "limit.h"
#include "wholebone.h"

end:
#undef SHAPE
#undef SHAPES
#undef KIND
#undef TESTBONE
#undef DISTANCE
#undef MASK
