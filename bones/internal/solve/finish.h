// The body of finishAsm: chain.finish. It leaves in COUNT the blocks that it has not done.

next:
	LOAD3(work_dir, WORK, VX, VY, VZ)
	IF(args_trial, trial)

shown:
	// V = the bone's direction in its parent's frame
	LOAD4(work_parentRot, WORK, QX, QY, QZ, QW)
	UNROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	LOAD(work_scale, WORK, VW); ANDM(VW, constants_sign, ARGS, VW)
	XOR(VX, VW, VX); XOR(VY, VW, VY); XOR(VZ, VW, VZ)
	LANES(Bone__size, args_bones, Block_Bone)
	IF(args_stem, stem)

	// T = arc(axis, V)
	LOAD3(work_axis, WORK, QX, QY, QZ)
	DOT3(QX, QY, QZ, VX, VY, VZ, TW); ADDM(TW, constants_one, ARGS, TW)
	LTM(TW, constants_opposed, ARGS, VW)
	JANY(VW, end)
	CROSS(QX, QY, QZ, VX, VY, VZ, TX, TY, TZ)
	DOT4(TX, TY, TZ, TW, TX, TY, TZ, TW, VW)
	SQRT(VW, VW); LOAD(constants_one, ARGS, VX); DIV(VX, VW, VW)
	SCALE3(TX, TY, TZ, VW, TX, TY, TZ); MUL(TW, VW, TW)

	// The local rotation V = T·rest, and the world rotation T = parent·V.
	GATHER4(Bone_Rest, QX, QY, QZ, QW)
	QMUL(TX, TY, TZ, TW, QX, QY, QZ, QW, VX, VY, VZ, VW)
	LOAD4(work_parentRot, WORK, QX, QY, QZ, QW)
	QMUL(QX, QY, QZ, QW, VX, VY, VZ, VW, TX, TY, TZ, TW)
	STORE4(TX, TY, TZ, TW, work_parentRot, WORK)
	LANES(node__size, args_nodes, Block_Node)
	LOAD4(work_head, WORK, QX, QY, QZ, QW)
	STORE4(QX, QY, QZ, QW, work_parentPos, WORK)
	SCATTER4(QX, QY, QZ, QW, node_World+row_Pos)
	SCATTER4(VX, VY, VZ, VW, node_Local+row_Rot)
	SCATTER4(TX, TY, TZ, TW, node_World+row_Rot)

state:
	IF(args_trial, done)
	LOAD3(work_tip, WORK, VX, VY, VZ)
	UNLESS(args_centered, store)

	// V = frameᵀ·(V − frame.Pos)/frameSize²
	SUB3M(VX, VY, VZ, work_frame+288, WORK, TX, TY, TZ)
	DOT3M(TX, TY, TZ, work_frame, WORK, VX)
	DOT3M(TX, TY, TZ, work_frame+96, WORK, VY)
	DOT3M(TX, TY, TZ, work_frame+192, WORK, VZ)
	LOAD(work_frameSize, WORK, VW); MUL(VW, VW, VW); MAXM(VW, constants_minScaleSq, ARGS, VW)
	LOAD(constants_one, ARGS, TW); DIV(TW, VW, VW)
	SCALE3(VX, VY, VZ, VW, VX, VY, VZ)

store:
	LOAD(constants_snap, ARGS, VW)
	ADD3(VX, VY, VZ, VW, VW, VW, VX, VY, VZ)
	SUB3(VX, VY, VZ, VW, VW, VW, VX, VY, VZ)
	LOAD(work_hit, WORK, VW)
	LANES(Point__size, args_points, Block_Point)
	SCATTER4(VX, VY, VZ, VW, Point_Pos)

done:
	NEXT(next)
	JUMP(end)

trial:
	// V = unit(lerp(old, tip, share) − head)
	LOAD3(work_old, WORK, VX, VY, VZ)
	LOAD3(work_tip, WORK, TX, TY, TZ)
	SUB3(TX, TY, TZ, VX, VY, VZ, TX, TY, TZ)
	LOAD(constants_share, ARGS, TW)
	ADDSCALED3(TX, TY, TZ, TW, VX, VY, VZ)
	SUB3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ)
	UNIT(VX, VY, VZ, VW, TX, TY)
	JUMP(shown)

stem:
	// local.Pos = V·span
	GATHER4(Bone_Inertia, QX, QY, QZ, QW)
	SCALE3(VX, VY, VZ, QZ, VX, VY, VZ)
	LANES(node__size, args_nodes, Block_Node)
	GATHER4(node_Local+row_Pos, QX, QY, QZ, VW)
	SCATTER4(VX, VY, VZ, VW, node_Local+row_Pos)
	JUMP(state)

end:
