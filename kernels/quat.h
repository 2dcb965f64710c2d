#define F_OPPOSED 0x358637bd // 1e-6: geom.Arc's limit on 1 + cos θ

// dst = a·b
#define KERNEL_MUL_QUATS \
	BEGIN; \
next: \
	GET4(0, SRCA, UX, UY, UZ, UW); GET4(0, SRCB, VX, VY, VZ, VW); \
	ROTATION(UX, UY, UZ, UW); ROTATION(VX, VY, VZ, VW); \
	QMUL(UX, UY, UZ, UW, VX, VY, VZ, VW, TX, TY, TZ, TW); \
	PUT4(TX, TY, TZ, TW, 0, DST); \
	REPEAT

// dst = q v q*
#define KERNEL_ROTATE \
	BEGIN; \
next: \
	GET4(0, SRCA, UX, UY, UZ, UW); GET3(0, SRCB, VX, VY, VZ); \
	ROTATE(UX, UY, UZ, UW, TX, TY, TZ, TW, VX, VY, VZ); \
	PUT3(VX, VY, VZ, 0, DST); \
	REPEAT

// dst = q/|q|
#define KERNEL_NORMALIZE_QUATS \
	BEGIN; \
next: \
	GET4(0, SRCA, UX, UY, UZ, UW); \
	UNIT4(UX, UY, UZ, UW); \
	PUT4(UX, UY, UZ, UW, 0, DST); \
	REPEAT

// dst = unit(a + (±b − a)·t), with the sign of a·b, which is in MASK; t is in TW.
#define BLEND(a, b) XOR(b, MASK, b); SUB(b, a, b); MULADD(b, TW, a, a)
#define KERNEL_NLERP \
	BEGIN; SPLAT(call_scalar, ARGS, TW); ZERO(TZ); \
next: \
	GET4(0, SRCA, UX, UY, UZ, UW); GET4(0, SRCB, VX, VY, VZ, VW); \
	EQ(UW, TZ, S); EQ(VW, TZ, K); OR(S, K, S); JNONE(S, nonzero); \
	ROTATION(UX, UY, UZ, UW); ROTATION(VX, VY, VZ, VW); \
nonzero: \
	DOT4(UX, UY, UZ, UW, VX, VY, VZ, VW, S); LT(S, TZ, MASK); SHL(MASK, 31, MASK); \
	BLEND(UX, VX); BLEND(UY, VY); BLEND(UZ, VZ); BLEND(UW, VW); \
	UNIT4(UX, UY, UZ, UW); \
	PUT4(UX, UY, UZ, UW, 0, DST); \
	REPEAT

// dst = unit(U×V, 1 + U·V) for the two directions, or (U.Perp(), 0) where they are opposed.
#define KERNEL_ARC \
	BEGIN; CONST(F_OPPOSED, UW); \
next: \
	GET3(0, SRCA, UX, UY, UZ); UNIT3(UX, UY, UZ); \
	GET3(0, SRCB, VX, VY, VZ); UNIT3(VX, VY, VZ); \
	CROSS(UX, UY, UZ, VX, VY, VZ, TX, TY, TZ); \
	DOT3(UX, UY, UZ, VX, VY, VZ, TW); ADD(K, TW, TW); \
	LT(TW, UW, VW); JNONE(VW, usual); \
	PERP_OF_U; SELECT3(VW, VX, VY, VZ, TX, TY, TZ, TX, TY, TZ); ANDNOT(TW, VW, TW); \
usual: \
	UNIT4(TX, TY, TZ, TW); \
	PUT4(TX, TY, TZ, TW, 0, DST); \
	REPEAT

// dst = unit((w·dt/2, 1)·q); the scalar is dt/2.
#define KERNEL_INTEGRATE \
	BEGIN; CONST(F_ONE, UW); \
next: \
	GET3(0, SRCB, UX, UY, UZ); SPLAT(call_scalar, ARGS, S); SCALE3(UX, UY, UZ, S, UX, UY, UZ); \
	GET4(0, SRCA, VX, VY, VZ, VW); ROTATION(VX, VY, VZ, VW); \
	QMUL(UX, UY, UZ, UW, VX, VY, VZ, VW, TX, TY, TZ, TW); \
	UNIT4(TX, TY, TZ, TW); \
	PUT4(TX, TY, TZ, TW, 0, DST); \
	REPEAT
