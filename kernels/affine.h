// A matrix keeps its first three columns in U, V and T. Their fourth registers make a vector W.
#define WX UW
#define WY VW
#define WZ TW
#define ROOM P7

#define GET_COLUMNS(p) GET3(Affines_X, p, UX, UY, UZ); GET3(Affines_Y, p, VX, VY, VZ); GET3(Affines_Z, p, TX, TY, TZ)

// W = the matrix times the Vec3s at off in p, as a direction.
#define IMAGE(off, p) \
	GET((off)+Vec3s_X, p, S); SCALE3(UX, UY, UZ, S, WX, WY, WZ); \
	GET((off)+Vec3s_Y, p, S); ADDSCALED3(VX, VY, VZ, S, WX, WY, WZ); \
	GET((off)+Vec3s_Z, p, S); ADDSCALED3(TX, TY, TZ, S, WX, WY, WZ)

// dst = the columns of a·b
#define KERNEL_MUL_AFFINES \
	BEGIN; \
next: \
	GET_COLUMNS(SRCA); \
	IMAGE(Affines_X, SRCB); PUT3(WX, WY, WZ, Affines_X, DST); \
	IMAGE(Affines_Y, SRCB); PUT3(WX, WY, WZ, Affines_Y, DST); \
	IMAGE(Affines_Z, SRCB); PUT3(WX, WY, WZ, Affines_Z, DST); \
	IMAGE(Affines_Pos, SRCB); GETADD3(Affines_Pos, SRCA, WX, WY, WZ); PUT3(WX, WY, WZ, Affines_Pos, DST); \
	REPEAT

// dst = m·point
#define KERNEL_APPLY_AFFINES \
	BEGIN; \
next: \
	GET_COLUMNS(SRCA); \
	IMAGE(0, SRCB); GETADD3(Affines_Pos, SRCA, WX, WY, WZ); \
	PUT3(WX, WY, WZ, 0, DST); \
	REPEAT

// The same with one matrix.
#define KERNEL_APPLY_AFFINE \
	BEGIN; PLOAD(call_affine, ARGS, SRCB); \
	SPLAT3(0, SRCB, UX, UY, UZ); SPLAT3(12, SRCB, VX, VY, VZ); SPLAT3(24, SRCB, TX, TY, TZ); \
next: \
	IMAGE(0, SRCA); \
	SPLAT3(36, SRCB, S, MASK, K); ADD3(WX, WY, WZ, S, MASK, K, WX, WY, WZ); \
	PUT3(WX, WY, WZ, 0, DST); \
	REPEAT

// PUT_ROW writes one row of the inverse: W/det, then −(W/det)·Pos. 1/det is in S, Pos in ROOM,
// and MASK is clear where the matrix is flat.
#define PUT_ROW(row) \
	SCALE3(WX, WY, WZ, S, WX, WY, WZ); DOT3M(WX, WY, WZ, 0, ROOM, K); NEG(K, K); \
	KEEP3(MASK, WX, WY, WZ); AND(K, MASK, K); \
	PUT(WX, Affines_X+row, DST); PUT(WY, Affines_Y+row, DST); PUT(WZ, Affines_Z+row, DST); PUT(K, Affines_Pos+row, DST)

// The rows of the inverse are Y×Z, Z×X and X×Y over det = X·(Y×Z).
#define KERNEL_INVERT_AFFINES \
	BEGIN; LOCALS(ROOM); \
next: \
	GET3(Affines_Pos, SRCA, WX, WY, WZ); STORE3(WX, WY, WZ, 0, ROOM); \
	GET_COLUMNS(SRCA); \
	CROSS(VX, VY, VZ, TX, TY, TZ, WX, WY, WZ); DOT3(UX, UY, UZ, WX, WY, WZ, S); \
	ABS(S, MASK); CONST(F_MINLENSQ, K); GT(MASK, K, MASK); \
	CONST(F_ONE, K); DIV(K, S, S); \
	PUT_ROW(Vec3s_X); \
	CROSS(TX, TY, TZ, UX, UY, UZ, WX, WY, WZ); PUT_ROW(Vec3s_Y); \
	CROSS(UX, UY, UZ, VX, VY, VZ, WX, WY, WZ); PUT_ROW(Vec3s_Z); \
	REPEAT

// Twice the products of a quaternion's components.
#define QXX VX
#define QYY VY
#define QZZ VZ
#define QXY VW
#define QXZ TW
#define QYZ S
#define QWX TX
#define QWY TY
#define QWZ TZ

// d = 1 − (a + b), with 1 in K.
#define DIAGONAL(a, b, d) ADD(a, b, d); SUB(K, d, d)

// PUT_AXIS writes U, times one component of the scale, as a column.
#define PUT_AXIS(component, column) GET(component, SRCC, UW); SCALE3(UX, UY, UZ, UW, UX, UY, UZ); PUT3(UX, UY, UZ, column, DST)

// dst = the axes of rot, each scaled, and pos
#define KERNEL_BUILD_AFFINES \
	BEGIN; CONST(F_ONE, K); \
next: \
	GET3(0, SRCA, UX, UY, UZ); PUT3(UX, UY, UZ, Affines_Pos, DST); \
	GET4(0, SRCB, UX, UY, UZ, UW); ADD3(UX, UY, UZ, UX, UY, UZ, TX, TY, TZ); \
	MUL3(UX, UY, UZ, TX, TY, TZ, QXX, QYY, QZZ); \
	MUL(UX, TY, QXY); MUL(UX, TZ, QXZ); MUL(UY, TZ, QYZ); \
	SCALE3(TX, TY, TZ, UW, QWX, QWY, QWZ); \
	DIAGONAL(QYY, QZZ, UX); ADD(QXY, QWZ, UY); SUB(QXZ, QWY, UZ); PUT_AXIS(Vec3s_X, Affines_X); \
	SUB(QXY, QWZ, UX); DIAGONAL(QXX, QZZ, UY); ADD(QYZ, QWX, UZ); PUT_AXIS(Vec3s_Y, Affines_Y); \
	ADD(QXZ, QWY, UX); SUB(QYZ, QWX, UY); DIAGONAL(QXX, QYY, UZ); PUT_AXIS(Vec3s_Z, Affines_Z); \
	REPEAT
