//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/opcodes_arm64.h"
#include "../../../../internal/lanes/lanes_arm64.h"
#include "../../../../internal/lanes/vector.h"
#include "../body/body.h"
#include "block.h"
#include "load.h"
#include "points.h"

TEXT ·freshAsm(SB), 0, $2144-40
	MOVD pairs+0(FP), R(P0)
	MOVD states+8(FP), R(P1)
	MOVD fresh+16(FP), R(P2)
	MOVD n+24(FP), R(COUNT)
	MOVD ahead+32(FP), R(P5)
#include "fresh.h"
	FINISH
	RET

TEXT ·prepareAsm(SB), 0, $2144-40
	MOVD s+0(FP), R(STEP)
	MOVD motions+8(FP), R(MOTIONS)
	MOVD blocks+16(FP), R(BLOCK)
	MOVD n+24(FP), R(COUNT)
	MOVD plans+32(FP), R(P5)
#include "prepare.h"
#include "respond.h"
	FINISH
	RET

TEXT ·refreshAsm(SB), 0, $2144-48
	MOVD s+0(FP), R(STEP)
	MOVD motions+8(FP), R(MOTIONS)
	MOVD blocks+16(FP), R(BLOCK)
	MOVD n+24(FP), R(COUNT)
	MOVD plans+32(FP), R(P5)
	MOVD axes+40(FP), R(P6)
#include "refresh.h"
#include "respond.h"
	FINISH
	RET

TEXT ·solveBiasedAsm(SB), 0, $16704-32
	MOVD s+0(FP), R(STEP)
	MOVD motions+8(FP), R(MOTIONS)
	MOVD blocks+16(FP), R(BLOCK)
	MOVD n+24(FP), R(COUNT)
#include "biased.h"
	FINISH
	RET

TEXT ·relaxAsm(SB), 0, $16704-32
	MOVD s+0(FP), R(STEP)
	MOVD motions+8(FP), R(MOTIONS)
	MOVD blocks+16(FP), R(BLOCK)
	MOVD n+24(FP), R(COUNT)
#include "relax.h"
	FINISH
	RET

TEXT ·restitutionAsm(SB), 0, $2144-32
	MOVD s+0(FP), R(STEP)
	MOVD motions+8(FP), R(MOTIONS)
	MOVD blocks+16(FP), R(BLOCK)
	MOVD n+24(FP), R(COUNT)
#include "restitution.h"
	FINISH
	RET

TEXT ·storeAsm(SB), 0, $256-40
	MOVD s+0(FP), R(STEP)
	MOVD hits+8(FP), R(P1)
	MOVD blocks+16(FP), R(BLOCK)
	MOVD n+24(FP), R(COUNT)
	MOVD plans+32(FP), R(P4)
#include "store.h"
	FINISH
	RET

TEXT ·nextLoadedAsm(SB), 0, $256-33
	MOVD blocks+0(FP), R(BLOCK)
	MOVD n+8(FP), R(COUNT)
	MOVD least+16(FP), R(P0)
#include "loaded.h"
	MOVD R(P1), index+24(FP)
	MOVB R(P4), loaded+32(FP)
	FINISH
	RET
