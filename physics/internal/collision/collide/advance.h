// The body of advanceAsm.
#define FIRST P5
#define TRIANGLES P6

	LOCALS(FRAME)
	AIM_SUPPORTS
	GATHER4(const_supportFound, L0, L1, L2, L3)
	GATHER4(const_supportSize+const_supportFound, L4, L5, L6, L7)
	SHL(L7, 8, L7)
	OR(L3, L7, L3)
	GATHER4(const_supportDir, L7, L8, L9, L10)
	AIM_PAIRS
	TAKE_POSE

	// found = inA − pos − rot·inB, in L0 to L3
	SCALE3M(locals_X, FRAME, L4, L11, L12, L13)
	ADDSCALED3M(locals_Y, FRAME, L5, L11, L12, L13)
	ADDSCALED3M(locals_Z, FRAME, L6, L11, L12, L13)
	SUB3M(L0, L1, L2, locals_Pos, FRAME, L0, L1, L2)
	SUB3(L0, L1, L2, L11, L12, L13, L0, L1, L2)
	STORE4(L0, L1, L2, L3, locals_Found, FRAME)
	STORE4(L0, L1, L2, L3, locals_Kept, FRAME)
	STORE4(L0, L1, L2, L3, locals_Kept+128, FRAME)

	// The best axis is dir if −found·dir beats sep.
	DOT3(L0, L1, L2, L7, L8, L9, L10)
	NEG(L10, L10)
	GATHER4(pair_axis, L11, L12, L13, L14)
	GT(L10, L14, L4)
	SELECT3(L4, L7, L8, L9, L11, L12, L13, L11, L12, L13)
	SELECT(L4, L10, L14, L14)
	STORE4(L11, L12, L13, L14, locals_Best, FRAME)

	// target = axis·max(−sep, 0) − found
	ZERO(L4)
	NEG(L14, L14)
	MAX(L14, L4, L14)
	SCALE3(L11, L12, L13, L14, L11, L12, L13)
	SUB3(L11, L12, L13, L0, L1, L2, L11, L12, L13)
	STORE3(L11, L12, L13, locals_Target, FRAME)

	// found stands in for the vertices that the simplex lacks.
#define OLD(i) \
	GATHER4(pair_simplex+16*(i), L8, L9, L10, L11); IGT(L4, L11, L5); \
	SELECT3(L5, L0, L1, L2, L8, L9, L10, L8, L9, L10); SELECT(L5, L3, L11, L11); \
	STORE4(L8, L9, L10, L11, locals_Old+128*(i), FRAME)
	OLD(2)
	OLD(1)
	OLD(0)
	STORE4(L8, L9, L10, L11, locals_Old+384, FRAME)
	STORE3(L4, L4, L4, locals_Step, FRAME)
	CONST(F_FAR, L5)
	STORE3(L5, L4, L4, locals_Least, FRAME)

	POFFSET(locals_Old, FRAME, FIRST)
	PSET(3, TRIANGLES)
