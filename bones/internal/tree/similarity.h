// Math on similarities that the kernels of packages tree and solve share.

// AXES turns the quaternion in L0 to L3 and the scale in L4 into the columns of Similarity.Matrix:
// (L5, L6, L7), (L8, L9, L10) and (L11, L12, L13). It overwrites L0 to L3 and L14.
#define AXES \
	ADD(L0, L0, L11); ADD(L1, L1, L12); ADD(L2, L2, L13); \
	MUL(L0, L11, L5); MUL(L3, L11, L11); MUL(L1, L12, L9); MUL(L0, L12, L8); MUL(L3, L12, L12); \
	MUL(L2, L13, L2); MUL(L0, L13, L0); MUL(L1, L13, L1); MUL(L3, L13, L3); \
	ADD(L8, L3, L6); SUB(L8, L3, L8); ADD(L1, L11, L10); SUB(L1, L11, L1); \
	SUB(L0, L12, L7); ADD(L0, L12, L11); \
	ADD(L5, L9, L13); ADD(L5, L2, L3); ADD(L9, L2, L5); \
	CONST(F_ONE, L14); SUB(L14, L5, L5); SUB(L14, L3, L9); SUB(L14, L13, L13); \
	SCALE3(L5, L6, L7, L4, L5, L6, L7); SCALE3(L8, L9, L10, L4, L8, L9, L10); SCALE3(L11, L1, L13, L4, L11, L12, L13)

// (x, y, z) = m·a for the three columns of m in memory, sharing no register with a.
#define APPLYDIR(off, p, ax, ay, az, x, y, z) \
	SCALE3M(off, p, ax, x, y, z); ADDSCALED3M((off)+96, p, ay, x, y, z); ADDSCALED3M((off)+192, p, az, x, y, z)
