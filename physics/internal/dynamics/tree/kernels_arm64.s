//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/opcodes_arm64.h"
#include "../../../../internal/lanes/lanes_arm64.h"
#include "../../../../internal/lanes/vector.h"
#include "../body/body.h"
#include "names.h"

TEXT ·factorAsm(SB), 0, $1920-32
	MOVD nodes+0(FP), R(NODES)
	MOVD blocks+8(FP), R(BLOCK)
	MOVD rows+16(FP), R(ROWS)
	MOVD n+24(FP), R(COUNT)
#include "factor.h"
	FINISH
	RET

TEXT ·upAsm(SB), 0, $1920-32
	MOVD nodes+0(FP), R(NODES)
	MOVD blocks+8(FP), R(BLOCK)
	MOVD rows+16(FP), R(ROWS)
	MOVD n+24(FP), R(COUNT)
#include "up.h"
	FINISH
	RET

TEXT ·downAsm(SB), 0, $1920-32
	MOVD nodes+0(FP), R(NODES)
	MOVD blocks+8(FP), R(BLOCK)
	MOVD rows+16(FP), R(ROWS)
	MOVD n+24(FP), R(COUNT)
#include "down.h"
	FINISH
	RET
