//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/lanes_amd64.h"
#include "../../../../internal/lanes/vector.h"
#include "probe.h"
#include "edges.h"
#include "derive.h"

TEXT ·nearNodesAsm(SB), NOSPLIT, $0-28
	MOVQ n+0(FP), P0
	MOVQ p+8(FP), P1
	MOVQ gaps+16(FP), P2
	NEAR_NODES
	MOVL P3, mask+24(FP)
	FINISH
	RET

TEXT ·placeAsm(SB), NOSPLIT, $0-28
	MOVQ b+0(FP), P0
	MOVQ p+8(FP), P1
	MOVQ out+16(FP), P2
	PLACE
	MOVL P3, mask+24(FP)
	FINISH
	RET

TEXT ·lowCornersAsm(SB), 0, $576-28
	MOVQ b+0(FP), P0
	MOVQ f+8(FP), P1
	MOVQ at+16(FP), P2
#include "corners.h"
	MOVL P3, mask+24(FP)
	FINISH
	RET

TEXT ·nearFacesAsm(SB), 0, $576-24
	MOVQ at+0(FP), P0
	MOVQ f+8(FP), P1
	MOVQ out+16(FP), P2
	BEGIN_FACES

face:
	TRY_FACE
	LOOP(P6, face)
	END_FACES
	FINISH
	RET

TEXT ·nearSegmentAsm(SB), 0, $576-24
	MOVQ at+0(FP), P0
	MOVQ f+8(FP), P1
	MOVQ out+16(FP), P2
	BEGIN_SEGMENT
	TRY_SEGMENT(0, 1)
	TRY_SEGMENT(1, 2)
	TRY_SEGMENT(2, 0)
	FINISH
	RET

TEXT ·crossingsAsm(SB), NOSPLIT, $0-32
	MOVQ wedges+0(FP), P0
	MOVQ a+8(FP), P1
	MOVQ out+16(FP), P2
	MOVQ n+24(FP), P4
	BEGIN_CROSSINGS

wedge:
	TRY_WEDGE
	LOOP(P4, wedge)
	FINISH
	RET

TEXT ·pierceAsm(SB), NOSPLIT, $0-20
	MOVQ b+0(FP), P0
	MOVQ r+8(FP), P1
#include "pierce.h"
	MOVL P3, mask+16(FP)
	FINISH
	RET

TEXT ·triangulateAsm(SB), NOSPLIT, $0-24
	MOVQ of+0(FP), P0
	MOVQ s+8(FP), P1
	MOVQ b+16(FP), P2
	TRIANGULATE
	FINISH
	RET

TEXT ·stretchAsm(SB), NOSPLIT, $0-24
	MOVQ s+0(FP), P0
	MOVQ b+8(FP), P1
	MOVQ out+16(FP), P2
	STRETCH
	FINISH
	RET
