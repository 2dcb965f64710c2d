// The body of projectLengthAsm: chain.projectLength, which is also the end of chain.integrateSpring.
//
//	tip = head + length·unit(dir − n·(n·dir)),  where n is the freeze axis or zero

next:
	LOAD3(work_dir, WORK, VX, VY, VZ)
	UNLESS(args_afterLinks, plane)
	LOAD3(work_tip, WORK, VX, VY, VZ); SUB3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ)

plane:
	UNLESS(args_frozen, free)

	// V −= n·(n·V)
	LANES(args_bones, Block_Bone)
	GET(Bone_Normal, QX, QY, QZ, QW)
	APPLYDIR(work_frame, WORK, QX, QY, QZ, TX, TY, TZ)
	UNIT(TX, TY, TZ, QX, QY, QZ)
	DOT3(TX, TY, TZ, VX, VY, VZ, TW)
	SUBSCALED3(TX, TY, TZ, TW, VX, VY, VZ)

free:
	// dir, lenSq = unit(V); tip = head + dir·length
	UNIT(VX, VY, VZ, VW, TX, TY)
	STORE4(VX, VY, VZ, VW, work_dir, WORK)
	LOAD(work_length, WORK, VW)
	SCALE3(VX, VY, VZ, VW, VX, VY, VZ)
	ADD3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ)
	STORE3(VX, VY, VZ, work_tip, WORK)
	NEXT(next)
