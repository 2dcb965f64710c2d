//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/lanes_amd64.h"
#include "../../../../internal/lanes/vector.h"
#include "body.h"
#include "names.h"
#include "spin.h"

TEXT ·beginAsm(SB), 0, $1280-48
	MOVQ c+0(FP), CLOCK
	MOVQ states+8(FP), P5
	MOVQ ids+16(FP), IDS
	MOVQ motions+24(FP), MOTIONS
	MOVQ integrators+32(FP), INTEGRATORS
	MOVQ blocks+40(FP), P6
#include "begin.h"
	FINISH
	RET

TEXT ·accelerateAsm(SB), 0, $256-24
	MOVQ motions+0(FP), MOTIONS
	MOVQ integrators+8(FP), INTEGRATORS
	MOVQ n+16(FP), P4
#include "accelerate.h"
	FINISH
	RET

TEXT ·advanceAsm(SB), 0, $256-24
	MOVQ c+0(FP), CLOCK
	MOVQ motions+8(FP), MOTIONS
	MOVQ n+16(FP), P4
#include "advance.h"
	FINISH
	RET

TEXT ·finishAsm(SB), 0, $1280-48
	MOVQ c+0(FP), CLOCK
	MOVQ states+8(FP), P5
	MOVQ ids+16(FP), IDS
	MOVQ motions+24(FP), MOTIONS
	MOVQ reports+32(FP), REPORTS
	MOVQ blocks+40(FP), P6
#include "finish.h"
	FINISH
	RET

TEXT ·flyAsm(SB), 0, $1280-40
	MOVQ c+0(FP), CLOCK
	MOVQ states+8(FP), P5
	MOVQ ids+16(FP), IDS
	MOVQ starts+24(FP), P2
	MOVQ terms+32(FP), P3
#include "flight.h"
	FINISH
	RET
