// What the kernels of this package share. Each takes COUNT blocks, with one work for each.

#define ARGS P0
#define BLOCK P1
#define WORK P2
#define COUNT P3
#define TMP P4

#define QX L0
#define QY L1
#define QZ L2
#define QW L3
#define VX L4
#define VY L5
#define VZ L6
#define VW L7
#define TX L8
#define TY L9
#define TZ L10
#define TW L11

// LANES aims at the records that a field of the block names in a table.
#define LANES(size, table, field) PLOAD(table, ARGS, TMP); AIM(size, TMP, field, BLOCK)

#define IF(option, label) PLOAD32(option, ARGS, TMP); JNONZERO(TMP, label)
#define UNLESS(option, label) PLOAD32(option, ARGS, TMP); JZERO(TMP, label)
#define NEXT(label) POFFSET(Block__size, BLOCK, BLOCK); POFFSET(work__size, WORK, WORK); LOOP(COUNT, label)

// d = Row.Times of two scales.
#define TIMES(a, b, d) MUL(a, b, d); MINM(d, constants_maxScale, ARGS, d); MAXM(d, constants_minScale, ARGS, d)

// (x, y, z), n = unit(x, y, z). It overwrites s and m.
#define UNIT(x, y, z, n, s, m) \
	DOT3(x, y, z, x, y, z, n); MAXM(n, constants_tiny, ARGS, s); SQRT(s, s); \
	LOAD(constants_one, ARGS, m); DIV(m, s, s); LTM(n, constants_huge, ARGS, m); \
	SCALE3(x, y, z, s, x, y, z); AND(x, m, x); AND(y, m, y); AND(z, m, z)

// HEAD stores the world position and scale of each lane's node, given its parent's rotation in Q. The scale stays in VW.
#define HEAD \
	LANES(node__size, args_nodes, Block_Node); GATHER4(node_Local+row_Pos, VX, VY, VZ, VW); \
	LOAD(work_parentScale, WORK, TW); SCALE3(VX, VY, VZ, TW, VX, VY, VZ); TIMES(TW, VW, VW); \
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ); ADD3M(VX, VY, VZ, work_parentPos, WORK, VX, VY, VZ); \
	STORE4(VX, VY, VZ, VW, work_head, WORK)

// LENGTHEN gives the bone in V its length: dir, lenSq = unit(V); tip = head + dir·length.
#define LENGTHEN \
	UNIT(VX, VY, VZ, VW, TX, TY); STORE3(VX, VY, VZ, work_dir, WORK); STORE(VW, work_lenSq, WORK); \
	LOAD(work_length, WORK, VW); SCALE3(VX, VY, VZ, VW, VX, VY, VZ); ADD3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ); \
	STORE3(VX, VY, VZ, work_tip, WORK)
