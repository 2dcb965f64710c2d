//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../internal/lanes/lanes_amd64.h"
#include "../internal/lanes/vector.h"
#include "call.h"
#include "vector.h"
#include "quat.h"
#include "transform.h"
#include "affine.h"
#include "contact.h"
#include "convert.h"

TEXT ·addScaledAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_ADD_SCALED
	RET

TEXT ·dotAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_DOT
	RET

TEXT ·crossAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_CROSS
	RET

TEXT ·lenAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_LEN
	RET

TEXT ·normalizeAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_NORMALIZE
	RET

TEXT ·mulQuatsAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_MUL_QUATS
	RET

TEXT ·rotateAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_ROTATE
	RET

TEXT ·normalizeQuatsAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_NORMALIZE_QUATS
	RET

TEXT ·nlerpAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_NLERP
	RET

TEXT ·arcAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_ARC
	RET

TEXT ·integrateAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_INTEGRATE
	RET

TEXT ·mulTransformsAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_MUL_TRANSFORMS
	RET

TEXT ·invertTransformsAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_INVERT_TRANSFORMS
	RET

TEXT ·applyTransformsAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_APPLY_TRANSFORMS
	RET

TEXT ·applyTransformAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_APPLY_TRANSFORM
	RET

TEXT ·buildAffinesAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_BUILD_AFFINES
	RET

TEXT ·mulAffinesAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_MUL_AFFINES
	RET

TEXT ·invertAffinesAsm(SB), 0, $160-8
	MOVQ c+0(FP), ARGS
	KERNEL_INVERT_AFFINES
	RET

TEXT ·applyAffinesAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_APPLY_AFFINES
	RET

TEXT ·applyAffineAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_APPLY_AFFINE
	RET

TEXT ·overlapsAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_OVERLAPS
	RET

TEXT ·collideSpheresAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_COLLIDE_SPHERES
	RET

TEXT ·collideSphereCapsulesAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_COLLIDE_SPHERE_CAPSULES
	RET

TEXT ·collideCapsulesAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_COLLIDE_CAPSULES
	RET

TEXT ·splitVec3sAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_SPLIT_VEC3S
	RET

TEXT ·joinVec3sAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_JOIN_VEC3S
	RET

TEXT ·splitQuatsAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_SPLIT_QUATS
	RET

TEXT ·joinQuatsAsm(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), ARGS
	KERNEL_JOIN_QUATS
	RET
