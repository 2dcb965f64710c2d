// The body of beginAsm: chain.begin. It gathers the parent of each chain's first node, its centre or anchor frame,
// and for Dynamic Bone the displacement of one step:
//
//	force = τ·(size·(gravity + force − down·max(0, down·tilt)) + wind·period)

next:
	LANES(args_nodes, Block_Parent)
	GET(node_World+similarity_Pos, VX, VY, VZ, VW)
	STORE4(VX, VY, VZ, VW, work_head, WORK)
	GET(node_World+similarity_Rot, QX, QY, QZ, QW)
	STORE4(QX, QY, QZ, QW, work_parentRot, WORK)
	ZERO(VW)
	STORE(VW, work_hit, WORK)
	IF(args_centered, frame)
	IF(args_spring, done)

frame:
	LANES(args_nodes, Block_Frame)
	GET(node_World+similarity_Rot, L0, L1, L2, L3)
	GET(node_World+similarity_Pos, L5, L6, L7, L4)
	STORE3(L5, L6, L7, work_frame+wideAffine_Pos, WORK)
	AXES
	STORE3(L5, L6, L7, work_frame, WORK)
	STORE3(L8, L9, L10, work_frame+wideAffine_Y, WORK)
	STORE3(L11, L12, L13, work_frame+wideAffine_Z, WORK)
	ABS(L4, L4)
	STORE(L4, work_frameSize, WORK)
	IF(args_spring, done)

	// owner = node.Apply(offset), size = |node.Scale·scale|
	LANES(args_nodes, Block_Owner)
	GET(node_World+similarity_Rot, QX, QY, QZ, QW)
	GET(node_World+similarity_Pos, L12, L13, L14, TW)
	LANES(args_forcings, Block_Forcing)
	GET(Forcing_Offset, VX, VY, VZ, VW)
	SCALE3(VX, VY, VZ, TW, VX, VY, VZ)
	MUL(TW, VW, VW); ABS(VW, VW)
	STORE(VW, work_size, WORK)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	ADD3(VX, VY, VZ, L12, L13, L14, VX, VY, VZ)

	MOVEOWNER(tilt)

	// tilt = down·(frame·Tilt)/frameSize
	GET(Forcing_Tilt, QX, QY, QZ, L12)
	APPLYDIR(work_frame, WORK, QX, QY, QZ, TX, TY, TZ)
	GET(Forcing_Down, QX, QY, QZ, L13)
	DOT3(QX, QY, QZ, TX, TY, TZ, TX)
	LOAD(work_frameSize, WORK, TY); MAXM(TY, constants_minLenSq, ARGS, TY)
	DIV(TX, TY, TX)
	FORCE

done:
	NEXT(next)
