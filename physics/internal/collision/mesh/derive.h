// Macros for the kernels that derive blocks. They use the names of probe.h.

#define F_RIMBEND 0x40800000
#define F_FLATBEND 0x3951b717

// U = clamp(U / max(V, tiny), ±rimBend)
#define BOUND_BEND CONST(F_TINY, T); MAX(V, T, V); DIV(U, V, U); CONST(F_RIMBEND, T); MIN(U, T, U); NEG(T, T); MAX(U, T, U)

// The body of triangulate, for the grid in P0, the samples in P1 and the block in P2. N is in W, |N| in MAGNITUDE and the tags in ZEROS.

// corner = ((column + first column)·cell, height, (row + first row)·cell)
#define GRID_CORNER(k) \
	ADDM(S, grid_column+32*k, P0, UX); MUL(UX, U, UX); LOAD(samples_corner+32*k, P1, UY); ADDM(T, grid_row+32*k, P0, UZ); MUL(UZ, U, UZ); \
	STORE3(UX, UY, UZ, block_corner+96*k, P2)

// With the edge in (UX, UY, UZ) and the drop in S, M = (VX, WY, VZ).
#define GRID_BEND(k, next, last) \
	LOAD3(block_corner+96*next, P2, UX, UY, UZ); SUBM(UY, samples_beyond+32*k, P1, T); SUB3M(UX, UY, UZ, block_corner+96*k, P2, UX, UY, UZ); \
	LOAD(samples_corner+32*k, P1, S); SUBM(S, samples_corner+32*last, P1, S); ADD(S, T, S); \
	MULSUB(S, UZ, WX, VX); MULADD(S, UX, WZ, VZ); \
	DOT3(UX, UY, UZ, UX, UY, UZ, T); SQRT(T, T); MUL(S, WY, U); MUL(U, T, U); \
	DOT3(VX, WY, VZ, VX, WY, VZ, V); SQRT(V, V); MUL(MAGNITUDE, V, V); DOT3(WX, WY, WZ, VX, WY, VZ, T); ADD(V, T, V); \
	BOUND_BEND; ABS(U, V); CONST(F_FLATBEND, T); LT(V, T, V); ANDNOT(U, V, U); STORE(U, block_bend+32*k, P2); \
	ZERO(T); GT(U, T, U); ANDM(U, grid_owns+32*k, P0, U); OR(ZEROS, U, ZEROS)

#define TRIANGULATE \
	SPLAT(samples_column, P1, S); SPLAT(samples_row, P1, T); SPLAT(grid_cell, P0, U); \
	GRID_CORNER(1); MOVE3(UX, UY, UZ, WX, WY, WZ); GRID_CORNER(2); MOVE3(UX, UY, UZ, VX, VY, VZ); GRID_CORNER(0); \
	SUB3(VX, VY, VZ, UX, UY, UZ, VX, VY, VZ); SUB3(WX, WY, WZ, UX, UY, UZ, UX, UY, UZ); CROSS(UX, UY, UZ, VX, VY, VZ, WX, WY, WZ); \
	DOT3(WX, WY, WZ, WX, WY, WZ, MAGNITUDE); SQRT(MAGNITUDE, MAGNITUDE); \
	DIV(WX, MAGNITUDE, UX); DIV(WY, MAGNITUDE, UY); DIV(WZ, MAGNITUDE, UZ); STORE3(UX, UY, UZ, block_normal, P2); \
	SPLAT(samples_first, P1, ZEROS); LOAD(grid_tag, P0, T); IADD(ZEROS, T, ZEROS); \
	GRID_BEND(0, 1, 2); GRID_BEND(1, 2, 0); GRID_BEND(2, 0, 1); \
	STORE(ZEROS, block_tag, P2)

// The body of stretch, for the scaling in P0, the block in P1 and its output in P2. Wn is in W, and its length in MAGNITUDE.

// (x, y, z) is multiplied by a vector of the scaling
#define BY(off, x, y, z) SPLAT(off, P0, T); MUL(x, T, x); SPLAT(off+4, P0, T); MUL(y, T, y); SPLAT(off+8, P0, T); MUL(z, T, z)

// With the edge in (UX, UY, UZ) and the old bend in ZEROS, Wm = (VX, VY, VZ).
#define STRETCH_BEND(k, next) \
	LOAD3(block_corner+96*next, P1, UX, UY, UZ); SUB3M(UX, UY, UZ, block_corner+96*k, P1, UX, UY, UZ); \
	LOAD(block_bend+32*k, P1, ZEROS); ADD(ZEROS, ZEROS, S); CROSSM(UX, UY, UZ, block_normal, P1, VX, VY, VZ); SCALE3(VX, VY, VZ, S, VX, VY, VZ); \
	CONST(F_ONE, U); MULSUB(ZEROS, ZEROS, U, U); DOT3(UX, UY, UZ, UX, UY, UZ, T); SQRT(T, T); MUL(U, T, U); \
	ADDSCALED3M(block_normal, P1, U, VX, VY, VZ); BY(scaling_inverse, VX, VY, VZ); \
	BY(scaling_twist, UX, UY, UZ); DOT3(UX, UY, UZ, UX, UY, UZ, U); SQRT(U, U); MUL(S, U, U); \
	DOT3(VX, VY, VZ, VX, VY, VZ, V); SQRT(V, V); MUL(MAGNITUDE, V, V); DOT3(WX, WY, WZ, VX, VY, VZ, T); ADD(V, T, V); \
	BOUND_BEND; CONST(F_RIMBEND, T); LT(ZEROS, T, T); SELECT(T, U, ZEROS, U); STORE(U, block_bend+32*k, P2)

#define STRETCH_CORNER(k) LOAD3(block_corner+96*k, P1, UX, UY, UZ); BY(scaling_scale, UX, UY, UZ); STORE3(UX, UY, UZ, block_corner+96*k, P2)

#define STRETCH \
	LOAD3(block_normal, P1, WX, WY, WZ); BY(scaling_inverse, WX, WY, WZ); DOT3(WX, WY, WZ, WX, WY, WZ, MAGNITUDE); SQRT(MAGNITUDE, MAGNITUDE); \
	STRETCH_BEND(0, 1); STRETCH_BEND(1, 2); STRETCH_BEND(2, 0); \
	STRETCH_CORNER(0); STRETCH_CORNER(1); STRETCH_CORNER(2); \
	DIV(WX, MAGNITUDE, UX); DIV(WY, MAGNITUDE, UY); DIV(WZ, MAGNITUDE, UZ); STORE3(UX, UY, UZ, block_normal, P2); \
	LOAD(block_tag, P1, U); STORE(U, block_tag, P2)
