// The body of matricesAsm: Row.Matrix of eight listed nodes at a time.

#define TABLE P0
#define NODES P1
#define DST P2
#define COUNT P3

next:
	AIM(Node__size, TABLE, 0, NODES)
	GATHER4(Node_World+Row_Rot, L0, L1, L2, L3)
	GATHER4(Node_World+Row_Pos, L5, L6, L7, L4)
	LOCALS(P4)
	STORE3(L5, L6, L7, 0, P4)
	AXES
	LOAD3(0, P4, L0, L1, L2)

	AIMRUN(48, DST)
	SCATTER4(L5, L6, L7, L8, 0)
	SCATTER4(L9, L10, L11, L12, 16)
	SCATTER4(L13, L0, L1, L2, 32)

	POFFSET(32, NODES, NODES)
	POFFSET(8*48, DST, DST)
	LOOP(COUNT, next)

#undef TABLE
#undef NODES
#undef DST
#undef COUNT
