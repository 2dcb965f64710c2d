//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/opcodes_arm64.h"
#include "../../../../internal/lanes/lanes_arm64.h"
#include "../../../../internal/lanes/vector.h"
#include "names.h"

TEXT ·placeAsm(SB), 0, $4736-24
	MOVD pairs+0(FP), R(PAIRS)
	MOVD supports+8(FP), R(SUPPORTS)
	MOVD indices+16(FP), R(INDICES)
#include "place.h"
	FINISH
	RET

TEXT ·advanceAsm(SB), 0, $4736-24
	MOVD pairs+0(FP), R(PAIRS)
	MOVD supports+8(FP), R(SUPPORTS)
	MOVD indices+16(FP), R(INDICES)
#include "advance.h"
	FINISH
	RET

TEXT ·overlapAsm(SB), 0, $4736-32
	MOVD pairs+0(FP), R(PAIRS)
	MOVD indices+8(FP), R(INDICES)
	MOVD in+16(FP), R(IN)
	MOVD out+24(FP), R(RESULT)
#include "overlap.h"
	FINISH
	RET

TEXT ·boxAxesAsm(SB), 0, $4736-16
	MOVD pairs+0(FP), R(PAIRS)
	MOVD indices+8(FP), R(INDICES)
#include "box_axes.h"
	FINISH
	RET
