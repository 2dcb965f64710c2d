//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/opcodes_arm64.h"
#include "../../../../internal/lanes/lanes_arm64.h"
#include "../../../../internal/lanes/vector.h"
#include "probe.h"
#include "edges.h"
#include "derive.h"

TEXT ·nearNodesAsm(SB), NOSPLIT, $0-28
	MOVD n+0(FP), R(P0)
	MOVD p+8(FP), R(P1)
	MOVD gaps+16(FP), R(P2)
	NEAR_NODES
	MOVW R(P3), mask+24(FP)
	FINISH
	RET

TEXT ·placeAsm(SB), NOSPLIT, $0-28
	MOVD b+0(FP), R(P0)
	MOVD p+8(FP), R(P1)
	MOVD out+16(FP), R(P2)
	PLACE
	MOVW R(P3), mask+24(FP)
	FINISH
	RET

TEXT ·lowCornersAsm(SB), 0, $576-28
	MOVD b+0(FP), R(P0)
	MOVD f+8(FP), R(P1)
	MOVD at+16(FP), R(P2)
#include "corners.h"
	MOVW R(P3), mask+24(FP)
	FINISH
	RET

TEXT ·nearFacesAsm(SB), 0, $576-24
	MOVD at+0(FP), R(P0)
	MOVD f+8(FP), R(P1)
	MOVD out+16(FP), R(P2)
	BEGIN_FACES

face:
	TRY_FACE
	LOOP(P6, face)
	END_FACES
	FINISH
	RET

TEXT ·nearSegmentAsm(SB), 0, $576-24
	MOVD at+0(FP), R(P0)
	MOVD f+8(FP), R(P1)
	MOVD out+16(FP), R(P2)
	BEGIN_SEGMENT
	TRY_SEGMENT(0, 1)
	TRY_SEGMENT(1, 2)
	TRY_SEGMENT(2, 0)
	FINISH
	RET

TEXT ·crossingsAsm(SB), NOSPLIT, $0-32
	MOVD wedges+0(FP), R(P0)
	MOVD a+8(FP), R(P1)
	MOVD out+16(FP), R(P2)
	MOVD n+24(FP), R(P4)
	BEGIN_CROSSINGS

wedge:
	TRY_WEDGE
	LOOP(P4, wedge)
	FINISH
	RET

TEXT ·pierceAsm(SB), NOSPLIT, $0-20
	MOVD b+0(FP), R(P0)
	MOVD r+8(FP), R(P1)
#include "pierce.h"
	MOVW R(P3), mask+16(FP)
	FINISH
	RET

TEXT ·triangulateAsm(SB), NOSPLIT, $0-24
	MOVD of+0(FP), R(P0)
	MOVD s+8(FP), R(P1)
	MOVD b+16(FP), R(P2)
	TRIANGULATE
	FINISH
	RET

TEXT ·stretchAsm(SB), NOSPLIT, $0-24
	MOVD s+0(FP), R(P0)
	MOVD b+8(FP), R(P1)
	MOVD out+16(FP), R(P2)
	STRETCH
	FINISH
	RET
