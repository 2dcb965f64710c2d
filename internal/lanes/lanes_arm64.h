// The kernel vocabulary, on NEON; lanes_amd64.h says what each name means.
//
// Go's assembler lacks most vector arithmetic, so instructions are built from the words of
// opcodes_arm64.h and registers are numbers. Lanes 0 to 3 of register n are in Vn and lanes
// 4 to 7 in Vn+16. In a Go instruction, write a pointer register as R(P0).

#define L0 0
#define L1 1
#define L2 2
#define L3 3
#define L4 4
#define L5 5
#define L6 6
#define L7 7
#define L8 8
#define L9 9
#define L10 10
#define L11 11
#define L12 12
#define L13 13
#define L14 14
#define LTMP 15

#define P0 0
#define P1 1
#define P2 2
#define P3 3
#define P4 4
#define P5 5
#define P6 6
#define P7 7
#define P8 8
#define P9 9
#define P10 10
#define P11 11
#define P12 12
#define PTMP 13

// One instruction on one half, and on both.
#define HI(r) ((r)+16)
#define HALF(op, a, b, d) WORD $((op) | (b)<<16 | (a)<<5 | (d))
#define BOTH(op, a, b, d) HALF(op, a, b, d); HALF(op, HI(a), HI(b), HI(d))
#define UNARY(op, a, d) HALF(op, a, 0, d); HALF(op, HI(a), 0, HI(d))

// ACCESS loads or stores size bytes. An offset that the instruction cannot hold stops the
// build with "division by zero".
#define FITS(off, size) (0/(1/(1+((off)&~(4095*(size))))))
#define ACCESS(op, size, off, p, r) WORD $((op) | ((off)/(size))<<10 | (p)<<5 | (r) | FITS(off, size))

#define MOVE(a, d) BOTH(OP_ORR, a, a, d)
#define ZERO(d) BOTH(OP_EOR, d, d, d)
#define LOAD(off, p, d) ACCESS(OP_LDRQ, 16, off, p, d); ACCESS(OP_LDRQ, 16, (off)+16, p, HI(d))
#define STORE(a, off, p) ACCESS(OP_STRQ, 16, off, p, a); ACCESS(OP_STRQ, 16, (off)+16, p, HI(a))
#define STORE1(a, off, p) ACCESS(OP_STRS, 4, off, p, a)
#define SPLAT(off, p, d) ACCESS(OP_LDRS, 4, off, p, d); HALF(OP_DUP, d, 0, HI(d)); HALF(OP_DUP, d, 0, d)
#define SPLATP(p, d) HALF(OP_DUPW, p, 0, d); HALF(OP_DUPW, p, 0, HI(d))
#define CONST(bits, d) MOVD $(bits), R(PTMP); SPLATP(PTMP, d)

#define LOADAT(p, i, d) PADD(p, i, PTMP); LOAD(0, PTMP, d)
#define STOREAT(a, p, i) PADD(p, i, PTMP); STORE(a, 0, PTMP)
#define STOREBOOLS(mask, p) NARROW(mask); ANDS $0x0101010101010101, R(PTMP); MOVD R(PTMP), 0(R(p))

#define ADD(a, b, d) BOTH(OP_FADD, a, b, d)
#define SUB(a, b, d) BOTH(OP_FSUB, a, b, d)
#define MUL(a, b, d) BOTH(OP_FMUL, a, b, d)
#define DIV(a, b, d) BOTH(OP_FDIV, a, b, d)
#define SQRT(a, d) UNARY(OP_FSQRT, a, d)
#define NEG(a, d) UNARY(OP_FNEG, a, d)
#define ABS(a, d) UNARY(OP_FABS, a, d)

// NEON's own minimum differs from AVX2's on NaNs and zeros, so compare and select.
#define MIN(a, b, d) BOTH(OP_FCMGT, b, a, LTMP); BOTH(OP_BSL, a, b, LTMP); MOVE(LTMP, d)
#define MAX(a, b, d) BOTH(OP_FCMGT, a, b, LTMP); BOTH(OP_BSL, a, b, LTMP); MOVE(LTMP, d)

