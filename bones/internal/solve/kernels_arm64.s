//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../internal/lanes/opcodes_arm64.h"
#include "../../../internal/lanes/lanes_arm64.h"
#include "../../../internal/lanes/vector.h"
#include "../tree/similarity.h"
#include "records_arm64.h"
#include "common.h"

TEXT ·rigidAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "rigid.h"
	FINISH
	RET

TEXT ·placeAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "place.h"
	FINISH
	RET

TEXT ·gatherShapesAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD refs+8(FP), R(P1)
	MOVD shapes+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "gather_shapes.h"
	FINISH
	RET

TEXT ·beginAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "begin.h"
	FINISH
	RET

TEXT ·integrateSpringAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "integrate_spring.h"
	FINISH
	RET

TEXT ·integrateParticleAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "integrate_particle.h"
	FINISH
	RET

TEXT ·projectLengthAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "project_length.h"
	FINISH
	RET

TEXT ·gatherLimitsAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "gather_limits.h"
	FINISH
	RET

TEXT ·collideAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "collide.h"
	FINISH
	RET

TEXT ·arcAsm(SB), NOSPLIT, $0-40
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "arc.h"
	MOVD R(BLOCK), opposing+32(FP)
	FINISH
	RET

TEXT ·writeBackAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "write_back.h"
	FINISH
	RET

TEXT ·prefetchAsm(SB), NOSPLIT, $0-16
	MOVD from+0(FP), R(P0)
	MOVD lines+8(FP), R(P1)
#include "prefetch.h"
	RET

TEXT ·publishAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD links+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "publish.h"
	FINISH
	RET

TEXT ·carryAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD links+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "carry.h"
	FINISH
	RET

TEXT ·collideLinksAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD links+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "collide_links.h"
	FINISH
	RET

TEXT ·applyPushesAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD links+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "apply_pushes.h"
	FINISH
	RET

TEXT ·pullAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD links+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "pull.h"
	FINISH
	RET

TEXT ·beginStretchedAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "stretched_begin.h"
	FINISH
	RET

TEXT ·headStretchedAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "stretched_head.h"
	FINISH
	RET

TEXT ·axesAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "stretched_axes.h"
	FINISH
	RET

TEXT ·placeStretchedAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD blocks+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "stretched_place.h"
	FINISH
	RET

TEXT ·beginLinksAsm(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R(P0)
	MOVD links+8(FP), R(P1)
	MOVD works+16(FP), R(P2)
	MOVD n+24(FP), R(P3)
#include "begin_links.h"
	FINISH
	RET
