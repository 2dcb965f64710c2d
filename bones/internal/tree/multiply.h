// The body of multiplyAsm: Affine.Mul of eight pairs at a time.
//
//	dst = left·right

#define LEFT P0
#define RIGHT P1
#define DST P2
#define COUNT P3
#define M P4

next:
	AIMRUN(affine__size, LEFT)
	GATHER4(0, L0, L1, L2, L3); STORE4(L0, L1, L2, L3, 0, M)
	GATHER4(16, L0, L1, L2, L3); STORE4(L0, L1, L2, L3, 128, M)
	GATHER4(32, L0, L1, L2, L3); STORE4(L0, L1, L2, L3, 256, M)
	AIMRUN(affine__size, RIGHT)
	GATHER4(0, L3, L4, L5, L6)
	GATHER4(16, L7, L8, L9, L10)
	GATHER4(32, L11, L12, L13, L14)

	// Each column of the product takes the registers of the column before it.
	APPLYDIR(0, M, L3, L4, L5, L0, L1, L2)
	APPLYDIR(0, M, L6, L7, L8, L3, L4, L5)
	APPLYDIR(0, M, L9, L10, L11, L6, L7, L8)
	APPLYDIR(0, M, L12, L13, L14, L9, L10, L11)
	ADD3M(L9, L10, L11, WideAffine_Pos, M, L9, L10, L11)

	AIMRUN(affine__size, DST)
	SCATTER4(L0, L1, L2, L3, 0)
	SCATTER4(L4, L5, L6, L7, 16)
	SCATTER4(L8, L9, L10, L11, 32)

	POFFSET(8*affine__size, LEFT, LEFT)
	POFFSET(8*affine__size, RIGHT, RIGHT)
	POFFSET(8*affine__size, DST, DST)
	LOOP(COUNT, next)
