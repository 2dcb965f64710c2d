// The body of matricesAsm: Similarity.Matrix of eight listed nodes at a time.
//
//	dst = (scale·R(rot) | pos)

#define TABLE P0
#define NODES P1
#define DST P2
#define COUNT P3

next:
	AIM(Node__size, TABLE, 0, NODES)
	GATHER4(Node_World+Similarity_Rot, L0, L1, L2, L3)
	GATHER4(Node_World+Similarity_Pos, L5, L6, L7, L4)
	STORE3(L5, L6, L7, 0, P4)
	AXES
	LOAD3(0, P4, L0, L1, L2)

	AIMRUN(affine__size, DST)
	SCATTER4(L5, L6, L7, L8, 0)
	SCATTER4(L9, L10, L11, L12, 16)
	SCATTER4(L13, L0, L1, L2, 32)

	POFFSET(32, NODES, NODES)
	POFFSET(8*affine__size, DST, DST)
	LOOP(COUNT, next)

#undef TABLE
#undef NODES
#undef DST
#undef COUNT
