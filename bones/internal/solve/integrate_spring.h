// The body of integrateSpringAsm: the head of each VRM joint, and chain.integrateSpring up to where the bone gets its
// length. It is Verlet integration, with forces that are velocities:
//
//	dir = centre·(pos + (pos − prev)·retention) + (gravity + wind + rest·stiffness)·gain·dt·size − head

#define SIZE L12
#define SIGN L13
#define RETENTION L14

next:
	IF(args_stretched, stretched)
	LOAD4(work_parentRot, WORK, QX, QY, QZ, QW)
	HEAD(head)
	LOAD(work_scale, WORK, VW)
	ANDM(VW, constants_sign, ARGS, SIGN)
	XOR(VW, SIGN, SIZE)

	// V = the bone's rest direction, but for the sign of its scale
	BONES(oneBone, addressed)
	BONE(Bone_Axis, VX, VY, VZ, VW, oneAxis, gotAxis)
	MUL(VW, SIZE, VW)
	STORE4(VX, VY, VZ, VW, work_axis, WORK)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)

force:
	// T = (gravity + wind + V·stiffness)·gain·dt·size
	MULM(SIZE, constants_sizeFactor, ARGS, SIZE); ADDM(SIZE, constants_sizeConstant, ARGS, SIZE)
	BONE(Bone_Stiffness, QX, QY, QZ, QW, oneStiff, gotStiff)
	MUL(QZ, SIZE, QZ)
	STORE(QZ, work_radius, WORK)
	XOR(QX, SIGN, QX)
	MULM(QY, constants_dt, ARGS, QY); MUL(QY, SIZE, QY)
	BONE(Bone_GravityOrGoal, TX, TY, TZ, RETENTION, oneGravityOrGoal, gotGravityOrGoal)
	ADD3M(TX, TY, TZ, constants_wind, ARGS, TX, TY, TZ)
	ADDSCALED3(VX, VY, VZ, QX, TX, TY, TZ)
	SCALE3(TX, TY, TZ, QY, TX, TY, TZ)

	// V = pos + (pos − prev)·retention
	LANES(args_points, Block_Point)
	GET(Point_Prev, VX, VY, VZ, VW)
	IF(args_needsOld, needsOld)
	SHIFTQ(Point_Pos, Point_Prev)
	SUB3(QX, QY, QZ, VX, VY, VZ, VX, VY, VZ)

inertia:
	SCALE3(VX, VY, VZ, RETENTION, VX, VY, VZ)
	ADD3(QX, QY, QZ, VX, VY, VZ, VX, VY, VZ)
	UNLESS(args_centered, world)
	APPLYDIR(work_frame, WORK, VX, VY, VZ, QX, QY, QZ)
	ADD3M(QX, QY, QZ, work_frame+wideAffine_Pos, WORK, VX, VY, VZ)

world:
	SUB3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ)
	ADD3(VX, VY, VZ, TX, TY, TZ, VX, VY, VZ)
	STORE3(VX, VY, VZ, work_dir, WORK)
	NEXT(next)
	JUMP(end)

stretched:
	LOAD3(work_goal, WORK, VX, VY, VZ)
	LOAD(work_scale, WORK, SIZE); ABS(SIZE, SIZE); ZERO(SIGN)
	BONES(oneStretched, addressedStretched)
	JUMP(force)

needsOld:
	IF(args_trial, trial)
	SHIFTQ(Point_Pos, Point_Prev)
	SUB3(QX, QY, QZ, VX, VY, VZ, VX, VY, VZ)
	JUMP(old)

trial:
	// old = pos + (pos − prev)·share; retention −= 1
	GET(Point_Pos, QX, QY, QZ, QW)
	SUB3(QX, QY, QZ, VX, VY, VZ, VX, VY, VZ)
	LOAD(constants_share, ARGS, QW)
	ADDSCALED3(VX, VY, VZ, QW, QX, QY, QZ)
	SUBM(RETENTION, constants_one, ARGS, RETENTION)

old:
	STORE3(QX, QY, QZ, work_old, WORK)
	UNLESS(args_centered, inertia)
	APPLYDIR(work_frame, WORK, QX, QY, QZ, L12, L13, VW)
	ADD3M(L12, L13, VW, work_frame+wideAffine_Pos, WORK, L12, L13, VW)
	STORE3(L12, L13, VW, work_old, WORK)
	JUMP(inertia)

end:
#undef SIZE
#undef SIGN
#undef RETENTION
