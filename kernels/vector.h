// The three lightest kernels are bound by loads, so they hold their slices' addresses in registers,
// over ARGS and DST.
#define HOLD3(p, x, y, z) PLOAD(Vec3s_X, p, x); PLOAD(Vec3s_Y, p, y); PLOAD(Vec3s_Z, p, z)
#define HOLD_SOURCES HOLD3(SRCA, P5, P6, P7); HOLD3(SRCB, P8, P9, P10)
#define HOLD_DST HOLD3(DST, P11, P12, DST)
#define GET_HELD \
	LOADAT(P5, OFFSET, UX); LOADAT(P6, OFFSET, UY); LOADAT(P7, OFFSET, UZ); \
	LOADAT(P8, OFFSET, VX); LOADAT(P9, OFFSET, VY); LOADAT(P10, OFFSET, VZ)
#define PUT_HELD(x, y, z) STOREAT(x, P11, OFFSET); STOREAT(y, P12, OFFSET); STOREAT(z, DST, OFFSET)

// dst = a + b·s
#define KERNEL_ADD_SCALED \
	BEGIN; SPLAT(call_scalar, ARGS, S); HOLD_SOURCES; HOLD_DST; \
next: \
	GET_HELD; \
	ADDSCALED3(VX, VY, VZ, S, UX, UY, UZ); \
	PUT_HELD(UX, UY, UZ); \
	REPEAT

// dst = a·b
#define KERNEL_DOT \
	BEGIN; HOLD_SOURCES; PLOAD(0, DST, DST); \
next: \
	GET_HELD; \
	DOT3(UX, UY, UZ, VX, VY, VZ, S); \
	STOREAT(S, DST, OFFSET); \
	REPEAT

// dst = a×b
#define KERNEL_CROSS \
	BEGIN; HOLD_SOURCES; HOLD_DST; \
next: \
	GET_HELD; \
	CROSS(UX, UY, UZ, VX, VY, VZ, TX, TY, TZ); \
	PUT_HELD(TX, TY, TZ); \
	REPEAT

// dst = √(a·a)
#define KERNEL_LEN \
	BEGIN; \
next: \
	GET3(0, SRCA, UX, UY, UZ); \
	DOT3(UX, UY, UZ, UX, UY, UZ, S); SQRT(S, S); \
	PUT(S, 0, DST); \
	REPEAT

// dst = a/|a|
#define KERNEL_NORMALIZE \
	BEGIN; \
next: \
	GET3(0, SRCA, UX, UY, UZ); \
	UNIT3(UX, UY, UZ); \
	PUT3(UX, UY, UZ, 0, DST); \
	REPEAT
