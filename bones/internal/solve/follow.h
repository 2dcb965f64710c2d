// The body of followAsm: Row.Mul down each run.

next:
	LANES(node__size, args_nodes, Block_Parent)
	GATHER4(node_World+row_Rot, QX, QY, QZ, QW)
	GATHER4(node_World+row_Pos, L12, L13, L14, TW)
	LANES(node__size, args_nodes, Block_Node)
	PLOAD32(Block_Len, BLOCK, TMP)
	LOCALS(WORK)

down:
	// pos = parent.Apply(local.Pos), scale = parent.Times(local.Scale)
	GATHER4(node_Local+row_Pos, VX, VY, VZ, VW)
	SCALE3(VX, VY, VZ, TW, VX, VY, VZ)
	TIMES(TW, VW, VW)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	ADD3(VX, VY, VZ, L12, L13, L14, VX, VY, VZ)
	MOVE3(VX, VY, VZ, L12, L13, L14)
	STORE(VW, 0, WORK)
	SCATTER4(VX, VY, VZ, VW, node_World+row_Pos)

	// rot = parent.Rot·local.Rot
	GATHER4(node_Local+row_Rot, VX, VY, VZ, VW)
	QMUL(QX, QY, QZ, QW, VX, VY, VZ, VW, TX, TY, TZ, TW)
	MOVE3(TX, TY, TZ, QX, QY, QZ); MOVE(TW, QW)
	SCATTER4(TX, TY, TZ, TW, node_World+row_Rot)
	LOAD(0, WORK, TW)

	POFFSET(node__size, P5, P5); POFFSET(node__size, P6, P6); POFFSET(node__size, P7, P7); POFFSET(node__size, P8, P8)
	POFFSET(node__size, P9, P9); POFFSET(node__size, P10, P10); POFFSET(node__size, P11, P11); POFFSET(node__size, P12, P12)
	LOOP(TMP, down)
	NEXT(next)
