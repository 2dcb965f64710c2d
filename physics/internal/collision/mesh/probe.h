// Macros for the kernels of probe.go. Each has its subject in P0, the probe in P1 and its output in P2,
// and leaves the lanes in P3.

#define UX L0
#define UY L1
#define UZ L2
#define VX L3
#define VY L4
#define VZ L5
#define WX L6
#define WY L7
#define WZ L8
#define S L9
#define T L10
#define U L11
#define V L12
#define MAGNITUDE L13
#define ZEROS L14

// sum += max(g, 0)²
#define OUTSIDE(g, sum) MAX(g, ZEROS, g); MULADD(g, g, sum, sum)

// U = the box's offset from the probe's middle, V = its half extent, and S += the gap along a mesh axis
#define ALIGNED(k, u, v) \
	MULM(V, const_nodeMin+32*k, P0, T); MULM(V, const_nodeMax+32*k, P0, u); SUB(u, T, v); ADD(u, T, u); \
	SPLAT(probe_middle+4*k, P1, T); SUB(u, T, u); AND(u, MAGNITUDE, T); SUB(T, v, T); \
	SPLAT(probe_extent+4*k, P1, U); SUB(T, U, T); OUTSIDE(T, S)

// V += the gap along a frame axis
#define TURNED(k) \
	SPLAT3(probe_basis+12*k, P1, WX, WY, WZ); DOT3(WX, WY, WZ, UX, UY, UZ, T); AND(T, MAGNITUDE, T); \
	AND(WX, MAGNITUDE, WX); AND(WY, MAGNITUDE, WY); AND(WZ, MAGNITUDE, WZ); DOT3(WX, WY, WZ, VX, VY, VZ, U); \
	SUB(T, U, T); SPLAT(probe_half+4*k, P1, U); SUB(T, U, T); OUTSIDE(T, V)

#define NEAR_NODES \
	CONST(0x7fffffff, MAGNITUDE); ZERO(ZEROS); CONST(F_HALF, V); ZERO(S); \
	ALIGNED(0, UX, VX); ALIGNED(1, UY, VY); ALIGNED(2, UZ, VZ); \
	ZERO(V); TURNED(0); TURNED(1); TURNED(2); \
	MAX(V, S, S); SQRT(S, S); SPLAT(probe_radius, P1, T); SUB(S, T, S); STORE(S, 0, P2); \
	SPLAT(probe_horizon, P1, T); LE(S, T, S); MASKBITS(S, P3)

// The frame's axes are in U, V and W. (S, T, U) is a vector, turned into the frame and stored.
#define UNTURN(to) \
	DOT3(UX, UY, UZ, S, T, U, V); STORE(V, to, P2); \
	DOT3(VX, VY, VZ, S, T, U, V); STORE(V, to+32, P2); \
	DOT3(WX, WY, WZ, S, T, U, V); STORE(V, to+64, P2)
#define RELATIVE(k, at, d) LOAD(at+32*k, P0, d); SPLAT(probe_origin+4*k, P1, V); SUB(d, V, d)
#define CORNER(k) \
	RELATIVE(0, block_corner+96*k, S); RELATIVE(1, block_corner+96*k, T); RELATIVE(2, block_corner+96*k, U); \
	UNTURN(placed_corner+96*k)

// S += the gap between the corners and the box along a frame axis, whose centre and half extent go to c and h
#define BEYOND(k, c, h) \
	LOAD(placed_corner+32*k, P2, T); MAXM(T, placed_corner+96+32*k, P2, U); MINM(T, placed_corner+96+32*k, P2, T); \
	MAXM(U, placed_corner+192+32*k, P2, U); MINM(T, placed_corner+192+32*k, P2, T); \
	SPLAT(probe_center+4*k, P1, c); SPLAT(probe_half+4*k, P1, h); \
	SUB(T, c, T); SUB(c, U, U); MAX(T, U, T); SUB(T, h, T); OUTSIDE(T, S)

#define PLACE \
	CONST(0x7fffffff, MAGNITUDE); ZERO(ZEROS); \
	SPLAT3(probe_basis, P1, UX, UY, UZ); SPLAT3(probe_basis+12, P1, VX, VY, VZ); SPLAT3(probe_basis+24, P1, WX, WY, WZ); \
	CORNER(0); CORNER(1); CORNER(2); \
	LOAD3(block_normal, P0, S, T, U); UNTURN(placed_face+plane_normal); \
	ZERO(S); BEYOND(0, VX, WX); BEYOND(1, VY, WY); BEYOND(2, VZ, WZ); SQRT(S, S); \
	LOAD3(placed_face+plane_normal, P2, UX, UY, UZ); \
	DOT3M(UX, UY, UZ, placed_corner, P2, U); STORE(U, placed_face+plane_offset, P2); \
	DOT3(UX, UY, UZ, VX, VY, VZ, T); SUB(T, U, T); AND(T, MAGNITUDE, T); \
	AND(UX, MAGNITUDE, UX); AND(UY, MAGNITUDE, UY); AND(UZ, MAGNITUDE, UZ); DOT3(UX, UY, UZ, WX, WY, WZ, U); SUB(T, U, T); \
	MAX(S, T, S); SPLAT(probe_radius, P1, T); SUB(S, T, S); STORE(S, placed_gap, P2); \
	SPLAT(probe_reach, P1, T); GT(S, T, T); \
	LOAD(probe_gaps, P1, U); MIN(S, U, S); SELECT(T, S, U, U); STORE(U, probe_gaps, P1); \
	LOAD(block_tag, P0, U); IGT(ZEROS, U, U); ANDNOT(U, T, U); MASKBITS(U, P3)
