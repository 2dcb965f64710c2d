//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/lanes_amd64.h"
#include "../../../../internal/lanes/vector.h"

TEXT ·cullAsm(SB), NOSPLIT, $0-20
	MOVQ b+0(FP), P0
	MOVQ p+8(FP), P1
#include "cull.h"
	MOVL P2, mask+16(FP)
	FINISH
	RET

TEXT ·pierceAsm(SB), NOSPLIT, $0-20
	MOVQ b+0(FP), P0
	MOVQ r+8(FP), P1
#include "pierce.h"
	MOVL P2, mask+16(FP)
	FINISH
	RET
