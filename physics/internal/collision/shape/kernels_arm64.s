//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/opcodes_arm64.h"
#include "../../../../internal/lanes/lanes_arm64.h"
#include "../../../../internal/lanes/vector.h"
#include "names.h"

TEXT ·farthestAsm(SB), NOSPLIT, $0-36
	MOVD blocks+0(FP), R(P0)
	MOVD n+8(FP), R(P1)
	MOVD $dir+16(FP), R(P2)
	MOVD $·laneNumbers(SB), R(P3)
#include "farthest.h"
	FMOVS F4, ret+32(FP)
	FINISH
	RET

TEXT ·supportAsm(SB), NOSPLIT, $0-24
	MOVD pairs+0(FP), R(PAIRS)
	MOVD list+8(FP), R(LIST)
	MOVD n+16(FP), R(LISTED)
	MOVD $·laneNumbers(SB), R(P3)
#include "support.h"
	FINISH
	RET

TEXT ·extentAsm(SB), NOSPLIT, $0-32
	MOVD blocks+0(FP), R(P0)
	MOVD n+8(FP), R(P1)
	MOVD axes+16(FP), R(P2)
	MOVD out+24(FP), R(P3)
#include "extent.h"
	FINISH
	RET
