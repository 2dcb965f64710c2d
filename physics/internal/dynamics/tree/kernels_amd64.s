//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/lanes_amd64.h"
#include "../../../../internal/lanes/vector.h"
#include "../body/body.h"
#include "names.h"

TEXT ·factorAsm(SB), 0, $1920-32
	MOVQ nodes+0(FP), NODES
	MOVQ blocks+8(FP), BLOCK
	MOVQ rows+16(FP), ROWS
	MOVQ n+24(FP), COUNT
#include "factor.h"
	FINISH
	RET

TEXT ·upAsm(SB), 0, $1920-32
	MOVQ nodes+0(FP), NODES
	MOVQ blocks+8(FP), BLOCK
	MOVQ rows+16(FP), ROWS
	MOVQ n+24(FP), COUNT
#include "up.h"
	FINISH
	RET

TEXT ·downAsm(SB), 0, $1920-32
	MOVQ nodes+0(FP), NODES
	MOVQ blocks+8(FP), BLOCK
	MOVQ rows+16(FP), ROWS
	MOVQ n+24(FP), COUNT
#include "down.h"
	FINISH
	RET
