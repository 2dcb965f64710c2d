//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/lanes_amd64.h"
#include "../../../../internal/lanes/vector.h"
#include "kernels.h"

TEXT ·boundsAsm(SB), NOSPLIT, $0-16
	MOVQ n+0(FP), P0
	MOVQ b+8(FP), P1
	BOUNDS(P0, P1)
	FINISH
	RET

TEXT ·costsAsm(SB), NOSPLIT, $0-32
	MOVQ n+0(FP), P0
	MOVQ box+8(FP), P1
	MOVQ pull+16(FP), P2
	MOVQ costs+24(FP), P3
	COSTS(P0, P1, P2, P3)
	FINISH
	RET

TEXT ·nearAsm(SB), NOSPLIT, $0-20
	MOVQ n+0(FP), P0
	MOVQ v+8(FP), P1
	NEAR(P0, P1, P2)
	MOVL P2, mask+16(FP)
	FINISH
	RET

TEXT ·crossAsm(SB), NOSPLIT, $0-28
	MOVQ n+0(FP), P0
	MOVQ p+8(FP), P1
	MOVQ enter+16(FP), P2
	CROSSING(P0, P1, P2, P3)
	MOVL P3, mask+24(FP)
	FINISH
	RET

TEXT ·descendAsm(SB), NOSPLIT, $0-80
	MOVQ nodes+0(FP), P0
	MOVQ from+8(FP), P1
	MOVQ to+16(FP), P2
	MOVQ n+24(FP), P3
	MOVQ filter+32(FP), P10
	MOVQ inner+40(FP), P11
	MOVQ items+48(FP), P12
	MOVQ table+56(FP), P4
#include "descend.h"
	MOVQ inner+40(FP), P0
	SUBQ NodePairs_From(P0), P5
	SHRQ $2, P5
	MOVQ P5, innerCount+64(FP)
	MOVQ items+48(FP), P0
	SUBQ NodePairs_From(P0), P7
	SHRQ $2, P7
	MOVQ P7, itemCount+72(FP)
	FINISH
	RET
