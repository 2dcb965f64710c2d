// The body of rigidAsm: Similarity.Mul down each run.
//
//	world = parent·local

#define DEPTH P2

next:
	LANES(args_nodes, Block_Parent)
	GET(node_World+similarity_Rot, QX, QY, QZ, QW)
	GET(node_World+similarity_Pos, L12, L13, L14, TW)
	LANES(args_nodes, Block_Node)
	PLOAD32(Block_Len, BLOCK, DEPTH)

down:
	// pos = parent.Apply(local.Pos), scale = parent.ChildScale(local.Scale)
	GET(node_Local+similarity_Pos, VX, VY, VZ, VW)
	SCALE3(VX, VY, VZ, TW, VX, VY, VZ)
	CHILDSCALE(TW, VW, VW)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	ADD3(VX, VY, VZ, L12, L13, L14, VX, VY, VZ)
	MOVE3(VX, VY, VZ, L12, L13, L14)
	STORE(VW, args_spill, ARGS)
	PUTV(node_World+similarity_Pos)

	// rot = parent.Rot·local.Rot
	GET(node_Local+similarity_Rot, VX, VY, VZ, VW)
	QMUL(QX, QY, QZ, QW, VX, VY, VZ, VW, TX, TY, TZ, TW)
	MOVE3(TX, TY, TZ, QX, QY, QZ); MOVE(TW, QW)
	PUTT(node_World+similarity_Rot)
	LOAD(args_spill, ARGS, TW)

	ADVANCE(node__size)
	LOOP(DEPTH, down)
	POFFSET(Block__size, BLOCK, BLOCK)
	LOOP(COUNT, next)
#undef DEPTH
