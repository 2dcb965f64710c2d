#define F_ONAXIS 0x2f000000
#define F_PARALLEL 0x32800000

// d = low ≤ high on all three axes, for the Vec3s at Min in one argument and at Max in the other.
#define ALL_LE(low, high, d) \
	GET3(Bounds_Min, low, UX, UY, UZ); GET3(Bounds_Max, high, VX, VY, VZ); \
	LE(UX, VX, UX); LE(UY, VY, UY); LE(UZ, VZ, UZ); AND(UX, UY, d); AND(d, UZ, d)

// A bool is one byte, so DST walks by itself from call.first.
#define KERNEL_OVERLAPS \
	BEGIN; PLOAD(0, DST, DST); PLOAD(call_first, ARGS, SRCC); PADD(DST, SRCC, DST); \
next: \
	ALL_LE(SRCA, SRCB, S); ALL_LE(SRCB, SRCA, MASK); AND(S, MASK, MASK); \
	STOREBOOLS(MASK, DST); POFFSET(8, DST, DST); \
	REPEAT

// K = noise(size, fraction). It overwrites MASK.
#define NOISE(size, fraction) CONST(fraction, MASK); MUL(size, MASK, K); CONST(F_MINLENSQ, MASK); ADD(K, MASK, K)

// SEPARATE writes the contact for centres T apart, given where each argument keeps its radius.
// It sets TW where T·T ≤ K, and skips to done if there is no such lane.
#define SEPARATE(radiusA, radiusB) \
	DOT3(TX, TY, TZ, TX, TY, TZ, S); LE(S, K, TW); SQRT(S, S); \
	GET(radiusA, SRCA, K); GET(radiusB, SRCB, MASK); ADD(K, MASK, K); SUB(K, S, K); PUT(K, Contacts_Depth, DST); \
	CONST(F_ONE, K); DIV(K, S, S); SCALE3(TX, TY, TZ, S, TX, TY, TZ); PUT3(TX, TY, TZ, Contacts_Normal, DST); \
	JNONE(TW, done)

// REPLACE_NORMAL makes V the normal where TW is set.
#define REPLACE_NORMAL \
	GET3(Contacts_Normal, DST, TX, TY, TZ); \
	SELECT3(TW, VX, VY, VZ, TX, TY, TZ, TX, TY, TZ); \
	PUT3(TX, TY, TZ, Contacts_Normal, DST)

// S = clamp(S/divisor)
#define FRACTION(divisor) DIV(S, divisor, S); ZERO(K); MAX(S, K, S); CONST(F_ONE, K); MIN(S, K, S)

// V = perpendicular(U), overwriting U.
#define PERPENDICULAR_OR_Y UNIT3(UX, UY, UZ); PERP_OF_U; SELECT(MASK, VY, K, VY)

#define KERNEL_COLLIDE_SPHERES \
	BEGIN; ZERO(VX); CONST(F_ONE, VY); ZERO(VZ); \
next: \
	GET3(Spheres_Center, SRCA, UX, UY, UZ); GET3(Spheres_Center, SRCB, TX, TY, TZ); \
	SUB3(TX, TY, TZ, UX, UY, UZ, TX, TY, TZ); \
	CONST(F_MINLENSQ, K); SEPARATE(Spheres_Radius, Spheres_Radius); \
	REPLACE_NORMAL; \
done: \
	REPEAT

// U is the axis and V the centre, both from the capsule's A; T = U·clamp(V·U/U·U) − V.
#define KERNEL_COLLIDE_SPHERE_CAPSULES \
	BEGIN; \
