// The body of settleAsm: chain.settle.

next:
	LOAD3(work_dir, WORK, VX, VY, VZ)
	UNLESS(args_frozen, free)

	// V −= n·(n·V)
	LANES(Bone__size, args_bones, Block_Bone)
	GATHER4(Bone_Normal, QX, QY, QZ, QW)
	APPLYDIR(work_frame, WORK, QX, QY, QZ, TX, TY, TZ)
	UNIT(TX, TY, TZ, QX, QY, QZ)
	DOT3(TX, TY, TZ, VX, VY, VZ, TW)
	SUBSCALED3(TX, TY, TZ, TW, VX, VY, VZ)

free:
	LENGTHEN
	NEXT(next)
