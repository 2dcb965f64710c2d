// The kernel vocabulary, on AVX2. lanes_arm64.h gives every name the same meaning.
//
// Sources come first and the destination last: SUB(a, b, d) is d = a − b. A destination
// may be a source unless a comment says otherwise. Memory is an offset and a pointer
// register; for NEON's sake the offset of a vector is a multiple of 16 from 0 to 65,504,
// which the arm64 build checks. The pointer itself needs no alignment.

// Fifteen registers of eight lanes. Any macro may overwrite the sixteenth.
#define L0 Y0
#define L1 Y1
#define L2 Y2
#define L3 Y3
#define L4 Y4
#define L5 Y5
#define L6 Y6
#define L7 Y7
#define L8 Y8
#define L9 Y9
#define L10 Y10
#define L11 Y11
#define L12 Y12
#define L13 Y13
#define L14 Y14
#define LTMP Y15

// Registers for pointers and counts. AIM overwrites P5 to P12.
#define P0 AX
#define P1 BX
#define P2 CX
#define P3 DX
#define P4 SI
#define P5 R8
#define P6 R9
#define P7 R10
#define P8 R11
#define P9 R12
#define P10 R13
#define P11 R14
#define P12 R15
#define PTMP DI

// Moves. SPLAT copies one float, at any multiple of 4, to all lanes; SPLATP does so with the
// low 32 bits of p; CONST takes the bits of a float. STORE1 writes lane 0.
#define MOVE(a, d) VMOVAPS a, d
#define ZERO(d) VXORPS d, d, d
#define LOAD(off, p, d) VMOVUPS (off)(p), d
#define STORE(a, off, p) VMOVUPS a, (off)(p)
#define STORE1(a, off, p) VMOVAPS a, LTMP; VMOVSS X15, (off)(p)
#define SPLAT(off, p, d) VBROADCASTSS (off)(p), d
#define SPLATP(p, d) VMOVQ p, X15; VPBROADCASTD X15, d
#define CONST(bits, d) MOVL $(bits), PTMP; SPLATP(PTMP, d)

// LOADAT and STOREAT use the address p + i. STOREBOOLS writes a mask as eight Go bools.
#define LOADAT(p, i, d) VMOVUPS (p)(i*1), d
#define STOREAT(a, p, i) VMOVUPS a, (p)(i*1)
#define STOREBOOLS(mask, p) \
	VEXTRACTI128 $1, mask, X15; VPACKSSDW LTMP, mask, LTMP; VPACKSSWB X15, X15, X15; VPABSB X15, X15; VMOVQ X15, (p)

// Arithmetic. MIN is a < b ? a : b, and MAX is a > b ? a : b.
#define ADD(a, b, d) VADDPS b, a, d
#define SUB(a, b, d) VSUBPS b, a, d
#define MUL(a, b, d) VMULPS b, a, d
#define DIV(a, b, d) VDIVPS b, a, d
#define MIN(a, b, d) VMINPS b, a, d
#define MAX(a, b, d) VMAXPS b, a, d
#define SQRT(a, d) VSQRTPS a, d
#define NEG(a, d) VPCMPEQD LTMP, LTMP, LTMP; VPSLLD $31, LTMP, LTMP; VXORPS LTMP, a, d
#define ABS(a, d) VPCMPEQD LTMP, LTMP, LTMP; VPSRLD $1, LTMP, LTMP; VANDPS LTMP, a, d

// The same with b in memory.
#define ADDM(a, off, p, d) VADDPS (off)(p), a, d
#define SUBM(a, off, p, d) VSUBPS (off)(p), a, d
#define MULM(a, off, p, d) VMULPS (off)(p), a, d
#define DIVM(a, off, p, d) VDIVPS (off)(p), a, d
#define MINM(a, off, p, d) VMINPS (off)(p), a, d
#define MAXM(a, off, p, d) VMAXPS (off)(p), a, d
#define ANDM(a, off, p, d) VANDPS (off)(p), a, d
#define LTM(a, off, p, d) VCMPPS $0x11, (off)(p), a, d
#define LEM(a, off, p, d) VCMPPS $0x12, (off)(p), a, d
#define GTM(a, off, p, d) VCMPPS $0x1e, (off)(p), a, d
#define GEM(a, off, p, d) VCMPPS $0x1d, (off)(p), a, d

// Comparisons give a mask: all ones where true. A NaN compares false.
#define LT(a, b, d) VCMPPS $0x11, b, a, d
#define LE(a, b, d) VCMPPS $0x12, b, a, d
#define GT(a, b, d) VCMPPS $0x1e, b, a, d
#define GE(a, b, d) VCMPPS $0x1d, b, a, d
#define EQ(a, b, d) VCMPPS $0x00, b, a, d

// Bits. ANDNOT is a &^ b, and SELECT is mask ? a : b. MASKBITS puts lane i in bit i of p.
#define AND(a, b, d) VANDPS b, a, d
#define OR(a, b, d) VORPS b, a, d
#define XOR(a, b, d) VXORPS b, a, d
#define ANDNOT(a, b, d) VANDNPS a, b, d
#define SELECT(mask, a, b, d) VBLENDVPS mask, a, b, d
#define MASKBITS(mask, p) VMOVMSKPS mask, p

