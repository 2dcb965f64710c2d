// The body of placeAsm.

	LOCALS(FRAME)
	AIM_PAIRS
	GATHER4(pair_rotA, L0, L1, L2, L3)

	// pos = rotA⁻¹·(originB − originA)
	GATHER4(pair_originA, L4, L5, L6, L7)
	GATHER4(pair_originB, L8, L9, L10, L11)
	SUB3(L8, L9, L10, L4, L5, L6, L4, L5, L6)
	UNROTATE(L0, L1, L2, L3, L8, L9, L10, L11, L4, L5, L6)
	STORE3(L4, L5, L6, locals_Pos, FRAME)

	// axis = rotA⁻¹·axis, sep = −far
	GATHER4(pair_axis, L4, L5, L6, L7)
	UNROTATE(L0, L1, L2, L3, L8, L9, L10, L11, L4, L5, L6)
	STORE3(L4, L5, L6, locals_Best, FRAME)
	CONST(F_SIGN|F_FAR, L7)
	SCATTER4(L4, L5, L6, L7, pair_axis)

	// q = rotA⁻¹·rotB in L8 to L11, and twice its vector part in L0 to L2
	GATHER4(pair_rotB, L4, L5, L6, L7)
	NEG3(L0, L1, L2)
	QMUL(L0, L1, L2, L3, L4, L5, L6, L7, L8, L9, L10, L11)
	ADD3(L8, L9, L10, L8, L9, L10, L0, L1, L2)

	// The diagonal of its basis is 1 − (yy + zz) and so on.
#define DIAGONAL(a, b, off) ADD(a, b, L7); SUB(L3, L7, L7); STORE(L7, off, FRAME)
	CONST(F_ONE, L3)
	MUL3(L8, L9, L10, L0, L1, L2, L4, L5, L6)
	DIAGONAL(L5, L6, locals_X)
	DIAGONAL(L4, L6, locals_Y+32)
	DIAGONAL(L4, L5, locals_Z+64)

	// The rest is xy ± wz and so on.
#define MIRRORED(a, b, c, plus, minus) \
	MUL(a, b, L4); MUL(L11, c, L5); ADD(L4, L5, L6); SUB(L4, L5, L7); STORE(L6, plus, FRAME); STORE(L7, minus, FRAME)
	MIRRORED(L8, L1, L2, locals_X+32, locals_Y)
	MIRRORED(L8, L2, L1, locals_Z, locals_X+64)
	MIRRORED(L9, L2, L0, locals_Y+64, locals_Z+32)

	GIVE(locals_X, pair_rot)
	GIVE(locals_X+128, pair_rot+16)
	GIVE(locals_X+256, pair_rot+32)
	LOAD3(locals_Best, FRAME, L0, L1, L2)
	POINT_SUPPORTS
