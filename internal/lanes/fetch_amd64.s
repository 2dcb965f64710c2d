//go:build !purego

#include "textflag.h"

TEXT ·fetchAsm(SB), NOSPLIT, $0-32
	MOVQ table+0(FP), AX
	MOVQ size+8(FP), BX
	MOVQ indices+16(FP), SI
	MOVQ n+24(FP), CX

record:
	MOVL       (SI), DX
	IMULQ      BX, DX
	ADDQ       AX, DX
	LEAQ       (DX)(BX*1), DI
	PREFETCHT0 -1(DI)

line:
	PREFETCHT0 (DX)
	ADDQ       $64, DX
	CMPQ       DX, DI
	JCS        line
	ADDQ       $4, SI
	DECQ       CX
	JNZ        record
	RET
