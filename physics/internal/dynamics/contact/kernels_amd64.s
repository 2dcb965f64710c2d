//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/lanes_amd64.h"
#include "../../../../internal/lanes/vector.h"
#include "../body/body.h"
#include "block.h"
#include "load.h"
#include "points.h"

TEXT ·freshAsm(SB), 0, $2144-40
	MOVQ pairs+0(FP), P0
	MOVQ states+8(FP), P1
	MOVQ fresh+16(FP), P2
	MOVQ n+24(FP), COUNT
	MOVQ ahead+32(FP), P5
#include "fresh.h"
	FINISH
	RET

TEXT ·prepareAsm(SB), 0, $2144-40
	MOVQ s+0(FP), STEP
	MOVQ motions+8(FP), MOTIONS
	MOVQ blocks+16(FP), BLOCK
	MOVQ n+24(FP), COUNT
	MOVQ plans+32(FP), P5
#include "prepare.h"
#include "respond.h"
	FINISH
	RET

TEXT ·refreshAsm(SB), 0, $2144-48
	MOVQ s+0(FP), STEP
	MOVQ motions+8(FP), MOTIONS
	MOVQ blocks+16(FP), BLOCK
	MOVQ n+24(FP), COUNT
	MOVQ plans+32(FP), P5
	MOVQ axes+40(FP), P6
#include "refresh.h"
#include "respond.h"
	FINISH
	RET

TEXT ·solveBiasedAsm(SB), 0, $16704-32
	MOVQ s+0(FP), STEP
	MOVQ motions+8(FP), MOTIONS
	MOVQ blocks+16(FP), BLOCK
	MOVQ n+24(FP), COUNT
#include "biased.h"
	FINISH
	RET

TEXT ·relaxAsm(SB), 0, $16704-32
	MOVQ s+0(FP), STEP
	MOVQ motions+8(FP), MOTIONS
	MOVQ blocks+16(FP), BLOCK
	MOVQ n+24(FP), COUNT
#include "relax.h"
	FINISH
	RET

TEXT ·restitutionAsm(SB), 0, $2144-32
	MOVQ s+0(FP), STEP
	MOVQ motions+8(FP), MOTIONS
	MOVQ blocks+16(FP), BLOCK
	MOVQ n+24(FP), COUNT
#include "restitution.h"
	FINISH
	RET

TEXT ·storeAsm(SB), 0, $256-40
	MOVQ s+0(FP), STEP
	MOVQ hits+8(FP), P1
	MOVQ blocks+16(FP), BLOCK
	MOVQ n+24(FP), COUNT
	MOVQ plans+32(FP), P4
#include "store.h"
	FINISH
	RET

TEXT ·nextLoadedAsm(SB), 0, $256-33
	MOVQ blocks+0(FP), BLOCK
	MOVQ n+8(FP), COUNT
	MOVQ least+16(FP), P0
#include "loaded.h"
	MOVQ P1, index+24(FP)
	MOVB P4, loaded+32(FP)
	FINISH
	RET
