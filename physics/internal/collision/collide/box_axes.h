// The body of boxAxesAsm.

#define NX L0
#define NY L1
#define NZ L2
#define BEST L3
#define TO_BEAT L4
#define SEP L5
#define WINS L6
#define ZEROS L7
#define UX L8
#define UY L9
#define UZ L10

#define locals_size locals_A
#define locals_halfA locals_Found
#define locals_halfB locals_Best
#define SIZE(column, k) locals_size+96*column+32*k
#define COLUMN(column, k) locals_X+96*column+32*k

// Where sep > toBeat, both that and the best become sep, and the axis (x, y, z).
#define TRY_AXIS(x, y, z) \
	GT(SEP, TO_BEAT, WINS); SELECT(WINS, SEP, TO_BEAT, TO_BEAT); SELECT(WINS, SEP, BEST, BEST); SELECT3(WINS, x, y, z, NX, NY, NZ, NX, NY, NZ)
#define RAISE_BAR CONST(F_FACEBIAS, TO_BEAT); ADD(BEST, TO_BEAT, TO_BEAT)
#define STORE_SIZE(j) LOAD3(COLUMN(j, 0), FRAME, L11, L12, L13); ABS(L11, L11); ABS(L12, L12); ABS(L13, L13); STORE3(L11, L12, L13, SIZE(j, 0), FRAME)

// sep = |pos[k]| − halfA[k] − Σ size[j][k]·halfB[j], with halfB in U
#define FACE_OF_A(k) \
	LOAD(locals_Pos+32*k, FRAME, SEP); ABS(SEP, SEP); SUBM(SEP, locals_halfA+32*k, FRAME, SEP); \
	MULM(UX, SIZE(0, k), FRAME, L11); MULADDM(UY, SIZE(1, k), FRAME, L11, L11); MULADDM(UZ, SIZE(2, k), FRAME, L11, L11); SUB(SEP, L11, SEP)

// sep = |e·pos| − halfB[j] − size[j]·halfA, with halfA in U
#define FACE_OF_B(j) \
	LOAD3(COLUMN(j, 0), FRAME, L11, L12, L13); DOT3M(L11, L12, L13, locals_Pos, FRAME, SEP); ABS(SEP, SEP); \
	SUBM(SEP, locals_halfB+32*j, FRAME, SEP); DOT3M(UX, UY, UZ, SIZE(j, 0), FRAME, L14); SUB(SEP, L14, SEP); TRY_AXIS(L11, L12, L13)

// Across edge j of b and the edge of a that is square to axes u and v. The axis has L12 along u and L11 along v.
#define ACROSS(j, apart, u, v) \
	LOAD(SIZE(j, v), FRAME, L11); MULM(L11, locals_halfA+32*u, FRAME, L11); LOAD(SIZE(j, u), FRAME, L12); MULADDM(L12, locals_halfA+32*v, FRAME, L11, L11); \
	SUB(apart, L11, SEP); LOAD(COLUMN(j, u), FRAME, L11); LOAD(COLUMN(j, v), FRAME, L12); MUL(L11, L11, L13); MULADD(L12, L12, L13, L13); \
	GTM(L13, locals_Limit, FRAME, WINS); SQRT(L13, L13); LOAD(locals_V, FRAME, L14); DIV(L14, L13, L13); \
	MUL(SEP, L13, SEP); LOAD(locals_Least, FRAME, L14); SELECT(WINS, SEP, L14, SEP); MUL(L11, L13, L11); MUL(L12, L13, L12); NEG(L12, L12)

// U = |e × pos| − (size[v]·halfB[u] + size[u]·halfB[v]), for the edges u and v that follow j
#define EDGES(j, u, v) \
	LOAD3(COLUMN(j, 0), FRAME, L11, L12, L13); CROSSM(L11, L12, L13, locals_Pos, FRAME, UX, UY, UZ); ABS(UX, UX); ABS(UY, UY); ABS(UZ, UZ); \
	LOAD(locals_halfB+32*u, FRAME, L14); SCALE3M(SIZE(v, 0), FRAME, L14, L11, L12, L13); \
	LOAD(locals_halfB+32*v, FRAME, L14); ADDSCALED3M(SIZE(u, 0), FRAME, L14, L11, L12, L13); SUB3(UX, UY, UZ, L11, L12, L13, UX, UY, UZ); \
	ACROSS(j, UX, 1, 2); TRY_AXIS(ZEROS, L12, L11); ACROSS(j, UY, 2, 0); TRY_AXIS(L11, ZEROS, L12); ACROSS(j, UZ, 0, 1); TRY_AXIS(L12, L11, ZEROS)

	LOCALS(FRAME)
	AIM_PAIRS
	TAKE_POSE; TAKE(pair_halfA, locals_halfA); TAKE(pair_halfB, locals_halfB)
	STORE_SIZE(0); STORE_SIZE(1); STORE_SIZE(2)
	GATHER4(pair_axis, NX, NY, NZ, BEST)
	CONST(F_SIGN|F_FAR, TO_BEAT); STORE(TO_BEAT, locals_Least, FRAME)
	CONST(F_PARALLEL_EDGES, L14); STORE(L14, locals_Limit, FRAME)
	CONST(F_ONE, L14); STORE(L14, locals_V, FRAME)
	ZERO(ZEROS)

	LOAD3(locals_halfB, FRAME, UX, UY, UZ)
	FACE_OF_A(0); TRY_AXIS(L14, ZEROS, ZEROS)
	FACE_OF_A(1); TRY_AXIS(ZEROS, L14, ZEROS)
	FACE_OF_A(2); TRY_AXIS(ZEROS, ZEROS, L14)

	RAISE_BAR
	LOAD3(locals_halfA, FRAME, UX, UY, UZ)
	FACE_OF_B(0); FACE_OF_B(1); FACE_OF_B(2)

	RAISE_BAR
	EDGES(0, 1, 2); EDGES(1, 2, 0); EDGES(2, 0, 1)

	// The axis points from a to b.
	DOT3M(NX, NY, NZ, locals_Pos, FRAME, SEP); LT(SEP, ZEROS, WINS)
	SUB3(ZEROS, ZEROS, ZEROS, NX, NY, NZ, UX, UY, UZ); SELECT3(WINS, UX, UY, UZ, NX, NY, NZ, NX, NY, NZ)
	SCATTER4(NX, NY, NZ, BEST, pair_axis)
