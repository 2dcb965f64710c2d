//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "internal/lanes/lanes_amd64.h"
#include "kernels.h"

TEXT ·cyclesAsm(SB), NOSPLIT, $0-8
	LFENCE
	RDTSC
	SHLQ $32, DX
	ORQ  DX, AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·fillAsm(SB), NOSPLIT, $0-20
	MOVQ blocks+0(FP), BLOCK
	MOVQ n+8(FP), COUNT
	MOVL word+16(FP), RESULT
	FILL
	FINISH
	RET

TEXT ·foldAsm(SB), NOSPLIT, $0-24
	MOVQ blocks+0(FP), BLOCK
	MOVQ n+8(FP), COUNT
	MOVQ result+16(FP), RESULT
	FOLD
	FINISH
	RET

TEXT ·arithmeticAsm(SB), NOSPLIT, $0-16
	MOVQ c+0(FP), BLOCK
	MOVQ rounds+8(FP), COUNT
	ARITHMETIC
	FINISH
	RET
