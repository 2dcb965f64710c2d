// The body of headStretchedAsm: the first half of Tree.Update, and of chain.integrateNonUniform. With P the parent's
// matrix, R the bone's rest rotation and S its node's three scales:
//
//	head = P·local.Pos,  axis = R·S·R⁻¹·bone.Axis,  goal = unit(P·axis),  length = |P·axis|·bone.Len

next:
	LANES(args_axes, Block_Node)
	GET(axes_Stretch, L12, L13, L14, TW)
	STORE3(L12, L13, L14, work_stretch, WORK)
	LANES(args_nodes, Block_Node)
	GET(node_Local+similarity_Pos, QX, QY, QZ, QW)
	STORE(QW, work_localScale, WORK)
	APPLYDIR(work_parent, WORK, QX, QY, QZ, VX, VY, VZ)
	ADD3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ)
	LOAD(work_scale, WORK, TW); CHILDSCALE(TW, QW, VW)
	STORE4(VX, VY, VZ, VW, work_head, WORK)
	PUTV(node_World+similarity_Pos)
	IF(args_rigid, rigid)

	SCALE3(L12, L13, L14, QW, L12, L13, L14)
	BONES(oneBone, addressed)
	BONE(Bone_Rest, QX, QY, QZ, QW, oneRest, gotRest)
	BONE(Bone_Axis, VX, VY, VZ, VW, oneAxis, gotAxis)
	UNROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	MUL3(VX, VY, VZ, L12, L13, L14, VX, VY, VZ)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	UNLESS(args_spring, particle)
	APPLYDIR(work_parent, WORK, VX, VY, VZ, QX, QY, QZ)
	UNIT(QX, QY, QZ, QW, TX, TY)
	STORE3(QX, QY, QZ, work_goal, WORK)
	SQRT(QW, QW); MUL(QW, VW, VW)

axis:
	UNIT(VX, VY, VZ, QW, TX, TY)
	STORE4(VX, VY, VZ, VW, work_axis, WORK)

done:
	NEXT(next)
	JUMP(end)

particle:
	// length = |frame·bone.Goal|
	BONES(oneParticle, addressedParticle)
	BONE(Bone_GravityOrGoal, QX, QY, QZ, QW, oneGoal, gotGoal)
	APPLYDIR(work_frame, WORK, QX, QY, QZ, TX, TY, TZ)
	DOT3(TX, TY, TZ, TX, TY, TZ, VW); SQRT(VW, VW)
	JUMP(axis)

rigid:
	GET(node_Local+similarity_Rot, VX, VY, VZ, VW)
	LOAD4(work_parentRot, WORK, QX, QY, QZ, QW)
	QMUL(QX, QY, QZ, QW, VX, VY, VZ, VW, TX, TY, TZ, TW)
	STORE4(TX, TY, TZ, TW, work_parentRot, WORK)
	PUTT(node_World+similarity_Rot)
	JUMP(done)

end:
