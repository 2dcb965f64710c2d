//go:build !purego

#include "textflag.h"

TEXT ·pauseAsm(SB), NOSPLIT, $0-0
	PAUSE
	RET
