// The body of arcAsm: segment.arc, the shortest rotation from a bone's rest axis a to its direction v,
// both in its parent's frame. It leaves in BLOCK whether any v opposes its a.
//
//	turn = unit(a×v, 1 + a·v)

#define LEAST L14

	LOAD(constants_one, ARGS, LEAST)

next:
	LOAD3(work_dir, WORK, VX, VY, VZ)
	IF(args_trial, trial)

output:
	// V = the bone's direction in its parent's frame
	IF(args_stretched, stretched)
	LOAD4(work_parentRot, WORK, QX, QY, QZ, QW)
	UNROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ)
	LOAD(work_scale, WORK, QW)

sign:
	ANDM(QW, constants_sign, ARGS, VW)
	XOR(VX, VW, VX); XOR(VY, VW, VY); XOR(VZ, VW, VZ)
	IF(args_branch, branch)

	// turn = unit(axis×V, 1 + axis·V)
	LOAD3(work_axis, WORK, QX, QY, QZ)
	DOT3(QX, QY, QZ, VX, VY, VZ, TW); ADDM(TW, constants_one, ARGS, TW)
	MIN(TW, LEAST, LEAST)
	CROSS(QX, QY, QZ, VX, VY, VZ, TX, TY, TZ)
	DOT4(TX, TY, TZ, TW, TX, TY, TZ, TW, VW)
	SQRT(VW, VW); LOAD(constants_one, ARGS, VX); DIV(VX, VW, VW)
	STORE4(TX, TY, TZ, TW, work_turn, WORK)
	STORE(VW, work_turnScale, WORK)

done:
	NEXT(next)
	JUMP(end)

stretched:
	ADJUGATE(work_parent)
	UNIT(VX, VY, VZ, VW, TX, TY)
	JUMP(sign)

branch:
	STORE3(VX, VY, VZ, work_localDir, WORK)
	JUMP(done)

trial:
	// V = unit(lerp(old, tip, share) − head)
	LOAD3(work_old, WORK, VX, VY, VZ)
	LOAD3(work_tip, WORK, TX, TY, TZ)
	SUB3(TX, TY, TZ, VX, VY, VZ, TX, TY, TZ)
	LOAD(constants_share, ARGS, TW)
	ADDSCALED3(TX, TY, TZ, TW, VX, VY, VZ)
	SUB3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ)
	UNIT(VX, VY, VZ, VW, TX, TY)
	JUMP(output)

end:
	LTM(LEAST, constants_minOpposition, ARGS, LEAST)
	MASKBITS(LEAST, BLOCK)
#undef LEAST
