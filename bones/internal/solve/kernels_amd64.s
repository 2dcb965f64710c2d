//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../internal/lanes/lanes_amd64.h"
#include "../../../internal/lanes/vector.h"
#include "../tree/similarity.h"
#include "records_amd64.h"
#include "common.h"

TEXT ·rigidAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "rigid.h"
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

TEXT ·gatherShapesAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ refs+8(FP), P1
	MOVQ shapes+16(FP), P2
	MOVQ n+24(FP), P3
#include "gather_shapes.h"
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

TEXT ·integrateSpringAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "integrate_spring.h"
	FINISH
	RET

TEXT ·integrateParticleAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "integrate_particle.h"
	FINISH
	RET

TEXT ·projectLengthAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "project_length.h"
	FINISH
	RET

TEXT ·gatherLimitsAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "gather_limits.h"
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

TEXT ·arcAsm(SB), NOSPLIT, $0-40
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "arc.h"
	MOVQ BLOCK, opposing+32(FP)
	FINISH
	RET

TEXT ·writeBackAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "write_back.h"
	FINISH
	RET

TEXT ·prefetchAsm(SB), NOSPLIT, $0-16
	MOVQ from+0(FP), P0
	MOVQ lines+8(FP), P1
#include "prefetch.h"
	RET

TEXT ·publishAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ links+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "publish.h"
	FINISH
	RET

TEXT ·carryAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ links+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "carry.h"
	FINISH
	RET

TEXT ·collideLinksAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ links+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "collide_links.h"
	FINISH
	RET

TEXT ·applyPushesAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ links+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "apply_pushes.h"
	FINISH
	RET

TEXT ·pullAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ links+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "pull.h"
	FINISH
	RET

TEXT ·beginStretchedAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "stretched_begin.h"
	FINISH
	RET

TEXT ·headStretchedAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "stretched_head.h"
	FINISH
	RET

TEXT ·axesAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "stretched_axes.h"
	FINISH
	RET

TEXT ·placeStretchedAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ blocks+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "stretched_place.h"
	FINISH
	RET

TEXT ·beginLinksAsm(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), P0
	MOVQ links+8(FP), P1
	MOVQ works+16(FP), P2
	MOVQ n+24(FP), P3
#include "begin_links.h"
	FINISH
	RET
