// The body of exerciseBlock, for COUNT blocks.

#define BLOCK P0
#define COUNT P1
#define TABLE P2
#define BITS P3
#define ROOM P4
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

	LOCALS(ROOM)

next:
	LOAD4(block_a, BLOCK, QX, QY, QZ, QW)
	LOAD4(block_b, BLOCK, VX, VY, VZ, VW)
	DIV(QX, VX, TX); STORE(TX, block_quotient, BLOCK)
	SQRT(QX, TX); STORE(TX, block_root, BLOCK)
	MIN(QX, VX, TX); STORE(TX, block_min, BLOCK)
	MAX(QX, VX, TX); STORE(TX, block_max, BLOCK)
	STORE(VX, 0, ROOM)
	MINM(QX, 0, ROOM, TX); STORE(TX, block_minMemory, BLOCK)
	MAXM(QX, 0, ROOM, TX); STORE(TX, block_maxMemory, BLOCK)

	LT(QX, VX, TW)
	SELECT(TW, QY, VY, TX); STORE(TX, block_selected, BLOCK)
	MASKBITS(TW, BITS); PSTORE32(BITS, block_less, BLOCK)
	JNONE(TW, none)
	PSET(1, BITS); PSTORE8(BITS, block_anyLess, BLOCK)

none:
	ABS(QX, TX); NEG(TX, TX); STORE(TX, block_signs, BLOCK)
	SWAP4(QX, TX); SWAP2(TX, TX); SWAP1(TX, TX); STORE(TX, block_swapped, BLOCK)
	SPLAT(block_a+12, BLOCK, TX); CONST(F_HALF, TY); ADD(TX, TY, TX); STORE(TX, block_splat, BLOCK)
	SHL(QX, 3, TX); SHR(TX, 20, TX); LOAD(block_index, BLOCK, TY); ISUB(TX, TY, TX)
	TOFLOAT(TX, TX); TOINT(TX, TX); TOFLOAT(TX, TX); STORE(TX, block_integers, BLOCK)

	QMULM(QX, QY, QZ, QW, block_b, BLOCK, TX, TY, TZ, TW)
	STORE4(TX, TY, TZ, TW, block_product, BLOCK)
	CROSSM(QX, QY, QZ, block_b, BLOCK, TX, TY, TZ)
	STORE3(TX, TY, TZ, block_cross, BLOCK)

	AIM(16, TABLE, block_index, BLOCK)
	GATHER4(0, TX, TY, TZ, TW)
	STORE4(TX, TY, TZ, TW, block_gathered, BLOCK)
	SCATTER4(VX, VY, VZ, VW, 0)

	LOAD3(block_b, BLOCK, VX, VY, VZ)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	STORE3(VX, VY, VZ, block_rotated, BLOCK)
	LOAD3(block_b, BLOCK, VX, VY, VZ)
	UNROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	STORE3(VX, VY, VZ, block_unrotated, BLOCK)

	POFFSET(block__size, BLOCK, BLOCK)
	LOOP(COUNT, next)
