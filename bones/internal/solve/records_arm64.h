// Reaching the records that a block refers to, on NEON; records_amd64.h says what each name means.

#define LANES(table, field) PLOAD(table, P0, P4); AIM(8, P4, field, P1)
#define ADVANCE(bytes) \
	POFFSET(bytes, P5, P5); POFFSET(bytes, P6, P6); POFFSET(bytes, P7, P7); POFFSET(bytes, P8, P8); \
	POFFSET(bytes, P9, P9); POFFSET(bytes, P10, P10); POFFSET(bytes, P11, P11); POFFSET(bytes, P12, P12)

#define GET(off, x, y, z, w) GATHER4(off, x, y, z, w)
#define PUTQ(off) SCATTER4(L0, L1, L2, L3, off)
#define PUTV(off) SCATTER4(L4, L5, L6, L7, off)
#define PUTT(off) SCATTER4(L8, L9, L10, L11, off)
#define SHIFTQ(off, to) RECORDS(OP_LDRQ, off, L0, L1, L2, L3); RECORDS(OP_STRQ, to, L0, L1, L2, L3); TRANSPOSE4(L0, L1, L2, L3)
