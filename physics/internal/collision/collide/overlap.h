// The body of overlapAsm.
#define OUTLINE P0
#define OUTLINES P2
#define SUBJECT P5
#define FROM P6
#define POINT P7
#define SIDE P8
#define ENTRIES P9
#define SIDES P10
#define TO_SIDE (outlineBlock_Sides-outlineBlock_Corners)

	LOCALS(FRAME)
	AIM_PAIRS
	TAKE_POSE

	// cutoff, accuracy and slack
	GATHER4(pair_cutoff, L0, L1, L2, L3)
	CONST(F_LOOKAHEAD, L1)
	ADD(L0, L1, L0)
	STORE(L0, locals_Limit, FRAME)
	CONST(F_INSET, L3)
	MUL(L3, L2, L3)
	CONST(F_HALF, L4)
	NEG(L4, L5)
	STORE(L2, locals_A+outlineBlock_Slack, FRAME)
	STORE(L3, locals_B+outlineBlock_Slack, FRAME)
	STORE(L4, locals_A+outlineBlock_Half, FRAME)
	STORE(L5, locals_B+outlineBlock_Half, FRAME)

	// z in L0 to L2, its sign in L3, z.x·k in L5 and z.y·k in L6
	GATHER4(pair_axis, L0, L1, L2, L3)
	ZERO(L4)
	STORE3(L4, L4, L4, locals_A+outlineBlock_Offset, FRAME)
	LT(L2, L4, L3)
	CONST(F_ONE, L4)
	NEG(L4, L5)
	SELECT(L3, L5, L4, L3)
	ADD(L3, L2, L6)
	DIV(L4, L6, L6)
	MUL(L0, L6, L5)
	MUL(L1, L6, L6)

	// x in L7 to L9, y in L10 to L12
	MUL(L0, L5, L7)
	MULSUB(L7, L3, L4, L7)
	MUL(L1, L5, L10)
	NEG(L10, L10)
	MUL(L10, L3, L8)
	MUL(L0, L3, L9)
	NEG(L9, L9)
	MULSUB(L1, L6, L3, L11)
	NEG(L1, L12)
	STORE3(L7, L8, L9, locals_A+outlineBlock_X, FRAME)
	STORE3(L10, L11, L12, locals_A+outlineBlock_Y, FRAME)
	STORE3(L0, L1, L2, locals_A+outlineBlock_Z, FRAME)

	// b's view of them, with z reversed
#define VIEW_B(x, y, z, i) \
	TURN_BACK(x, y, z, locals_X, FRAME, L3, L4, L5); STORE3(L3, L4, L5, locals_B+outlineBlock_X+96*(i), FRAME); \
	DOT3M(x, y, z, locals_Pos, FRAME, L3); STORE(L3, locals_B+outlineBlock_Offset+32*(i), FRAME)
	NEG3(L0, L1, L2)
	VIEW_B(L7, L8, L9, 0)
	VIEW_B(L10, L11, L12, 1)
	VIEW_B(L0, L1, L2, 2)

	// The world's view
#define VIEW_WORLD(from, to) \
	LOAD3(locals_A+(from), FRAME, L4, L5, L6); ROTATE(L0, L1, L2, L3, L7, L8, L9, L10, L4, L5, L6); STORE3(L4, L5, L6, to, RESULT)
	GATHER4(pair_rotA, L0, L1, L2, L3)
	VIEW_WORLD(outlineBlock_X, patchBlock_x)
	VIEW_WORLD(outlineBlock_Y, patchBlock_y)
	VIEW_WORLD(outlineBlock_Z, patchBlock_z)

	// outline.project, with the top in L7, and then the sides
#define CORNER(i, x, y) \
	GATHER4(face_corners+16*(i), L0, L1, L2, L3); TURN_BACK(L0, L1, L2, outlineBlock_X, OUTLINE, x, y, L6); \
	ADD3M(x, y, L6, outlineBlock_Offset, OUTLINE, x, y, L6); STORE3(x, y, L6, outlineBlock_Corners+96*(i), OUTLINE); MAX(L6, L7, L7)
#define EDGE(i, x, y, toX, toY) \
	SUB(toX, x, L0); SUB(toY, y, L1); ABS(L0, L2); ABS(L1, L3); ADD(L2, L3, L2); \
	MULM(L2, outlineBlock_Slack, OUTLINE, L2); STORE3(L0, L1, L2, outlineBlock_Sides+96*(i), OUTLINE)
	POFFSET(locals_A, FRAME, OUTLINE)
	PSET(2, OUTLINES)
