// Reaching the records that a block refers to, on AVX2. These kernels are bound by the number of instructions, and
// addressing by base and index takes a third of those that AIM does.

// LANES addresses the records that a field of the block refers to, in a table of ARGS. ADVANCE moves on by some bytes.
#define LANES(table, field) \
	MOVQ table(P0), PBASE; \
	MOVL field+0(P1), P5; MOVL field+4(P1), P6; MOVL field+8(P1), P7; MOVL field+12(P1), P8; \
	MOVL field+16(P1), P9; MOVL field+20(P1), P10; MOVL field+24(P1), P11; MOVL field+28(P1), P12
#define ADVANCE(bytes) ADDQ $(bytes), PBASE

// PBASE is PTMP, so CONST and PINDEX overwrite the base.
#define PBASE DI
#define AT(off, lane) (off)(PBASE)(lane*8)

// GET is GATHER4. PUTQ, PUTV and PUTT are SCATTER4 of L0 to L3, L4 to L7 and L8 to L11. They write lane 0
// last, so that a lane whose chain has ended can name its records and leave no trace.
#define GET(off, x, y, z, w) \
	VBROADCASTF128 AT(off, P5), x; VINSERTF128 $1, AT(off, P9), x, x; \
	VBROADCASTF128 AT(off, P6), y; VINSERTF128 $1, AT(off, P10), y, y; \
	VBROADCASTF128 AT(off, P7), z; VINSERTF128 $1, AT(off, P11), z, z; \
	VBROADCASTF128 AT(off, P8), w; VINSERTF128 $1, AT(off, P12), w, w; \
	TRANSPOSE4(x, y, z, w)
#define STORES(off, x, y, z, w, lowX, lowY, lowZ, lowW) \
	VEXTRACTF128 $1, x, AT(off, P9); VEXTRACTF128 $1, y, AT(off, P10); \
	VEXTRACTF128 $1, z, AT(off, P11); VEXTRACTF128 $1, w, AT(off, P12); \
	VMOVUPS lowW, AT(off, P8); VMOVUPS lowZ, AT(off, P7); VMOVUPS lowY, AT(off, P6); VMOVUPS lowX, AT(off, P5)
#define PUTQ(off) TRANSPOSE4(Y0, Y1, Y2, Y3); STORES(off, Y0, Y1, Y2, Y3, X0, X1, X2, X3)
#define PUTV(off) TRANSPOSE4(Y4, Y5, Y6, Y7); STORES(off, Y4, Y5, Y6, Y7, X4, X5, X6, X7)
#define PUTT(off) TRANSPOSE4(Y8, Y9, Y10, Y11); STORES(off, Y8, Y9, Y10, Y11, X8, X9, X10, X11)

// PUTENDS writes L0 to L3 as the eight linkEnds from p.
#define PUTENDS(p) \
	TRANSPOSE4(Y0, Y1, Y2, Y3); VMOVUPS X0, 0(p); VMOVUPS X1, 16(p); VMOVUPS X2, 32(p); VMOVUPS X3, 48(p); \
	VEXTRACTF128 $1, Y0, 64(p); VEXTRACTF128 $1, Y1, 80(p); VEXTRACTF128 $1, Y2, 96(p); VEXTRACTF128 $1, Y3, 112(p)

// SHIFTQ is GET into L0 to L3, and also copies the floats that it reads to another place in their records.
#define SHIFTQ(off, to) \
	VMOVUPS AT(off, P5), X0; VMOVUPS AT(off, P6), X1; VMOVUPS AT(off, P7), X2; VMOVUPS AT(off, P8), X3; \
	VINSERTF128 $1, AT(off, P9), Y0, Y0; VINSERTF128 $1, AT(off, P10), Y1, Y1; \
	VINSERTF128 $1, AT(off, P11), Y2, Y2; VINSERTF128 $1, AT(off, P12), Y3, Y3; \
	STORES(to, Y0, Y1, Y2, Y3, X0, X1, X2, X3); TRANSPOSE4(Y0, Y1, Y2, Y3)

// FETCH asks for the cache line at an offset from each record.
#define FETCH(off) \
	PREFETCHT0 AT(off, P5); PREFETCHT0 AT(off, P6); PREFETCHT0 AT(off, P7); PREFETCHT0 AT(off, P8); \
	PREFETCHT0 AT(off, P9); PREFETCHT0 AT(off, P10); PREFETCHT0 AT(off, P11); PREFETCHT0 AT(off, P12)
