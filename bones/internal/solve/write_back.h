// The body of writeBackAsm: the rest of chain.writeBack.
//
//	local = turn·rest,  world = parent·local,  pos = frame⁻¹·tip

next:
	IF(args_branch, branch)
	BONES(oneBone, addressed)

	// The local rotation V = turn·rest, and the world rotation T = parent·V.
	LOAD(work_turnScale, WORK, TW)
	SCALE3M(work_turn, WORK, TW, TX, TY, TZ); MULM(TW, work_turn+wideQuat_W, WORK, TW)
	JZERO(TMP, rested)
	PLOAD32(Bone_RestIsIdentity, TMP, P5)
	JZERO(P5, rested)

	// Most VRM joints have no rotation at rest. Adding zero gives the bits of the product.
	ZERO(VW)
	ADD3(TX, TY, TZ, VW, VW, VW, VX, VY, VZ); MOVE(TW, VW)
	JUMP(local)

rested:
	BONE(Bone_Rest, QX, QY, QZ, QW, oneRest, gotRest)
	QMUL(TX, TY, TZ, TW, QX, QY, QZ, QW, VX, VY, VZ, VW)

local:
	LOAD4(work_parentRot, WORK, QX, QY, QZ, QW)
	QMUL(QX, QY, QZ, QW, VX, VY, VZ, VW, TX, TY, TZ, TW)
	STORE4(TX, TY, TZ, TW, work_parentRot, WORK)
	LANES(args_nodes, Block_Node)
	PUTV(node_Local+similarity_Rot)
	FETCH(node__size)
	IF(args_unread, state)
	PUTT(node_World+similarity_Rot)

state:
	IF(args_trial, done)
	LOAD3(work_tip, WORK, VX, VY, VZ)
	UNLESS(args_centered, store)
	IF(args_stretched, stretched)

	// V = frameᵀ·(V − frame.Pos)/frameSize²
	SUB3M(VX, VY, VZ, work_frame+wideAffine_Pos, WORK, TX, TY, TZ)
	DOT3M(TX, TY, TZ, work_frame, WORK, VX)
	DOT3M(TX, TY, TZ, work_frame+wideAffine_Y, WORK, VY)
	DOT3M(TX, TY, TZ, work_frame+wideAffine_Z, WORK, VZ)
	LOAD(work_frameSize, WORK, VW); MUL(VW, VW, VW); MAXM(VW, constants_minScaleSq, ARGS, VW)
	LOAD(constants_one, ARGS, TW); DIV(TW, VW, VW)
	SCALE3(VX, VY, VZ, VW, VX, VY, VZ)

store:
	LOAD(constants_denormalFlush, ARGS, VW)
	ADD3(VX, VY, VZ, VW, VW, VW, VX, VY, VZ)
	SUB3(VX, VY, VZ, VW, VW, VW, VX, VY, VZ)
	LOAD(work_hit, WORK, VW)
	LANES(args_points, Block_Point)
	PUTV(Point_Pos)
	FETCH(Point__size)

done:
	NEXT(next)
	JUMP(end)

stretched:
	// V = toCenter(frame, V)
	SUB3M(VX, VY, VZ, work_frame+wideAffine_Pos, WORK, VX, VY, VZ)
	ADJUGATE(work_frame)
	LOAD(constants_one, ARGS, VW); DIV(VW, QW, VW); SCALE3(VX, VY, VZ, VW, VX, VY, VZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, VW); LTM(VW, constants_huge, ARGS, VW)
	AND(VX, VW, VX); AND(VY, VW, VY); AND(VZ, VW, VZ)
	JUMP(store)

branch:
	// local.Pos = localDir·localLen
	LANES(args_bones, Block_Bone)
	GET(Bone_Inertia, QX, QY, QZ, QW)
	SCALE3M(work_localDir, WORK, QZ, VX, VY, VZ)
	LANES(args_nodes, Block_Node)
	GET(node_Local+similarity_Pos, QX, QY, QZ, VW)
	PUTV(node_Local+similarity_Pos)
	JUMP(state)

end:
