//go:build !purego

#include "textflag.h"
#include "../../../internal/lanes/lanes_amd64.h"
#include "../../../internal/lanes/vector.h"

TEXT ·supportAsm(SB), NOSPLIT, $0-36
	MOVQ blocks+0(FP), P0
	MOVQ n+8(FP), P1
	LEAQ dir+16(FP), P2
	LEAQ ·laneNumbers(SB), P3
#include "support.h"
	VMOVSS X4, ret+32(FP)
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
