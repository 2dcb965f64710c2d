//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../internal/lanes/opcodes_arm64.h"
#include "../../../internal/lanes/lanes_arm64.h"
#include "../../../internal/lanes/vector.h"
#include "row.h"

TEXT ·matricesAsm(SB), 0, $160-32
	MOVD table+0(FP), R(P0)
	MOVD nodes+8(FP), R(P1)
	MOVD dst+16(FP), R(P2)
	MOVD blocks+24(FP), R(P3)
#include "matrices.h"
	FINISH
	RET

TEXT ·multiplyAsm(SB), 0, $448-32
	MOVD left+0(FP), R(P0)
	MOVD right+8(FP), R(P1)
	MOVD dst+16(FP), R(P2)
	MOVD blocks+24(FP), R(P3)
#include "multiply.h"
	FINISH
	RET
