// The body of Stale, for blocks of eight pairs, with the opposite answer. The Lookahead arrives in P5.

#define PAIRS P0
#define STATES P1
#define OUT P2

	LOCALS(FRAME)
	SPLAT(Lookahead_Dt, P5, T); STORE(T, locals_tilt, FRAME)
	SPLAT(Lookahead_Slack, P5, T); STORE(T, locals_tilt+32, FRAME)

block:
	AIMRUN(Pair__size, PAIRS)
	GATHER4(Pair_Offset, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, locals_velA, FRAME)
	GATHER4(Pair_RotA, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, locals_rotA, FRAME)
	GATHER4(Pair_RotB, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, locals_rotB, FRAME)
	GATHER4(Pair_ReachA, T, B, UX, UY); STORE(UX, locals_velB, FRAME); STORE(UY, locals_velB+32, FRAME)

	// T = |turn of A|·reachA
	AIM(state__size, STATES, locals_velB, FRAME)
	STORE(T, locals_slip, FRAME)
	GATHER_STORE3(state_Center, locals_movedA, FRAME)
	GATHER4(state_Rot, UX, UY, UZ, N); LOAD4(locals_rotA, FRAME, EX, EY, EZ, FX); TURN
	DOT3(WX, WY, WZ, WX, WY, WZ, WX); SQRT(WX, WX); MUL(WX, T, T)

	// T += |turn of B|·reachB + |centre of B − centre of A − offset|
	AIM(state__size, STATES, locals_velB+32, FRAME)
	GATHER4(state_Rot, UX, UY, UZ, N); LOAD4(locals_rotB, FRAME, EX, EY, EZ, FX); TURN
	DOT3(WX, WY, WZ, WX, WY, WZ, WX); SQRT(WX, WX); MULADD(WX, B, T, T)
	GATHER4(state_Center, UX, UY, UZ, N)
	SUB3M(UX, UY, UZ, locals_movedA, FRAME, UX, UY, UZ)
	SUB3M(UX, UY, UZ, locals_velA, FRAME, UX, UY, UZ)
	DOT3(UX, UY, UZ, UX, UY, UZ, UX); SQRT(UX, UX); ADD(T, UX, T)
	LTM(T, locals_velA+96, FRAME, FY)
	JNONE(FY, done)

	// B = max((|spin of A|·reachA + |spin of B|·reachB + |velocity of B − velocity of A|)·dt − slack, 0)
	GATHER4(state_Vel, WX, WY, WZ, N)
	GATHER4(state_Vel+16, UX, UY, UZ, N); DOT3(UX, UY, UZ, UX, UY, UZ, UX); SQRT(UX, UX); MUL(UX, B, B)
	AIM(state__size, STATES, locals_velB, FRAME)
	GATHER4(state_Vel+16, UX, UY, UZ, N); DOT3(UX, UY, UZ, UX, UY, UZ, UX); SQRT(UX, UX); MULADDM(UX, locals_slip, FRAME, B, B)
	GATHER4(state_Vel, UX, UY, UZ, N); SUB3(WX, WY, WZ, UX, UY, UZ, UX, UY, UZ)
	DOT3(UX, UY, UZ, UX, UY, UZ, UX); SQRT(UX, UX); ADD(B, UX, B)
	MULM(B, locals_tilt, FRAME, B); SUBM(B, locals_tilt+32, FRAME, B); ZERO(UX); MAX(B, UX, B)

	// fresh if T + B < the recycle distance
	ADD(T, B, T); LTM(T, locals_velA+96, FRAME, FY)

done:
	MASKBITS(FY, P5); PSTORE8(P5, 0, OUT)

	POFFSET(8*Pair__size, PAIRS, PAIRS)
	POFFSET(1, OUT, OUT)
	LOOP(COUNT, block)
