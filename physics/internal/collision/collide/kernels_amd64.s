//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/lanes_amd64.h"
#include "../../../../internal/lanes/vector.h"
#include "names.h"

TEXT ·placeAsm(SB), 0, $4736-24
	MOVQ pairs+0(FP), PAIRS
	MOVQ supports+8(FP), SUPPORTS
	MOVQ indices+16(FP), INDICES
#include "place.h"
	FINISH
	RET

TEXT ·advanceAsm(SB), 0, $4736-24
	MOVQ pairs+0(FP), PAIRS
	MOVQ supports+8(FP), SUPPORTS
	MOVQ indices+16(FP), INDICES
#include "advance.h"
	FINISH
	RET

TEXT ·overlapAsm(SB), 0, $4736-32
	MOVQ pairs+0(FP), PAIRS
	MOVQ indices+8(FP), INDICES
	MOVQ in+16(FP), IN
	MOVQ out+24(FP), RESULT
#include "overlap.h"
	FINISH
	RET

TEXT ·boxAxesAsm(SB), 0, $4736-16
	MOVQ pairs+0(FP), PAIRS
	MOVQ indices+8(FP), INDICES
#include "box_axes.h"
	FINISH
	RET
