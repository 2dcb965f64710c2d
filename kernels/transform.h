// V = a.Rot·V + a.Pos, leaving a.Rot in U.
#define PLACE_V \
	GET4(Transforms_Rot, SRCA, UX, UY, UZ, UW); \
	ROTATE(UX, UY, UZ, UW, TX, TY, TZ, TW, VX, VY, VZ); \
	GETADD3(Transforms_Pos, SRCA, VX, VY, VZ)

// dst = (a.Rot·b.Pos + a.Pos, a.Rot·b.Rot)
#define KERNEL_MUL_TRANSFORMS \
	BEGIN; \
next: \
	GET3(Transforms_Pos, SRCB, VX, VY, VZ); \
	PLACE_V; \
	PUT3(VX, VY, VZ, Transforms_Pos, DST); \
	GET4(Transforms_Rot, SRCB, VX, VY, VZ, VW); \
	ROTATION(UX, UY, UZ, UW); ROTATION(VX, VY, VZ, VW); \
	QMUL(UX, UY, UZ, UW, VX, VY, VZ, VW, TX, TY, TZ, TW); \
	PUT4(TX, TY, TZ, TW, Transforms_Rot, DST); \
	REPEAT

// dst = (−Rot*·Pos, Rot*); MASK holds the sign bit.
#define FLIP3(x, y, z) XOR(x, MASK, x); XOR(y, MASK, y); XOR(z, MASK, z)
#define KERNEL_INVERT_TRANSFORMS \
	BEGIN; ZERO(MASK); NEG(MASK, MASK); \
next: \
	GET4(Transforms_Rot, SRCA, UX, UY, UZ, UW); FLIP3(UX, UY, UZ); \
	GET3(Transforms_Pos, SRCA, VX, VY, VZ); \
	ROTATE(UX, UY, UZ, UW, TX, TY, TZ, TW, VX, VY, VZ); FLIP3(VX, VY, VZ); \
	PUT3(VX, VY, VZ, Transforms_Pos, DST); \
	PUT4(UX, UY, UZ, UW, Transforms_Rot, DST); \
	REPEAT

// dst = Rot·point + Pos
#define KERNEL_APPLY_TRANSFORMS \
	BEGIN; \
next: \
	GET3(0, SRCB, VX, VY, VZ); \
	PLACE_V; \
	PUT3(VX, VY, VZ, 0, DST); \
	REPEAT

// The same with one transform, whose Rot stays in U and whose Pos stays in (S, MASK, K).
#define KERNEL_APPLY_TRANSFORM \
	BEGIN; PLOAD(call_transform, ARGS, SRCB); \
	SPLAT3(0, SRCB, S, MASK, K); SPLAT3(12, SRCB, UX, UY, UZ); SPLAT(24, SRCB, UW); \
next: \
	GET3(0, SRCA, VX, VY, VZ); \
	ROTATE(UX, UY, UZ, UW, TX, TY, TZ, TW, VX, VY, VZ); \
	ADD3(VX, VY, VZ, S, MASK, K, VX, VY, VZ); \
	PUT3(VX, VY, VZ, 0, DST); \
	REPEAT
