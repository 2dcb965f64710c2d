//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../internal/lanes/lanes_amd64.h"
#include "../../../internal/lanes/vector.h"
#include "row.h"

TEXT ·matricesAsm(SB), 0, $160-32
	MOVQ table+0(FP), P0
	MOVQ nodes+8(FP), P1
	MOVQ dst+16(FP), P2
	MOVQ blocks+24(FP), P3
#include "matrices.h"
	FINISH
	RET

TEXT ·multiplyAsm(SB), 0, $448-32
	MOVQ left+0(FP), P0
	MOVQ right+8(FP), P1
	MOVQ dst+16(FP), P2
	MOVQ blocks+24(FP), P3
#include "multiply.h"
	FINISH
	RET
