// The methods of euler. The frame holds its moments and k.

// NEW_EULER takes the moments in W and their inverses in the frame. It overwrites U, S and T.
#define NEW_EULER \
	STORE3(WX, WY, WZ, locals_moments, FRAME); SUB3(WY, WZ, WX, WZ, WX, WY, UX, UY, UZ); MUL3M(UX, UY, UZ, locals_inv, FRAME, UX, UY, UZ); \
	NEG(ONE, T); MIN(UX, ONE, UX); MIN(UY, ONE, UY); MIN(UZ, ONE, UZ); MAX(UX, T, UX); MAX(UY, T, UY); MAX(UZ, T, UZ); \
	SPLAT(Clock_halfDt, CLOCK, S); SCALE3(UX, UY, UZ, S, UX, UY, UZ); STORE3(UX, UY, UZ, locals_k, FRAME)

// W = rates(V), overwriting S and T
#define RATES \
	DOT3(VX, VY, VZ, VX, VY, VZ, S); SPLAT(Clock_dtSq, CLOCK, T); MUL(S, T, S); MIN(S, ONE, WX); \
	SPLAT(Clock_halfTan+4, CLOCK, T); MUL(WX, T, WY); SPLAT(Clock_halfTan, CLOCK, T); ADD(WY, T, WY); MUL(WY, WX, WY); ADD(WY, ONE, WY); \
	MAX(S, ONE, S); SQRT(S, S); DIV(WY, S, S); SCALE3M(locals_k, FRAME, S, WX, WY, WZ)

// d = energy(x, y, z), overwriting T
#define ENERGY(x, y, z, d) \
	MUL(x, x, d); MULM(d, locals_moments, FRAME, d); \
	MUL(y, y, T); MULADDM(T, locals_moments+32, FRAME, d, d); MUL(z, z, T); MULADDM(T, locals_moments+64, FRAME, d, d)

// V = withEnergy(V, UW), overwriting S, T and UW
#define WITH_ENERGY \
	ENERGY(VX, VY, VZ, S); DIV(UW, S, UW); SQRT(UW, UW); CONST(F_MINLENSQ, T); GT(S, T, T); SELECT(T, UW, ONE, S); SCALE3(VX, VY, VZ, S, VX, VY, VZ)

// W = slope(V, W), and V = sweep(U, V, W); both overwrite S
#define SLOPE MUL(VY, VZ, S); MUL(S, WX, WX); MUL(VZ, VX, S); MUL(S, WY, WY); MUL(VX, VY, S); MUL(S, WZ, WZ)
#define SWEEP MUL(VY, VZ, S); MULADD(S, WX, UX, VX); MUL(VZ, VX, S); MULADD(S, WY, UY, VY); MUL(VX, VY, S); MULADD(S, WZ, UZ, VZ)

// (x, y, z) shortened to the square root of the clock's maxSq, overwriting S and T
#define CAP(maxSq, x, y, z) \
	DOT3(x, y, z, x, y, z, S); SPLAT(maxSq, CLOCK, T); MAX(S, T, S); DIV(T, S, S); SQRT(S, S); SCALE3(x, y, z, S, x, y, z)
