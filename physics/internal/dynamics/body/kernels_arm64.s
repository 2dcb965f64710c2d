//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/opcodes_arm64.h"
#include "../../../../internal/lanes/lanes_arm64.h"
#include "../../../../internal/lanes/vector.h"
#include "body.h"
#include "names.h"
#include "spin.h"

TEXT ·beginAsm(SB), 0, $1280-48
	MOVD c+0(FP), R(CLOCK)
	MOVD states+8(FP), R(P5)
	MOVD ids+16(FP), R(IDS)
	MOVD motions+24(FP), R(MOTIONS)
	MOVD integrators+32(FP), R(INTEGRATORS)
	MOVD blocks+40(FP), R(P6)
#include "begin.h"
	FINISH
	RET

TEXT ·accelerateAsm(SB), 0, $256-24
	MOVD motions+0(FP), R(MOTIONS)
	MOVD integrators+8(FP), R(INTEGRATORS)
	MOVD n+16(FP), R(P4)
#include "accelerate.h"
	FINISH
	RET

TEXT ·advanceAsm(SB), 0, $256-24
	MOVD c+0(FP), R(CLOCK)
	MOVD motions+8(FP), R(MOTIONS)
	MOVD n+16(FP), R(P4)
#include "advance.h"
	FINISH
	RET

TEXT ·finishAsm(SB), 0, $1280-48
	MOVD c+0(FP), R(CLOCK)
	MOVD states+8(FP), R(P5)
	MOVD ids+16(FP), R(IDS)
	MOVD motions+24(FP), R(MOTIONS)
	MOVD reports+32(FP), R(REPORTS)
	MOVD blocks+40(FP), R(P6)
#include "finish.h"
	FINISH
	RET

TEXT ·flyAsm(SB), 0, $1280-40
	MOVD c+0(FP), R(CLOCK)
	MOVD states+8(FP), R(P5)
	MOVD ids+16(FP), R(IDS)
	MOVD starts+24(FP), R(P2)
	MOVD terms+32(FP), R(P3)
#include "flight.h"
	FINISH
	RET
