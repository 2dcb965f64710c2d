// The body of placeStretchedAsm: LocalShape.PlaceAffine, for all but planes.
//
//	start = M·offset,  edge = M·edge,  radius = fixed + scaled·|M.X|

next:
	LANES(args_axes, Block_Node)
	GET(axes_X, VX, VY, VZ, VW); STORE3(VX, VY, VZ, work_parent, WORK)
	DOT3(VX, VY, VZ, VX, VY, VZ, VW); SQRT(VW, VW); STORE(VW, args_spill, ARGS)
	GET(axes_Y, VX, VY, VZ, VW); STORE3(VX, VY, VZ, work_parent+wideAffine_Y, WORK)
	GET(axes_Z, VX, VY, VZ, VW); STORE3(VX, VY, VZ, work_parent+wideAffine_Z, WORK)
	LANES(args_nodes, Block_Node)
	GET(node_World+similarity_Pos, L12, L13, L14, TW)

	LANES(args_localShapes, Block_Bone)
	GET(LocalShape_Offset, VX, VY, VZ, QW)
	APPLYDIR(work_parent, WORK, VX, VY, VZ, QX, QY, QZ)
	ADD3(QX, QY, QZ, L12, L13, L14, QX, QY, QZ)
	GET(LocalShape_Edge, TX, TY, TZ, TW)
	MULADDM(TW, args_spill, ARGS, QW, QW)
	APPLYDIR(work_parent, WORK, TX, TY, TZ, VX, VY, VZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, TW); MAXM(TW, constants_minLenSq, ARGS, TW)
	LOAD(constants_one, ARGS, VW); DIV(VW, TW, VW)

	LANES(args_shapes, Block_Point)
	PUTQ(Shape_Start)
	PUTV(Shape_Edge)
	NEXT(next)
