//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../lanes_amd64.h"
#include "../vector.h"

TEXT ·exerciseAsm(SB), 0, $96-24
	MOVQ blocks+0(FP), P0
	MOVQ n+8(FP), P1
	MOVQ table+16(FP), P2
#include "exercise.h"
	FINISH
	RET