// KEEP is d = x > y ? a : V15 on one half, with the mask in V31.
#define KEEP(x, y, a, d) HALF(OP_FCMGT, x, y, 31); HALF(OP_BSL, a, 15, 31); HALF(OP_ORR, 31, 31, d)
#define MINM(a, off, p, d) \
	ACCESS(OP_LDRQ, 16, off, p, 15); KEEP(15, a, a, d); \
	ACCESS(OP_LDRQ, 16, (off)+16, p, 15); KEEP(15, HI(a), HI(a), HI(d))
#define MAXM(a, off, p, d) \
	ACCESS(OP_LDRQ, 16, off, p, 15); KEEP(a, 15, a, d); \
	ACCESS(OP_LDRQ, 16, (off)+16, p, 15); KEEP(HI(a), 15, HI(a), HI(d))
#define ADDM(a, off, p, d) LOAD(off, p, LTMP); ADD(a, LTMP, d)
#define SUBM(a, off, p, d) LOAD(off, p, LTMP); SUB(a, LTMP, d)
#define MULM(a, off, p, d) LOAD(off, p, LTMP); MUL(a, LTMP, d)
#define DIVM(a, off, p, d) LOAD(off, p, LTMP); DIV(a, LTMP, d)
#define ANDM(a, off, p, d) LOAD(off, p, LTMP); AND(a, LTMP, d)
#define LTM(a, off, p, d) LOAD(off, p, LTMP); LT(a, LTMP, d)
#define LEM(a, off, p, d) LOAD(off, p, LTMP); LE(a, LTMP, d)
#define GTM(a, off, p, d) LOAD(off, p, LTMP); GT(a, LTMP, d)
#define GEM(a, off, p, d) LOAD(off, p, LTMP); GE(a, LTMP, d)

#define LT(a, b, d) BOTH(OP_FCMGT, b, a, d)
#define LE(a, b, d) BOTH(OP_FCMGE, b, a, d)
#define GT(a, b, d) BOTH(OP_FCMGT, a, b, d)
#define GE(a, b, d) BOTH(OP_FCMGE, a, b, d)
#define EQ(a, b, d) BOTH(OP_FCMEQ, a, b, d)

#define AND(a, b, d) BOTH(OP_AND, a, b, d)
#define OR(a, b, d) BOTH(OP_ORR, a, b, d)
#define XOR(a, b, d) BOTH(OP_EOR, a, b, d)
#define ANDNOT(a, b, d) BOTH(OP_BIC, a, b, d)
#define SELECT(mask, a, b, d) MOVE(mask, LTMP); BOTH(OP_BSL, a, b, LTMP); MOVE(LTMP, d)

// NARROW leaves one byte of a mask for each lane in PTMP. A product then sums bit i of byte i.
#define NARROW(mask) HALF(OP_UZP1H, mask, HI(mask), 15); HALF(OP_XTNB, 15, 0, 15); FMOVD F15, R(PTMP)
#define MASKBITS(mask, p) \
	NARROW(mask); ANDS $0x0101010101010101, R(PTMP); MOVD $0x0102040810204080, R14; \
	MADD R14, ZR, R(PTMP), R(p); LSR $56, R(p)

#define IADD(a, b, d) BOTH(OP_ADD, a, b, d)
#define ISUB(a, b, d) BOTH(OP_SUB, a, b, d)
#define IEQ(a, b, d) BOTH(OP_CMEQ, a, b, d)
#define IGT(a, b, d) BOTH(OP_CMGT, a, b, d)
#define SHL(a, n, d) UNARY(OP_SHL | (n)<<16, a, d)
#define SHR(a, n, d) UNARY(OP_USHR | (32-(n))<<16, a, d)
#define TOINT(a, d) UNARY(OP_FCVTZS, a, d)
#define TOFLOAT(a, d) UNARY(OP_SCVTF, a, d)

