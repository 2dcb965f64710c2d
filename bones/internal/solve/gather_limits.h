// The body of gatherLimitsAsm: gather each joint's limit, with its frame in world axes.
//
//	limitRot = parentRot·limit.Rot

next:
	BONES(oneBone, addressed)
	BONE(Bone_Limit+Limit_Rot, VX, VY, VZ, VW, oneRot, gotRot)
	LOAD4(work_parentRot, WORK, QX, QY, QZ, QW)
	QMUL(QX, QY, QZ, QW, VX, VY, VZ, VW, TX, TY, TZ, TW)
	STORE4(TX, TY, TZ, TW, work_limitRot, WORK)
	BONE(Bone_Limit+Limit_Sin, VX, VY, VZ, VW, oneSin, gotSin)
	STORE4(VX, VY, VZ, VW, work_sin, WORK)
	NEXT(next)
