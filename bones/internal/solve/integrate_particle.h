// The body of integrateParticleAsm: the head of each Dynamic Bone particle, and chain.integrateParticle.
//
//	x = pos + move·inertia + (pos − prev)·retention + force·gain
//	x += (goal − x)·elasticity·τ,  then |x − goal| ≤ maxStray

#define RETENTION L11
#define HITRETENTION L12
#define GAIN L13
#define INERTIA L14

next:
	IF(args_stretched, stretched)
	IF(args_branch, bone)
	LOAD4(work_parentRot, WORK, QX, QY, QZ, QW)
	HEAD(head)

bone:
	BONES(oneBone, addressed)
	BONE(Bone_Axis, VX, VY, VZ, VW, oneAxis, gotAxis)
	MULM(VW, work_frameSize, WORK, VW)
	STORE4(VX, VY, VZ, VW, work_axis, WORK)

settings:
	BONE(Bone_Stiffness, QX, GAIN, QZ, QW, oneStiff, gotStiff)
	MUL(QX, VW, QX); STORE(QX, work_maxStray, WORK)
	MULM(QZ, work_size, WORK, QZ); STORE(QZ, work_radius, WORK)
	MULM(QW, work_tau, WORK, QW); STORE(QW, work_elasticShare, WORK)
	BONE(Bone_GravityOrGoal, QX, QY, QZ, RETENTION, oneGravityOrGoal, gotGravityOrGoal)
	APPLYDIR(work_frame, WORK, QX, QY, QZ, TX, TY, TZ)
	STORE3(TX, TY, TZ, work_goal, WORK)
	BONE(Bone_Inertia, INERTIA, HITRETENTION, QZ, QW, oneInertia, gotInertia)

	LANES(args_points, Block_Point)
	GET(Point_Pos, QX, QY, QZ, QW)
	GET(Point_Prev, TX, TY, TZ, VW)
	IF(args_noStep, noStep)

	// old = pos + move·inertia; V = old − head + (pos − prev)·retention + force·gain
	GTM(QW, constants_zero, ARGS, QW)
	SELECT(QW, HITRETENTION, RETENTION, RETENTION)
	SUB3(QX, QY, QZ, TX, TY, TZ, TX, TY, TZ)
	ADDSCALED3M(work_move, WORK, INERTIA, QX, QY, QZ)
	IF(args_trial, trial)
	STORE3(QX, QY, QZ, work_old, WORK)
	SUB3M(QX, QY, QZ, work_head, WORK, VX, VY, VZ)
	ADDSCALED3(TX, TY, TZ, RETENTION, VX, VY, VZ)
	ADDSCALED3M(work_force, WORK, GAIN, VX, VY, VZ)
	ZERO(QW)
	PUTQ(Point_Prev)

elastic:
	// V += (goal − V)·elasticity·τ
	LOAD3(work_goal, WORK, QX, QY, QZ)
	SUB3(QX, QY, QZ, VX, VY, VZ, TX, TY, TZ)
	LOAD(work_elasticShare, WORK, TW)
	ADDSCALED3(TX, TY, TZ, TW, VX, VY, VZ)
	ZERO(QW)

stiff:
	// Where V is farther than maxStray from the goal, bring it to that distance.
	STORE(QW, work_hit, WORK)
	SUB3(VX, VY, VZ, QX, QY, QZ, TX, TY, TZ)
	DOT3(TX, TY, TZ, TX, TY, TZ, TW)
	LOAD(work_maxStray, WORK, L12)
	MUL(L12, L12, L13)
	GT(TW, L13, L13)
	JNONE(L13, within)
	SQRT(TW, TW); DIV(L12, TW, TW)
	ADDSCALED3(TX, TY, TZ, TW, QX, QY, QZ)
	SELECT3(L13, QX, QY, QZ, VX, VY, VZ, VX, VY, VZ)

within:
	STORE3(VX, VY, VZ, work_dir, WORK)
	ADD3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ)
	STORE3(VX, VY, VZ, work_tip, WORK)
	NEXT(next)
	JUMP(end)

stretched:
	LOAD(work_length, WORK, VW)
	BONES(oneStretched, addressedStretched)
	JUMP(settings)

trial:
	// The same, after old += (pos − prev)·share; retention −= 1
	LOAD(constants_share, ARGS, QW)
	ADDSCALED3(TX, TY, TZ, QW, QX, QY, QZ)
	SUBM(RETENTION, constants_one, ARGS, RETENTION)
	STORE3(QX, QY, QZ, work_old, WORK)
	SUB3M(QX, QY, QZ, work_head, WORK, VX, VY, VZ)
	ADDSCALED3(TX, TY, TZ, RETENTION, VX, VY, VZ)
	ADDSCALED3M(work_force, WORK, GAIN, VX, VY, VZ)
	JUMP(elastic)

noStep:
	// Both positions go along with the owner, and the flag in QW stays.
	ADD3M(TX, TY, TZ, work_move, WORK, TX, TY, TZ)
	ZERO(TW)
	PUTT(Point_Prev)
	ADD3M(QX, QY, QZ, work_move, WORK, QX, QY, QZ)
	SUB3M(QX, QY, QZ, work_head, WORK, VX, VY, VZ)
	LOAD3(work_goal, WORK, QX, QY, QZ)
	JUMP(stiff)

end:
#undef RETENTION
#undef HITRETENTION
#undef GAIN
#undef INERTIA
