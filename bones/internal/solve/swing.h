// The body of swingAsm: the head of each VRM joint, and chain.swing up to where the bone gets its length.

#define SIZE L12
#define SIGN L13
#define KEEPS L14

next:
	LOAD4(work_parentRot, WORK, QX, QY, QZ, QW)
	HEAD
	LOAD(work_scale, WORK, VW)
	ANDM(VW, constants_sign, ARGS, SIGN)
	XOR(VW, SIGN, SIZE)

	// V = the bone's rest direction, but for the sign of its scale
	BONES(oneBone, aimed)
	BONE(Bone_Axis, VX, VY, VZ, VW, oneAxis, gotAxis)
	MUL(VW, SIZE, VW)
	STORE4(VX, VY, VZ, VW, work_axis, WORK)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)

	// T = (gravity + wind + V·stiffness)·gain·dt·size
	MULM(SIZE, constants_grow, ARGS, SIZE); ADDM(SIZE, constants_steady, ARGS, SIZE)
	BONE(Bone_Stiff, QX, QY, QZ, QW, oneStiff, gotStiff)
	MUL(QZ, SIZE, QZ)
	STORE(QZ, work_radius, WORK)
	XOR(QX, SIGN, QX)
	MULM(QY, constants_dt, ARGS, QY); MUL(QY, SIZE, QY)
	BONE(Bone_Pull, TX, TY, TZ, KEEPS, onePull, gotPull)
	ADD3M(TX, TY, TZ, constants_wind, ARGS, TX, TY, TZ)
	ADDSCALED3(VX, VY, VZ, QX, TX, TY, TZ)
	SCALE3(TX, TY, TZ, QY, TX, TY, TZ)

	// V = pos + (pos − prev)·keep
	LANES(args_points, Block_Point)
	GET(Point_Prev, VX, VY, VZ, VW)
	IF(args_trial, trial)
	SHIFTQ(Point_Pos, Point_Prev)
	SUB3(QX, QY, QZ, VX, VY, VZ, VX, VY, VZ)

coast:
	SCALE3(VX, VY, VZ, KEEPS, VX, VY, VZ)
	ADD3(QX, QY, QZ, VX, VY, VZ, VX, VY, VZ)
	UNLESS(args_centered, world)
	APPLYDIR(work_frame, WORK, VX, VY, VZ, QX, QY, QZ)
	ADD3M(QX, QY, QZ, work_frame+288, WORK, VX, VY, VZ)

world:
	SUB3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ)
	ADD3(VX, VY, VZ, TX, TY, TZ, VX, VY, VZ)
	STORE3(VX, VY, VZ, work_dir, WORK)
	NEXT(next)
	JUMP(end)

trial:
	// old = pos + (pos − prev)·share; keep −= 1
	GET(Point_Pos, QX, QY, QZ, QW)
	SUB3(QX, QY, QZ, VX, VY, VZ, VX, VY, VZ)
	LOAD(constants_share, ARGS, QW)
	ADDSCALED3(VX, VY, VZ, QW, QX, QY, QZ)
	SUBM(KEEPS, constants_one, ARGS, KEEPS)
	STORE3(QX, QY, QZ, work_old, WORK)
	UNLESS(args_centered, coast)
	APPLYDIR(work_frame, WORK, QX, QY, QZ, L12, L13, VW)
	ADD3M(L12, L13, VW, work_frame+288, WORK, L12, L13, VW)
	STORE3(L12, L13, VW, work_old, WORK)
	JUMP(coast)

end:
#undef SIZE
#undef SIGN
#undef KEEPS
