//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "internal/lanes/opcodes_arm64.h"
#include "internal/lanes/lanes_arm64.h"
#include "kernels.h"

TEXT ·cyclesAsm(SB), NOSPLIT, $0-8
	ISB  $15
	MRS  CNTVCT_EL0, R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·fillAsm(SB), NOSPLIT, $0-20
	MOVD blocks+0(FP), R0
	MOVD n+8(FP), R1
	MOVWU word+16(FP), R2
	FILL
	FINISH
	RET

TEXT ·foldAsm(SB), NOSPLIT, $0-24
	MOVD blocks+0(FP), R0
	MOVD n+8(FP), R1
	MOVD result+16(FP), R2
	FOLD
	FINISH
	RET

TEXT ·arithmeticAsm(SB), NOSPLIT, $0-16
	MOVD c+0(FP), R0
	MOVD rounds+8(FP), R1
	ARITHMETIC
	FINISH
	RET
