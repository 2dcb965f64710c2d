// The body of beginLinksAsm: the start of linker.collide. Each lane's link runs from its tip to the next, and has no pushes.

next:
	NEIGHBOUR(Links_Next, TX, TY, TZ, TW, aligned, gathered)
	LOAD3(work_tip, WORK, QX, QY, QZ)
	SUB3(TX, TY, TZ, QX, QY, QZ, TX, TY, TZ)
	STORELINK
	ZERO(QW)
	STORE3(QW, QW, QW, work_push, WORK) // the push on the end, until the last shape
	POFFSET(Links__size, BLOCK, BLOCK); POFFSET(work__size, WORK, WORK)
	LOOP(COUNT, next)