next: \
	GET3(Capsules_A, SRCB, TX, TY, TZ); \
	GET3(Capsules_B, SRCB, UX, UY, UZ); SUB3(UX, UY, UZ, TX, TY, TZ, UX, UY, UZ); \
	GET3(Spheres_Center, SRCA, VX, VY, VZ); SUB3(VX, VY, VZ, TX, TY, TZ, VX, VY, VZ); \
	DOT3(VX, VY, VZ, UX, UY, UZ, S); DOT3(UX, UY, UZ, UX, UY, UZ, UW); FRACTION(UW); \
	SCALE3(UX, UY, UZ, S, TX, TY, TZ); SUB3(TX, TY, TZ, VX, VY, VZ, TX, TY, TZ); \
	NOISE(UW, F_ONAXIS); SEPARATE(Spheres_Radius, Capsules_Radius); \
	PERPENDICULAR_OR_Y; REPLACE_NORMAL; \
done: \
	REPEAT

// K = a·b − c·d
#define MINOR(a, b, c, d) MUL(a, b, K); MULSUB(c, d, K, K)

// T = closestOffset(U, V, T), leaving U·U in UW and V·V in VW.
#define CLOSEST_OFFSET \
	/* s = clamp((T×V)·W / W·W), where W = U×V */ \
	CROSS(UX, UY, UZ, VX, VY, VZ, WX, WY, WZ); \
	MINOR(TY, VZ, TZ, VY); MUL(K, WX, S); \
	MINOR(TZ, VX, TX, VZ); MULADD(K, WY, S, S); \
	MINOR(TX, VY, TY, VX); MULADD(K, WZ, S, S); \
	DOT3(WX, WY, WZ, WX, WY, WZ, MASK); FRACTION(MASK); \
	/* T += V·closestFraction(U·s − T, V) */ \
	SCALE3(UX, UY, UZ, S, WX, WY, WZ); SUB3(WX, WY, WZ, TX, TY, TZ, WX, WY, WZ); \
	DOT3(WX, WY, WZ, VX, VY, VZ, S); DOT3(VX, VY, VZ, VX, VY, VZ, VW); FRACTION(VW); \
	ADDSCALED3(VX, VY, VZ, S, TX, TY, TZ); \
	/* T −= U·closestFraction(T, U) */ \
	DOT3(TX, TY, TZ, UX, UY, UZ, S); DOT3(UX, UY, UZ, UX, UY, UZ, UW); FRACTION(UW); \
	SUBSCALED3(UX, UY, UZ, S, TX, TY, TZ)

// V = commonNormal(U, V), given U·U in UW and V·V in VW.
#define COMMON_NORMAL \
	CROSS(UX, UY, UZ, VX, VY, VZ, TX, TY, TZ); \
	GT(UW, VW, MASK); SELECT3(MASK, UX, UY, UZ, VX, VY, VZ, UX, UY, UZ); \
	MUL(UW, VW, UW); NOISE(UW, F_PARALLEL); DOT3(TX, TY, TZ, TX, TY, TZ, S); GT(S, K, UW); \
	UNIT3(TX, TY, TZ); PERPENDICULAR_OR_Y; \
	SELECT3(UW, TX, TY, TZ, VX, VY, VZ, VX, VY, VZ)

// U and V are the axes, and T runs from the first capsule's A to the second's.
#define KERNEL_COLLIDE_CAPSULES \
	BEGIN; \
next: \
	GET3(Capsules_A, SRCA, WX, WY, WZ); GET3(Capsules_A, SRCB, TX, TY, TZ); \
	GET3(Capsules_B, SRCA, UX, UY, UZ); SUB3(UX, UY, UZ, WX, WY, WZ, UX, UY, UZ); \
	GET3(Capsules_B, SRCB, VX, VY, VZ); SUB3(VX, VY, VZ, TX, TY, TZ, VX, VY, VZ); \
	SUB3(TX, TY, TZ, WX, WY, WZ, TX, TY, TZ); \
	CLOSEST_OFFSET; \
	ADD(UW, VW, S); NOISE(S, F_ONAXIS); SEPARATE(Capsules_Radius, Capsules_Radius); \
	COMMON_NORMAL; REPLACE_NORMAL; \
done: \
	REPEAT