// Signed 32-bit integers. Shifts are logical, by 1 to 31. TOINT truncates, and is the same
// everywhere only for values that fit.
#define IADD(a, b, d) VPADDD b, a, d
#define ISUB(a, b, d) VPSUBD b, a, d
#define IEQ(a, b, d) VPCMPEQD b, a, d
#define IGT(a, b, d) VPCMPGTD b, a, d
#define SHL(a, n, d) VPSLLD $(n), a, d
#define SHR(a, n, d) VPSRLD $(n), a, d
#define TOINT(a, d) VCVTTPS2DQ a, d
#define TOFLOAT(a, d) VCVTDQ2PS a, d

// Lane i takes lane i^4, i^2 or i^1: the three steps of a reduction.
#define SWAP4(a, d) VPERM2F128 $1, a, a, d
#define SWAP2(a, d) VPERMILPS $0x4e, a, d
#define SWAP1(a, d) VPERMILPS $0xb1, a, d

// TRANSPOSE4 transposes the 4×4 matrix in each half of four registers.
#define TRANSPOSE4(x, y, z, w) \
	VUNPCKLPS y, x, LTMP; VUNPCKHPS y, x, y; VUNPCKLPS w, z, x; VUNPCKHPS w, z, w; \
	VUNPCKLPD w, y, z; VUNPCKHPD w, y, w; VUNPCKHPD x, LTMP, y; VUNPCKLPD x, LTMP, x

// AIM points each lane at a record of a table: table + stride·index, with eight 32-bit indices
// in memory. p is among P0 to P4, and so is table, or it is P12.
#define AIM1(stride, table, off, p, r) MOVL (off)(p), PTMP; IMUL3Q $(stride), PTMP, PTMP; LEAQ (table)(PTMP*1), r
#define AIM(stride, table, off, p) \
	AIM1(stride, table, (off)+0, p, P5); AIM1(stride, table, (off)+4, p, P6); \
	AIM1(stride, table, (off)+8, p, P7); AIM1(stride, table, (off)+12, p, P8); \
	AIM1(stride, table, (off)+16, p, P9); AIM1(stride, table, (off)+20, p, P10); \
	AIM1(stride, table, (off)+24, p, P11); AIM1(stride, table, (off)+28, p, P12)

// GATHER4 reads four neighbouring floats of each record aimed at, one to a register.
// SCATTER4 writes them, and clobbers the registers.
#define GATHER4(off, x, y, z, w) \
	VBROADCASTF128 (off)(P5), x; VINSERTF128 $1, (off)(P9), x, x; \
	VBROADCASTF128 (off)(P6), y; VINSERTF128 $1, (off)(P10), y, y; \
	VBROADCASTF128 (off)(P7), z; VINSERTF128 $1, (off)(P11), z, z; \
	VBROADCASTF128 (off)(P8), w; VINSERTF128 $1, (off)(P12), w, w; \
	TRANSPOSE4(x, y, z, w)
#define SCATTER4(x, y, z, w, off) \
	TRANSPOSE4(x, y, z, w); \
	VEXTRACTF128 $0, x, (off)(P5); VEXTRACTF128 $0, y, (off)(P6); \
	VEXTRACTF128 $0, z, (off)(P7); VEXTRACTF128 $0, w, (off)(P8); \
	VEXTRACTF128 $1, x, (off)(P9); VEXTRACTF128 $1, y, (off)(P10); \
	VEXTRACTF128 $1, z, (off)(P11); VEXTRACTF128 $1, w, (off)(P12)

// Pointers and counts. POFFSET is d = a + n; PINDEX is d = table + stride·index. PLOAD reads 64 bits,
// and PLOAD32 extends with zeros.
#define PSET(n, d) MOVQ $(n), d
#define PMOVE(a, d) MOVQ a, d
#define POFFSET(n, a, d) LEAQ (n)(a), d
#define PADD(a, b, d) LEAQ (a)(b*1), d
#define PINDEX(stride, table, index, d) IMUL3Q $(stride), index, PTMP; LEAQ (table)(PTMP*1), d
#define PLOAD(off, p, d) MOVQ (off)(p), d
#define PLOAD32(off, p, d) MOVL (off)(p), d
#define PSTORE(a, off, p) MOVQ a, (off)(p)
#define PSTORE32(a, off, p) MOVL a, (off)(p)
#define PSTORE8(a, off, p) MOVB a, (off)(p)
#define PREFETCH(off, p) PREFETCHT0 (off)(p)

// LOCALS points p at 32-byte-aligned room in the frame, which must be 64 bytes larger than the room.
#define LOCALS(p) LEAQ 31(SP), p; ANDQ $-32, p

// Control. LOOP subtracts one from count and jumps unless it is then zero. JBELOW is unsigned.
#define JUMP(label) JMP label
#define LOOP(count, label) DECQ count; JNZ label
#define JZERO(p, label) TESTQ p, p; JZ label
#define JNONZERO(p, label) TESTQ p, p; JNZ label
#define JBELOW(a, b, label) CMPQ a, b; JCS label
#define JNONE(mask, label) VTESTPS mask, mask; JZ label
#define JANY(mask, label) VTESTPS mask, mask; JNZ label

// FINISH comes before each RET.
#define FINISH VZEROUPPER
