// The body of slotsAsm: gather the shapes of each obstacle (P1) into a slot (P2).

next:
	LANES(args_shapes, Obstacle_Shape)
	GET(Shape_Start, VX, VY, VZ, VW)
	STORE4(VX, VY, VZ, VW, Slot_start, P2)
	PLOAD32(Obstacle_Form, P1, TMP)
	PSTORE32(TMP, Slot_form, P2)
	JNONZERO(TMP, edge)
	UNLESS(args_wholeBone, ball)

edge:
	GET(Shape_Edge, VX, VY, VZ, VW)
	STORE4(VX, VY, VZ, VW, Slot_edge, P2)

ball:
	POFFSET(Obstacle__size, P1, P1)
	POFFSET(Slot__size, P2, P2)
	LOOP(COUNT, next)