project:
	AIMRUN(2*face__size, IN)
	GATHER4(face_normal, L0, L1, L2, L3)
	TURN_BACK(L0, L1, L2, outlineBlock_X, OUTLINE, L4, L5, L6)
	STORE3(L4, L5, L6, outlineBlock_Normal, OUTLINE)
	CONST(F_SIGN|F_FAR, L7)
	CORNER(0, L4, L5)
	STORE3(L4, L5, L6, outlineBlock_Corners+384, OUTLINE)
	CORNER(1, L8, L9)
	CORNER(2, L10, L11)
	CORNER(3, L12, L13)
	STORE(L7, outlineBlock_Top, OUTLINE)
	EDGE(0, L4, L5, L8, L9)
	EDGE(1, L8, L9, L10, L11)
	EDGE(2, L10, L11, L12, L13)
	EDGE(3, L12, L13, L4, L5)
	POFFSET(face__size, IN, IN)
	POFFSET(outlineBlock__size, OUTLINE, OUTLINE)
	LOOP(OUTLINES, project)

	// outline.entry, for b's sides against a and then a's against b
#define LO L4
#define HIGH L5
#define NOTHING L12
#define BIT L13
#define VALID L14
#define INSIDE(x, y, d) \
	SUBM(y, 32, SIDE, L8); SUBM(x, 0, SIDE, L9); \
	MULADDM(L8, TO_SIDE, SIDE, L10, d); MULSUBM(L9, TO_SIDE+32, SIDE, d, d)
	ZERO(NOTHING)
	ZERO(VALID)
	CONST(1, BIT)
	POFFSET(patchBlock_points, RESULT, POINT)
	POFFSET(locals_A, FRAME, OUTLINE)
	POFFSET(locals_B, FRAME, SUBJECT)
	PSET(2, OUTLINES)
outline:
	POFFSET(outlineBlock_Corners, SUBJECT, FROM)
	PSET(4, ENTRIES)
entry:
	LOAD(0, FROM, L0)
	LOAD(32, FROM, L1)
	LOAD(96, FROM, L2)
	LOAD(128, FROM, L3)
	ZERO(LO)
	CONST(F_ONE, HIGH)
	POFFSET(outlineBlock_Corners, OUTLINE, SIDE)
	PSET(4, SIDES)
side:
	// before in L6, after in L7, t in L8
	LOAD(TO_SIDE+64, SIDE, L10)
	INSIDE(L0, L1, L6)
	INSIDE(L2, L3, L7)
	SUB(L6, L7, L8)
	DIV(L6, L8, L8)
	LT(L6, NOTHING, L6)
	LT(L7, NOTHING, L7)
	SELECT(L6, L8, LO, L6)
	SELECT(L7, L8, HIGH, L7)
	MAX(L6, LO, LO)
	MIN(L7, HIGH, HIGH)
	POFFSET(96, SIDE, SIDE)
	LOOP(SIDES, side)

	// at = from + (to − from)·lo, in L0 to L2; L11 says that it counts.
	LOAD3(96, FROM, L6, L7, L8)
	SUB3M(L6, L7, L8, 0, FROM, L6, L7, L8)
	LOAD(64, FROM, L2)
	ADDSCALED3(L6, L7, L8, LO, L0, L1, L2)
	LT(LO, HIGH, L11)
	ABS(L6, L6)
	ABS(L7, L7)
	ADD(L6, L7, L6)
	GT(L6, NOTHING, L6)
	AND(L11, L6, L11)
	CONST(F_STEEPEST, L6)
	LTM(L6, outlineBlock_Normal+64, OUTLINE, L6)
	AND(L11, L6, L11)

	// The height of the outline's plane there, in L7
	SUBM(L0, outlineBlock_Corners, OUTLINE, L6)
	SUBM(L1, outlineBlock_Corners+32, OUTLINE, L7)
	MULM(L6, outlineBlock_Normal, OUTLINE, L6)
	MULADDM(L7, outlineBlock_Normal+32, OUTLINE, L6, L6)
	DIVM(L6, outlineBlock_Normal+64, OUTLINE, L6)
	LOAD(outlineBlock_Corners+64, OUTLINE, L7)
	SUB(L7, L6, L7)
	MINM(L7, outlineBlock_Top, OUTLINE, L7)

	// sep = −(height + at.z), z = (height − at.z)·half
	ADD(L7, L2, L3)
	NEG(L3, L3)
	SUB(L7, L2, L2)
	MULM(L2, outlineBlock_Half, OUTLINE, L2)
	STORE4(L0, L1, L2, L3, 0, POINT)
	LEM(L3, locals_Limit, FRAME, L6)
	AND(L11, L6, L11)
	AND(L11, BIT, L11)
	OR(VALID, L11, VALID)
	IADD(BIT, BIT, BIT)
	POFFSET(128, POINT, POINT)
	POFFSET(96, FROM, FROM)
	LOOP(ENTRIES, entry)

	PMOVE(OUTLINE, SUBJECT)
	POFFSET(locals_B, FRAME, OUTLINE)
	LOOP(OUTLINES, outline)
	STORE(VALID, patchBlock_valid, RESULT)
