// A geom.Vec3 moves as four floats, the last being the next element's X: hence call.spare.
// SCATTER4 writes in ascending order, so each element mends what the one before it spoiled.

#define RECORD SRCB

// RECORDS_OF points RECORD at element call.first of the slice p; AIM_NEXT takes eight from there.
#define RECORDS_OF(p, size) PLOAD(0, p, p); PLOAD(call_first, ARGS, RECORD); PINDEX(size, p, RECORD, RECORD)
#define AIM_NEXT(size) AIMRUN(size, RECORD); POFFSET(8*(size), RECORD, RECORD)

#define KERNEL_SPLIT_VEC3S \
	BEGIN; RECORDS_OF(SRCA, 12); \
next: \
	AIM_NEXT(12); GATHER4(0, UX, UY, UZ, UW); \
	PUT3(UX, UY, UZ, 0, DST); \
	REPEAT

#define KERNEL_JOIN_VEC3S \
	BEGIN; RECORDS_OF(DST, 12); \
next: \
	GET3(0, SRCA, UX, UY, UZ); ZERO(UW); \
	AIM_NEXT(12); SCATTER4(UX, UY, UZ, UW, 0); \
	REPEAT

#define KERNEL_SPLIT_QUATS \
	BEGIN; RECORDS_OF(SRCA, 16); \
next: \
	AIM_NEXT(16); GATHER4(0, UX, UY, UZ, UW); \
	PUT4(UX, UY, UZ, UW, 0, DST); \
	REPEAT

#define KERNEL_JOIN_QUATS \
	BEGIN; RECORDS_OF(DST, 16); \
next: \
	GET4(0, SRCA, UX, UY, UZ, UW); \
	AIM_NEXT(16); SCATTER4(UX, UY, UZ, UW, 0); \
	REPEAT
