// The body of gatherShapesAsm: transpose the shapes of each ShapeRefs (P1) into a wideShape (P2).

next:
	LANES(args_shapes, ShapeRefs_Shape)
	GET(Shape_Start, VX, VY, VZ, VW)
	STORE4(VX, VY, VZ, VW, wideShape_start, P2)
	PLOAD32(ShapeRefs_Kind, P1, TMP)
	PSTORE32(TMP, wideShape_kind, P2)
	JNONZERO(TMP, edge)
	UNLESS(args_wholeBone, sphere)

edge:
	GET(Shape_Edge, VX, VY, VZ, VW)
	STORE4(VX, VY, VZ, VW, wideShape_edge, P2)

sphere:
	POFFSET(ShapeRefs__size, P1, P1)
	POFFSET(wideShape__size, P2, P2)
	LOOP(COUNT, next)
