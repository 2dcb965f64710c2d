// The body of placeAsm: LocalShape.Place.
//
//	start = world·offset,  edge = rot·(scale·edge),  radius = fixed + scaled·|scale|

next:
	LANES(args_nodes, Block_Node)
	GET(node_World+similarity_Rot, QX, QY, QZ, QW)
	GET(node_World+similarity_Pos, L12, L13, L14, TW)
	STORE(TW, args_spill, ARGS)
	LANES(args_localShapes, Block_Bone)

	// start = node.Apply(offset)
	GET(LocalShape_Offset, VX, VY, VZ, VW)
	SCALE3(VX, VY, VZ, TW, VX, VY, VZ)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	ADD3(VX, VY, VZ, L12, L13, L14, L12, L13, L14)

	// radius = fixed + scaled·|scale|
	GET(LocalShape_Edge, VX, VY, VZ, TX)
	LOAD(args_spill, ARGS, TW)
	ABS(TW, TY)
	MULADD(TX, TY, VW, VW)

	SCALE3(VX, VY, VZ, TW, VX, VY, VZ)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, TW)
	MAXM(TW, constants_minLenSq, ARGS, TW)
	LOAD(constants_one, ARGS, TX)
	DIV(TX, TW, TW)

	LANES(args_shapes, Block_Point)
	MOVE3(L12, L13, L14, QX, QY, QZ); MOVE(VW, QW); MOVE(TW, VW)
	PUTQ(Shape_Start)
	PUTV(Shape_Edge)
	POFFSET(Block__size, BLOCK, BLOCK)
	LOOP(COUNT, next)
