//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/lanes_amd64.h"
#include "../../../../internal/lanes/vector.h"
#include "names.h"

TEXT ·farthestAsm(SB), NOSPLIT, $0-36
	MOVQ blocks+0(FP), P0
	MOVQ n+8(FP), P1
	LEAQ dir+16(FP), P2
	LEAQ ·laneNumbers(SB), P3
#include "farthest.h"
	VMOVSS X4, ret+32(FP)
	FINISH
	RET

TEXT ·supportAsm(SB), NOSPLIT, $0-24
	MOVQ pairs+0(FP), PAIRS
	MOVQ list+8(FP), LIST
	MOVQ n+16(FP), LISTED
	LEAQ ·laneNumbers(SB), P3
#include "support.h"
	FINISH
	RET

TEXT ·extentAsm(SB), NOSPLIT, $0-32
	MOVQ blocks+0(FP), P0
	MOVQ n+8(FP), P1
	MOVQ axes+16(FP), P2
	MOVQ out+24(FP), P3
#include "extent.h"
	FINISH
	RET
