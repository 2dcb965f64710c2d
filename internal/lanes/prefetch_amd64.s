//go:build !purego

#include "textflag.h"

TEXT ·prefetchAsm(SB), NOSPLIT, $0-32
	MOVQ base+0(FP), AX
	MOVQ stride+8(FP), BX
	MOVQ indices+16(FP), SI
	MOVQ n+24(FP), CX

next:
	MOVL       (SI), DX
	IMULQ      BX, DX
	PREFETCHT0 (AX)(DX*1)
	ADDQ       $4, SI
	DECQ       CX
	JNZ        next
	RET
