// Part of collideAsm: segment.limit for the lanes in MASK. It goes on at resume, with the tip in Q again.
// With u the bone's direction in the limit's frame:
//
//	cone:       u.y ≥ cos angle
//	spherical:  |atan2(u.z, u.y)| ≤ pitch,  |asin u.x| ≤ yaw

#define SIGN L13
#define CONE L14

limit:
	LOAD4(work_limitRot, WORK, QX, QY, QZ, QW)
	LOAD3(work_dir, WORK, VX, VY, VZ)
	UNROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	LOAD(work_scale, WORK, SIGN); ANDM(SIGN, constants_sign, ARGS, SIGN)
	XOR(VX, SIGN, VX); XOR(VY, SIGN, VY); XOR(VZ, SIGN, VZ)

	// (QX, QY), QZ = direction of (x, z) for a cone, or else of (z, y)
	LOAD(work_yawCos, WORK, CONE); LTM(CONE, constants_zero, ARGS, CONE)
	SELECT(CONE, VX, VZ, QX); SELECT(CONE, VZ, VY, QY)
	MUL(QX, QX, QW); MULADD(QY, QY, QW, QW)
	SQRT(QW, QZ); DIV(QX, QZ, QX); DIV(QY, QZ, QY)
	LTM(QW, constants_minPlanarSq, ARGS, QW)
	ANDNOT(QX, QW, QX); LOAD(constants_one, ARGS, TX); SELECT(QW, TX, QY, QY)

	// QW = past the cone or the pitch; VW = past the yaw
	SELECT(CONE, VY, QY, QW); LTM(QW, work_cos, WORK, QW)
	ABS(VX, VW); GTM(VW, work_yawSin, WORK, VW)
	OR(QW, VW, TX); AND(MASK, TX, MASK)
	JNONE(MASK, limited)

	// T = the direction on the cone
	MULM(QX, work_sin, WORK, TX); LOAD(work_cos, WORK, TY); MULM(QY, work_sin, WORK, TZ)

	// V = the direction with its pitch and yaw clamped
	ANDM(QX, constants_sign, ARGS, VY); LOAD(work_sin, WORK, TW); XOR(TW, VY, VY)
	SELECT(QW, VY, QX, QX); SELECT(QW, TY, QY, QY)
	ANDM(VX, constants_sign, ARGS, VY); LOAD(work_yawSin, WORK, TW); XOR(TW, VY, VY)
	SELECT(VW, VY, VX, VX); LOAD(work_yawCos, WORK, TW); SELECT(VW, TW, QZ, QZ)
	MUL(QY, QZ, VY); MUL(QX, QZ, VZ)

	SELECT3(CONE, TX, TY, TZ, VX, VY, VZ, VX, VY, VZ)
	XOR(VX, SIGN, VX); XOR(VY, SIGN, VY); XOR(VZ, SIGN, VZ)
	LOAD4(work_limitRot, WORK, QX, QY, QZ, QW)
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	TIPS
	LOAD3(work_tip, WORK, QX, QY, QZ)
	MOVETIPS

limited:
	LOAD3(work_tip, WORK, QX, QY, QZ)
	LOAD(work_radius, WORK, QW)
	JUMP(resume)

#undef SIGN
#undef CONE
