// The body of collideAsm: chain.constrain, against the slots of each block or the ones that all share.
// The tip is in Q, and its radius in QW.

#define SLOT P5
#define SLOTS P6
#define FORM P7
#define BONELEFT P8
#define REACH L11
#define MASK L12

#define CLAMP01(x) MAXM(x, constants_zero, ARGS, x); MINM(x, constants_one, ARGS, x)

// TIPS sets T = head + V·length. MOVETIPS gives the lanes in MASK the tip T and the direction V.
#define TIPS LOAD(work_length, WORK, VW); SCALE3(VX, VY, VZ, VW, TX, TY, TZ); ADD3M(TX, TY, TZ, work_head, WORK, TX, TY, TZ)
#define MOVETIPS \
	SELECT3(MASK, TX, TY, TZ, QX, QY, QZ, QX, QY, QZ); STORE3(QX, QY, QZ, work_tip, WORK); \
	LOAD3(work_dir, WORK, TX, TY, TZ); SELECT3(MASK, VX, VY, VZ, TX, TY, TZ, TX, TY, TZ); STORE3(TX, TY, TZ, work_dir, WORK)

next:
	PLOAD(args_slots, ARGS, SLOT)
	PLOAD32(args_shared, ARGS, SLOTS)
	JNONZERO(SLOTS, tips)
	PLOAD32(work_slots, WORK, SLOTS)
	PLOAD32(work_slot, WORK, TMP)
	PINDEX(Slot__size, SLOT, TMP, SLOT)
	IF(args_limited, first)
	JZERO(SLOTS, done)

tips:
	LOAD3(work_tip, WORK, QX, QY, QZ)
	LOAD(work_radius, WORK, QW)

slot:
	SUB3M(QX, QY, QZ, Slot_start, SLOT, VX, VY, VZ)
	PLOAD32(args_wholeBone, ARGS, BONELEFT) // whether the bone's length is yet to be tried against this slot
	PLOAD32(Slot_form, SLOT, FORM)
	JZERO(FORM, outside)
	PSET(const_Wall, TMP)
	JBELOW(FORM, TMP, segment)
	JUMP(wall)

segment:
	// V −= edge·clamp01(V·edge/|edge|²)
	DOT3M(VX, VY, VZ, Slot_edge, SLOT, VW)
	MULM(VW, Slot_invSq, SLOT, VW)
	CLAMP01(VW)
	SUBSCALED3M(Slot_edge, SLOT, VW, VX, VY, VZ)
	POFFSET(-const_Hollow, FORM, FORM)
	JZERO(FORM, hollow)

outside:
	DOT3(VX, VY, VZ, VX, VY, VZ, VW)
	ADDM(QW, Slot_radius, SLOT, REACH)
	MUL(REACH, REACH, MASK)
	LT(VW, MASK, MASK)
	JANY(MASK, round)

resume:
	JNONZERO(BONELEFT, bone)

clear:
	POFFSET(Slot__size, SLOT, SLOT)
	LOOP(SLOTS, slot)

done:
	NEXT(next)
	JUMP(end)

first:
	// The limit comes before the first slot, for all lanes.
	POFFSET(-Slot__size, SLOT, SLOT); POFFSET(1, SLOTS, SLOTS); PSET(0, BONELEFT)
	ZERO(MASK); EQ(MASK, MASK, MASK)
	JUMP(limit)

hollow:
	PSET(0, BONELEFT)
	DOT3(VX, VY, VZ, VX, VY, VZ, VW)
	LOAD(Slot_radius, SLOT, REACH); SUB(REACH, QW, REACH)
	ABS(REACH, MASK); MUL(REACH, MASK, MASK)
	GT(VW, MASK, MASK)
	JNONE(MASK, clear)

round:
	// The push is V·(reach/|V| − 1).
	PLOAD(args_bias, ARGS, TMP)
	ADD3M(VX, VY, VZ, 0, TMP, VX, VY, VZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, VW)
	GTM(VW, constants_tiny, ARGS, TX); AND(MASK, TX, MASK)
	SQRT(VW, VW); DIV(REACH, VW, REACH); SUBM(REACH, constants_one, ARGS, REACH)

push:
	// T = tip + V·REACH; V = T − head
	SCALE3(VX, VY, VZ, REACH, VX, VY, VZ)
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

wall:
	PSET(0, BONELEFT)

	// The push is normal·(radius − V·normal), where only a spring's radius counts.
	LOAD(Slot_invSq, SLOT, VW); SQRT(VW, VW)
	SCALE3M(Slot_edge, SLOT, VW, TX, TY, TZ)
	LOAD(Slot_radius, SLOT, REACH)
	UNLESS(args_spring, depth)
	ADD(REACH, QW, REACH)

depth:
	DOT3(VX, VY, VZ, TX, TY, TZ, VW)
	SUB(REACH, VW, REACH)
	GTM(REACH, constants_zero, ARGS, MASK)
	JNONE(MASK, clear)
	MOVE3(TX, TY, TZ, VX, VY, VZ)
	JUMP(push)

#include "limit.h"
#include "wholebone.h"

end:
#undef SLOT
#undef SLOTS
#undef FORM
#undef BONELEFT
#undef REACH
#undef MASK
