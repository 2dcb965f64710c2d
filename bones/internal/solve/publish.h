// The body of publishAsm: linker.publish. It shows each head as a point that cannot move, and frees each tip.

next:
	LOAD(constants_one, ARGS, QW); STORE(QW, work_weight, WORK)
	LOAD3(work_head, WORK, QX, QY, QZ); ZERO(QW)
	NEXTLINKS(next)
