// Reaching the records that a block refers to, on NEON; records_amd64.h says what each name means.

#define LANES(table, field) PLOAD(table, P0, P4); AIM(8, P4, field, P1)
#define ADVANCE(bytes) \
	POFFSET(bytes, P5, P5); POFFSET(bytes, P6, P6); POFFSET(bytes, P7, P7); POFFSET(bytes, P8, P8); \
	POFFSET(bytes, P9, P9); POFFSET(bytes, P10, P10); POFFSET(bytes, P11, P11); POFFSET(bytes, P12, P12)

#define GET(off, x, y, z, w) GATHER4(off, x, y, z, w)
#define PUT(off, x, y, z, w) \
	TRANSPOSE4(x, y, z, w); \
	ACCESS(OP_STRQ, 16, off, P9, HI(x)); ACCESS(OP_STRQ, 16, off, P10, HI(y)); \
	ACCESS(OP_STRQ, 16, off, P11, HI(z)); ACCESS(OP_STRQ, 16, off, P12, HI(w)); \
	ACCESS(OP_STRQ, 16, off, P8, w); ACCESS(OP_STRQ, 16, off, P7, z); ACCESS(OP_STRQ, 16, off, P6, y); ACCESS(OP_STRQ, 16, off, P5, x)
#define PUTQ(off) PUT(off, L0, L1, L2, L3)
#define PUTV(off) PUT(off, L4, L5, L6, L7)
#define PUTT(off) PUT(off, L8, L9, L10, L11)
#define PUTENDS(p) AIMRUN(linkEnd__size, p); PUTQ(0)
#define SHIFTQ(off, to) RECORDS(OP_LDRQ, off, L0, L1, L2, L3); RECORDS(OP_STRQ, to, L0, L1, L2, L3); TRANSPOSE4(L0, L1, L2, L3)
#define FETCH(off) \
	PREFETCH(off, P5); PREFETCH(off, P6); PREFETCH(off, P7); PREFETCH(off, P8); \
	PREFETCH(off, P9); PREFETCH(off, P10); PREFETCH(off, P11); PREFETCH(off, P12)
