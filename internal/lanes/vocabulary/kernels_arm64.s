//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../opcodes_arm64.h"
#include "../lanes_arm64.h"
#include "../vector.h"

TEXT ·exerciseAsm(SB), 0, $96-24
	MOVD blocks+0(FP), R(P0)
	MOVD n+8(FP), R(P1)
	MOVD table+16(FP), R(P2)
#include "exercise.h"
	FINISH
	RET