#define SWAP4(a, d) HALF(OP_ORR, a, a, 15); HALF(OP_ORR, HI(a), HI(a), d); HALF(OP_ORR, 15, 15, HI(d))
#define SWAP2(a, d) BOTH(OP_EXT8, a, a, d)
#define SWAP1(a, d) UNARY(OP_REV64, a, d)

#define TRANSPOSE4(x, y, z, w) \
	BOTH(OP_ZIP1S, x, y, LTMP); BOTH(OP_ZIP2S, x, y, y); BOTH(OP_ZIP1S, z, w, x); BOTH(OP_ZIP2S, z, w, w); \
	BOTH(OP_ZIP1D, y, w, z); BOTH(OP_ZIP2D, y, w, w); BOTH(OP_ZIP2D, LTMP, x, y); BOTH(OP_ZIP1D, LTMP, x, x)

#define AIM1(table, off, p, r) MOVWU (off)(R(p)), R14; UMADDL R(PTMP), R(table), R14, R(r)
#define AIM(stride, table, off, p) \
	MOVD $(stride), R(PTMP); \
	AIM1(table, (off)+0, p, P5); AIM1(table, (off)+4, p, P6); \
	AIM1(table, (off)+8, p, P7); AIM1(table, (off)+12, p, P8); \
	AIM1(table, (off)+16, p, P9); AIM1(table, (off)+20, p, P10); \
	AIM1(table, (off)+24, p, P11); AIM1(table, (off)+28, p, P12)

#define RECORDS(op, off, x, y, z, w) \
	ACCESS(op, 16, off, P5, x); ACCESS(op, 16, off, P6, y); \
	ACCESS(op, 16, off, P7, z); ACCESS(op, 16, off, P8, w); \
	ACCESS(op, 16, off, P9, HI(x)); ACCESS(op, 16, off, P10, HI(y)); \
	ACCESS(op, 16, off, P11, HI(z)); ACCESS(op, 16, off, P12, HI(w))
#define GATHER4(off, x, y, z, w) RECORDS(OP_LDRQ, off, x, y, z, w); TRANSPOSE4(x, y, z, w)
#define SCATTER4(x, y, z, w, off) TRANSPOSE4(x, y, z, w); RECORDS(OP_STRQ, off, x, y, z, w)

// ADD, SUB, MUL and AND are macros here, so scalar code uses ADDS, SUBS, MADD and ANDS.
#define PSET(n, d) MOVD $(n), R(d)
#define PMOVE(a, d) MOVD R(a), R(d)
#define POFFSET(n, a, d) ADDS $(n), R(a), R(d)
#define PADD(a, b, d) ADDS R(b), R(a), R(d)
#define PINDEX(stride, table, index, d) MOVD $(stride), R(PTMP); MADD R(PTMP), R(table), R(index), R(d)
#define PLOAD(off, p, d) MOVD (off)(R(p)), R(d)
#define PLOAD32(off, p, d) MOVWU (off)(R(p)), R(d)
#define PSTORE(a, off, p) MOVD R(a), (off)(R(p))
#define PSTORE32(a, off, p) MOVW R(a), (off)(R(p))
#define PSTORE8(a, off, p) MOVB R(a), (off)(R(p))
#define PREFETCH(off, p) PRFM (off)(R(p)), PLDL1KEEP

#define LOCALS(p) MOVD $47(RSP), R(p); ANDS $-32, R(p)

#define JUMP(label) JMP label
#define LOOP(count, label) SUBS $1, R(count); BNE label
#define JZERO(p, label) CBZ R(p), label
#define JNONZERO(p, label) CBNZ R(p), label
#define JBELOW(a, b, label) CMP R(b), R(a); BLO label
#define JNONE(mask, label) NARROW(mask); CBZ R(PTMP), label
#define JANY(mask, label) NARROW(mask); CBNZ R(PTMP), label

#define FINISH NOP
