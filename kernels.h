// The bodies of the runtime's vector kernels, for both architectures. Each runs
// COUNT times, which is not zero.

#define BLOCK P0
#define COUNT P1
#define RESULT P2

// Every word of each block = the low half of RESULT.
#define FILL \
	SPLATP(RESULT, L0); \
next: \
	STORE(L0, 0, BLOCK); STORE(L0, 32, BLOCK); STORE(L0, 64, BLOCK); STORE(L0, 96, BLOCK); \
	POFFSET(128, BLOCK, BLOCK); \
	LOOP(COUNT, next)

// *RESULT ^= every row of each block.
#define FOLD \
	LOAD(0, RESULT, L0); \
next: \
	LOAD(0, BLOCK, L1); LOAD(32, BLOCK, L2); LOAD(64, BLOCK, L3); LOAD(96, BLOCK, L4); \
	XOR(L1, L2, L1); XOR(L3, L4, L3); XOR(L1, L3, L1); XOR(L0, L1, L0); \
	POFFSET(128, BLOCK, BLOCK); \
	LOOP(COUNT, next); \
	STORE(L0, 0, RESULT)

#define ROWS(op, off, a, b, c, d, e, f, g) \
	op(off, a); op(off+32, b); op(off+64, c); op(off+96, d); op(off+128, e); op(off+160, f); op(off+192, g)
#define GET(off, r) LOAD(off, BLOCK, r)
#define PUT(off, r) STORE(r, off, BLOCK)
#define SCALE(off, r) MUL(r, L14, r)
#define SHIFT(off, r) ADD(r, L14, r)
#define PRODUCTS(op) ROWS(op, chains_products, L0, L1, L2, L3, L4, L5, L6)
#define SUMS(op) ROWS(op, chains_sums, L7, L8, L9, L10, L11, L12, L13)

// products *= operand; sums += operand.
#define ARITHMETIC \
	PRODUCTS(GET); SUMS(GET); GET(chains_operand, L14); \
next: \
	PRODUCTS(SCALE); SUMS(SHIFT); \
	LOOP(COUNT, next); \
	PRODUCTS(PUT); SUMS(PUT)
