// The body of carryAsm: linker.noteCarry. With p the way from the tip's unconstrained place to its last:
//
//	carry = p·clamp01((tip − old)·p/|p|²)

next:
	LOAD3(work_tip, WORK, QX, QY, QZ)
	SUB3M(QX, QY, QZ, work_unconstrained, WORK, VX, VY, VZ)
	SUB3M(QX, QY, QZ, work_old, WORK, TX, TY, TZ)
	DOT3(TX, TY, TZ, VX, VY, VZ, TW)
	DOT3(VX, VY, VZ, VX, VY, VZ, VW); MAXM(VW, constants_minLenSq, ARGS, VW)
	DIV(TW, VW, TW); CLAMP01(TW)
	SCALE3(VX, VY, VZ, TW, VX, VY, VZ)
	STORE3(VX, VY, VZ, work_carry, WORK)
	POFFSET(work__size, WORK, WORK)
	LOOP(COUNT, next)
