//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "../../../../internal/lanes/lanes_amd64.h"
#include "../../../../internal/lanes/vector.h"
#include "../body/body.h"
#include "common.h"
#include "solve.h"
#include "axes.h"

TEXT ·loadAsm(SB), 0, $1984-8
	MOVQ c+0(FP), ARGS
#include "load.h"
	FINISH
	RET

TEXT ·updateArmsAsm(SB), 0, $0-8
	MOVQ c+0(FP), ARGS
#include "arms.h"
	FINISH
	RET

TEXT ·measureAsm(SB), 0, $0-8
	MOVQ c+0(FP), ARGS
#include "measure.h"
	FINISH
	RET

TEXT ·reduceAsm(SB), 0, $1984-8
	MOVQ c+0(FP), ARGS
#include "reduce.h"
	FINISH
	RET

TEXT ·solvePointsAsm(SB), 0, $1984-8
	MOVQ c+0(FP), ARGS
#include "solve_points.h"
	FINISH
	RET

TEXT ·solveRowsAsm(SB), 0, $1984-8
	MOVQ c+0(FP), ARGS
#include "solve_rows.h"
	FINISH
	RET

TEXT ·flattenAsm(SB), 0, $0-8
	MOVQ c+0(FP), ARGS
#include "flatten.h"
	FINISH
	RET

TEXT ·loadAxesAsm(SB), 0, $0-8
	MOVQ c+0(FP), ARGS
#include "load_axes.h"
	FINISH
	RET

TEXT ·spanAxesAsm(SB), 0, $1984-8
	MOVQ c+0(FP), ARGS
#include "span_axes.h"
	FINISH
	RET

TEXT ·spanTransmissionAsm(SB), 0, $0-8
	MOVQ c+0(FP), ARGS
#include "span_transmission.h"
	FINISH
	RET

TEXT ·trackAsm(SB), 0, $1984-8
	MOVQ c+0(FP), ARGS
#include "track.h"
	FINISH
	RET

TEXT ·reduceAxesAsm(SB), 0, $0-8
	MOVQ c+0(FP), ARGS
#include "reduce_axes.h"
	FINISH
	RET

TEXT ·solveAxesAsm(SB), 0, $1984-8
	MOVQ c+0(FP), ARGS
#include "solve_axes.h"
	FINISH
	RET
