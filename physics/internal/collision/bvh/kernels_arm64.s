//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/opcodes_arm64.h"
#include "../../../../internal/lanes/lanes_arm64.h"
#include "../../../../internal/lanes/vector.h"
#include "kernels.h"

TEXT ·boundsAsm(SB), NOSPLIT, $0-16
	MOVD n+0(FP), R(P0)
	MOVD b+8(FP), R(P1)
	BOUNDS(P0, P1)
	FINISH
	RET

TEXT ·costsAsm(SB), NOSPLIT, $0-32
	MOVD n+0(FP), R(P0)
	MOVD box+8(FP), R(P1)
	MOVD pull+16(FP), R(P2)
	MOVD costs+24(FP), R(P3)
	COSTS(P0, P1, P2, P3)
	FINISH
	RET

TEXT ·nearAsm(SB), NOSPLIT, $0-20
	MOVD n+0(FP), R(P0)
	MOVD v+8(FP), R(P1)
	NEAR(P0, P1, P2)
	MOVW R(P2), mask+16(FP)
	FINISH
	RET

TEXT ·crossAsm(SB), NOSPLIT, $0-28
	MOVD n+0(FP), R(P0)
	MOVD p+8(FP), R(P1)
	MOVD enter+16(FP), R(P2)
	CROSSING(P0, P1, P2, P3)
	MOVW R(P3), mask+24(FP)
	FINISH
	RET

TEXT ·descendAsm(SB), NOSPLIT, $0-80
	MOVD nodes+0(FP), R(P0)
	MOVD from+8(FP), R(P1)
	MOVD to+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
	MOVD filter+32(FP), R(P10)
	MOVD inner+40(FP), R(P11)
	MOVD items+48(FP), R(P12)
	MOVD table+56(FP), R(P4)
#include "descend.h"
	MOVD inner+40(FP), R(P0)
	PLOAD(NodePairs_From, P0, P0)
	SUBS R(P0), R(P5)
	LSR $2, R(P5)
	MOVD R(P5), innerCount+64(FP)
	MOVD items+48(FP), R(P0)
	PLOAD(NodePairs_From, P0, P0)
	SUBS R(P0), R(P7)
	LSR $2, R(P7)
	MOVD R(P7), itemCount+72(FP)
	FINISH
	RET