triangle:
	// e in L0 to L2, f in L3 to L5, normal = e×f in L6 to L8
	LOAD3(0, FIRST, L0, L1, L2)
	LOAD3(128, FIRST, L3, L4, L5)
	SUB3M(L0, L1, L2, locals_Found, FRAME, L0, L1, L2)
	SUB3M(L3, L4, L5, locals_Found, FRAME, L3, L4, L5)
	CROSS(L0, L1, L2, L3, L4, L5, L6, L7, L8)

	// v = −(target×normal)·f in L12, w = (target×normal)·e in L13, area in L9, e·e in L10
	MCROSS(locals_Target, FRAME, L6, L7, L8, L9, L10, L11)
	DOT3(L9, L10, L11, L3, L4, L5, L12)
	NEG(L12, L12)
	DOT3(L9, L10, L11, L0, L1, L2, L13)
	DOT3(L6, L7, L8, L6, L7, L8, L9)
	DOT3(L0, L1, L2, L0, L1, L2, L10)

	// L11 says that the target is over the triangle, and that is no sliver.
	DOT3(L3, L4, L5, L3, L4, L5, L11)
	MUL(L10, L11, L11)
	CONST(F_SLIVER, L3)
	MUL(L11, L3, L11)
	GT(L9, L11, L11)
	ZERO(L4)
	MIN(L12, L13, L3)
	GE(L3, L4, L3)
	AND(L11, L3, L11)
	ADD(L12, L13, L3)
	LE(L3, L9, L3)
	AND(L11, L3, L11)

	// From the plane, step = normal·(target·normal)/area.
	CONST(F_ONE, L5)
	DIV(L5, L9, L9)
	MUL(L12, L9, L12)
	MUL(L13, L9, L13)
	AND(L13, L11, L13)
	DOT3M(L6, L7, L8, locals_Target, FRAME, L3)
	MUL(L3, L9, L3)
	SCALE3(L6, L7, L8, L3, L6, L7, L8)

	// From the side, step = target − e·clamp(target·e/e·e), squared to e again if not clamped.
	CONST(F_NEAR, L3)
	MAX(L10, L3, L10)
	DIV(L5, L10, L10)
	DOT3M(L0, L1, L2, locals_Target, FRAME, L3)
	MUL(L3, L10, L3)
	MAX(L3, L4, L9)
	MIN(L9, L5, L9)
	EQ(L9, L3, L14)
	SELECT(L11, L12, L9, L12)
	LOAD3(locals_Target, FRAME, L3, L4, L5)
	SUBSCALED3(L0, L1, L2, L9, L3, L4, L5)
	DOT3(L3, L4, L5, L0, L1, L2, L9)
	MUL(L9, L10, L9)
	AND(L9, L14, L9)
	SUBSCALED3(L0, L1, L2, L9, L3, L4, L5)
	SELECT3(L11, L6, L7, L8, L3, L4, L5, L3, L4, L5)

	// Keep the triangle whose step is shortest.
#define WIN(a, off) LOAD(off, FRAME, L2); SELECT(L1, a, L2, L2); STORE(L2, off, FRAME)
#define WIN3(x, y, z, off) WIN(x, off); WIN(y, (off)+32); WIN(z, (off)+64)
#define WIN_VERTEX(off) LOAD4(off, FIRST, L3, L4, L5, L6); WIN3(L3, L4, L5, locals_Kept+(off)); WIN(L6, locals_Kept+(off)+96)
	DOT3(L3, L4, L5, L3, L4, L5, L0)
	LTM(L0, locals_Least, FRAME, L1)
	WIN3(L0, L12, L13, locals_Least)
	WIN3(L3, L4, L5, locals_Step)
	WIN_VERTEX(0)
	WIN_VERTEX(128)
	POFFSET(128, FIRST, FIRST)
	LOOP(TRIANGLES, triangle)

	// weights = (1 − v − w, v, w), errorBound = |step| − max(sep, 0), dir = step/|step|
	LOAD3(locals_Least, FRAME, L3, L5, L6)
	SQRT(L3, L3)
	CONST(F_ONE, L8)
	SUB(L8, L5, L4)
	SUB(L4, L6, L4)
	ZERO(L9)
	LOAD(locals_Best+96, FRAME, L7)
	MAX(L7, L9, L7)
	SUB(L3, L7, L7)
	DIV(L8, L3, L3)
	SCALE3M(locals_Step, FRAME, L3, L0, L1, L2)

	AIM_PAIRS
	GIVE(locals_Best, pair_axis)
	GIVE(locals_Found, pair_simplex)
	GIVE(locals_Kept, pair_simplex+16)
	GIVE(locals_Kept+128, pair_simplex+32)
	SCATTER4(L4, L5, L6, L7, pair_weights)
	POINT_SUPPORTS
