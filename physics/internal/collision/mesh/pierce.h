// The body of pierce, for the block in P0 and the ray in P1. It leaves the lanes in P3, and uses the names of probe.h.

// Corner k, less the ray's start, is seen along the ray at (x, y).
#define SEE(k, x, y) \
	LOAD3(block_corner+96*k, P0, UX, UY, UZ); SUB3(UX, UY, UZ, WX, WY, WZ, UX, UY, UZ); \
	SPLAT(ray_right, P1, x); MUL(UX, x, x); SPLAT(ray_right+4, P1, V); MULADD(UY, V, x, x); SPLAT(ray_right+8, P1, V); MULADD(UZ, V, x, x); \
	SPLAT(ray_up, P1, y); MUL(UX, y, y); SPLAT(ray_up+4, P1, V); MULADD(UY, V, y, y); SPLAT(ray_up+8, P1, V); MULADD(UZ, V, y, y)

// met &= x·y' − y·x' ≤ slack
#define INSIDE(x, y, nextX, nextY) MUL(x, nextY, UX); MULSUB(y, nextX, UX, UX); LE(UX, V, UX); AND(ZEROS, UX, ZEROS)
#define WIDEN(x) ABS(x, UX); MAX(UX, V, V)

	PREFETCH(block_corner+128, P0); PREFETCH(block_corner+192, P0); PREFETCH(block_tag, P0)

	// over = n·(from − corner), rise = n·move; met = over + slack ≥ 0 and over + rise·limit ≤ slack
	SPLAT3(ray_from, P1, WX, WY, WZ)
	SUB3M(WX, WY, WZ, block_corner, P0, UX, UY, UZ); DOT3M(UX, UY, UZ, block_normal, P0, S)
	SPLAT3(ray_move, P1, UX, UY, UZ); DOT3M(UX, UY, UZ, block_normal, P0, T)
	SPLAT(ray_slack, P1, MAGNITUDE); ADD(S, MAGNITUDE, U); ZERO(ZEROS); GE(U, ZEROS, ZEROS)
	SPLAT(ray_limit, P1, U); MULADD(T, U, S, U); LE(U, MAGNITUDE, U); AND(ZEROS, U, ZEROS)
	JNONE(ZEROS, done)

	SEE(0, VX, VY)
	SEE(1, VZ, S)
	SEE(2, T, U)
	MOVE(MAGNITUDE, V); WIDEN(VX); WIDEN(VY); WIDEN(VZ); WIDEN(S); WIDEN(T); WIDEN(U)
	CONST(0x40800000, UX); MUL(MAGNITUDE, UX, MAGNITUDE); MUL(V, MAGNITUDE, V)
	INSIDE(VX, VY, VZ, S)
	INSIDE(VZ, S, T, U)
	INSIDE(T, U, VX, VY)
	LOAD(block_tag, P0, U); ZERO(T); IGT(T, U, U); AND(ZEROS, U, ZEROS)

done:
	MASKBITS(ZEROS, P3)
