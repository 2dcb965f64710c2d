// The body of placeAsm: Mount.Place.

	LOCALS(WORK)

next:
	LANES(node__size, args_nodes, Block_Node)
	GATHER4(node_World+row_Rot, QX, QY, QZ, QW)
	GATHER4(node_World+row_Pos, L12, L13, L14, TW)
	STORE(TW, 0, WORK)
	LANES(Mount__size, args_mounts, Block_Bone)

	// start = node.Apply(offset)
	GATHER4(Mount_Offset, VX, VY, VZ, VW)
	SCALE3(VX, VY, VZ, TW, VX, VY, VZ)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	ADD3(VX, VY, VZ, L12, L13, L14, L12, L13, L14)

	// radius = fixed + scaled·|scale|
	GATHER4(Mount_Edge, VX, VY, VZ, TX)
	LOAD(0, WORK, TW)
	ABS(TW, TY)
	MULADD(TX, TY, VW, VW)

	SCALE3(VX, VY, VZ, TW, VX, VY, VZ)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, TW)
	MAXM(TW, constants_tiny, ARGS, TW)
	LOAD(constants_one, ARGS, TX)
	DIV(TX, TW, TW)

	LANES(Shape__size, args_shapes, Block_Point)
	SCATTER4(L12, L13, L14, VW, Shape_Start)
	SCATTER4(VX, VY, VZ, TW, Shape_Edge)
	POFFSET(Block__size, BLOCK, BLOCK)
	LOOP(COUNT, next)
