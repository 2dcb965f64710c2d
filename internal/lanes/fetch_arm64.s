//go:build !purego

#include "textflag.h"

TEXT ·fetchAsm(SB), NOSPLIT, $0-32
	MOVD table+0(FP), R0
	MOVD size+8(FP), R1
	MOVD indices+16(FP), R2
	MOVD n+24(FP), R3

record:
	MOVWU.P 4(R2), R4
	MADD    R1, R0, R4, R4
	ADD     R1, R4, R5
	SUB     $1, R5, R6
	PRFM    (R6), PLDL1KEEP

line:
	PRFM (R4), PLDL1KEEP
	ADD  $64, R4
	CMP  R5, R4
	BLO  line
	SUBS $1, R3
	BNE  record
	RET
