//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../internal/lanes/lanes_amd64.h"
#include "../../../internal/lanes/vector.h"
#include "similarity.h"

TEXT ·matricesAsm(SB), NOSPLIT, $0-40
	MOVQ table+0(FP), P0
	MOVQ nodes+8(FP), P1
	MOVQ dst+16(FP), P2
	MOVQ blocks+24(FP), P3
	MOVQ spill+32(FP), P4
#include "matrices.h"
	FINISH
	RET

TEXT ·multiplyAsm(SB), NOSPLIT, $0-40
	MOVQ left+0(FP), P0
	MOVQ right+8(FP), P1
	MOVQ dst+16(FP), P2
	MOVQ blocks+24(FP), P3
	MOVQ spill+32(FP), P4
#include "multiply.h"
	FINISH
	RET
