//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/opcodes_arm64.h"
#include "../../../../internal/lanes/lanes_arm64.h"
#include "../../../../internal/lanes/vector.h"

TEXT ·cullAsm(SB), NOSPLIT, $0-20
	MOVD b+0(FP), R(P0)
	MOVD p+8(FP), R(P1)
#include "cull.h"
	MOVW R(P2), mask+16(FP)
	FINISH
	RET

TEXT ·pierceAsm(SB), NOSPLIT, $0-20
	MOVD b+0(FP), R(P0)
	MOVD r+8(FP), R(P1)
#include "pierce.h"
	MOVW R(P2), mask+16(FP)
	FINISH
	RET
