// The body of applyPushesAsm: linker.applyPushes. With a and b the pushes on a tip's two links:
//
//	tip = head + length·unit(tip + a + b·clamp01(1 − a·b/|b|²) − head)

next:
	NEIGHBOUR(Links_Previous, TX, TY, TZ, TW, aligned, gathered)
	LOAD3(work_push, WORK, VX, VY, VZ)
	DOT3(VX, VY, VZ, TX, TY, TZ, VW)
	DOT3(TX, TY, TZ, TX, TY, TZ, QX); MAXM(QX, constants_minLenSq, ARGS, QX)
	DIV(VW, QX, VW); LOAD(constants_one, ARGS, QW); SUB(QW, VW, VW); CLAMP01(VW)
	ADDSCALED3(TX, TY, TZ, VW, VX, VY, VZ)
	ADD3M(VX, VY, VZ, work_tip, WORK, VX, VY, VZ)
	SUB3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ)
	UNIT(VX, VY, VZ, VW, TX, TY)
	STORE3(VX, VY, VZ, work_dir, WORK)

	LOAD(work_length, WORK, VW)
	SCALE3(VX, VY, VZ, VW, QX, QY, QZ)
	ADD3M(QX, QY, QZ, work_head, WORK, QX, QY, QZ)
	STORE3(QX, QY, QZ, work_tip, WORK)
	NEXTLINKS(next)
