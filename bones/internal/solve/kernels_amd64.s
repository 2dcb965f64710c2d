//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../internal/lanes/lanes_amd64.h"
#include "../../../internal/lanes/vector.h"
#include "../tree/row.h"
#include "records_amd64.h"
#include "common.h"

TEXT ·followAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "follow.h"
	FINISH
	RET

TEXT ·placeAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "place.h"
	FINISH
	RET

TEXT ·slotsAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ obstacles+8(FP), P1
	MOVQ slots+16(FP), P2
	MOVQ n+24(FP), P3
#include "slots.h"
	FINISH
	RET

TEXT ·beginAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "begin.h"
	FINISH
	RET

TEXT ·swingAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "swing.h"
	FINISH
	RET

TEXT ·pullAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "pull.h"
	FINISH
	RET

TEXT ·settleAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "settle.h"
	FINISH
	RET

TEXT ·limitsAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "limits.h"
	FINISH
	RET

TEXT ·collideAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "collide.h"
	FINISH
	RET

TEXT ·aimAsm(SB), NOSPLIT, $0-40
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "aim.h"
	MOVQ BLOCK, opposing+32(FP)
	FINISH
	RET

TEXT ·finishAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "finish.h"
	FINISH
	RET

TEXT ·prefetchAsm(SB), NOSPLIT, $0-16
	MOVQ from+0(FP), P0
	MOVQ lines+8(FP), P1
#include "prefetch.h"
	RET
