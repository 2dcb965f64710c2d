//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../internal/lanes/opcodes_arm64.h"
#include "../../../internal/lanes/lanes_arm64.h"
#include "../../../internal/lanes/vector.h"
#include "similarity.h"

TEXT ·matricesAsm(SB), NOSPLIT, $0-40
	MOVD table+0(FP), R(P0)
	MOVD nodes+8(FP), R(P1)
	MOVD dst+16(FP), R(P2)
	MOVD blocks+24(FP), R(P3)
	MOVD spill+32(FP), R(P4)
#include "matrices.h"
	FINISH
	RET

TEXT ·multiplyAsm(SB), NOSPLIT, $0-40
	MOVD left+0(FP), R(P0)
	MOVD right+8(FP), R(P1)
	MOVD dst+16(FP), R(P2)
	MOVD blocks+24(FP), R(P3)
	MOVD spill+32(FP), R(P4)
#include "multiply.h"
	FINISH
	RET
