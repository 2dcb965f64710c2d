//go:build !purego

#include "textflag.h"

// YIELD does nothing on most cores; this barrier stalls one for some ten ns.
TEXT ·pauseAsm(SB), NOSPLIT, $0-0
	ISB $15
	RET
