// The body of publishAsm: linker.publish.

next:
	LOAD3(work_tip, WORK, VX, VY, VZ); STORE3(VX, VY, VZ, work_unconstrained, WORK)
	ADD3M(VX, VY, VZ, work_carry, WORK, VX, VY, VZ); STORE3(VX, VY, VZ, work_tip, WORK)
	LOAD3(work_head, WORK, QX, QY, QZ)
	NEXTLINKS(next)
