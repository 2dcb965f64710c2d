// The body of finish, for blocks of eight. The table of states arrives in P5 and the count in P6.

#define locals_move locals_x
#define locals_turn locals_y
#define locals_inBounds locals_z

	LOCALS(FRAME)
	PSTORE(P5, locals_states, FRAME)
	PSTORE32(P6, locals_count, FRAME)
	CONST(F_ONE, ONE)

block:
	AIMRUN(Motion__size, MOTIONS)
	GATHER4(Motion_Delta, UX, UY, UZ, UW)
	STORE3(UX, UY, UZ, locals_move, FRAME)
	GATHER4(Motion_Delta+16, UX, UY, UZ, UW)
	STORE3(UX, UY, UZ, locals_turn, FRAME)
	GATHER4(Motion_Vel, UX, UY, UZ, UW)
	GATHER4(Motion_Vel+16, VX, VY, VZ, VW)
	AIMSTATES

	// the velocities, or zero where they have all but died out
	DOT3(UX, UY, UZ, UX, UY, UZ, S)
	DOT3(VX, VY, VZ, VX, VY, VZ, T)
	SPLAT(Clock_flushSq, CLOCK, WW)
	LT(S, WW, WX); ANDNOT(UX, WX, UX); ANDNOT(UY, WX, UY); ANDNOT(UZ, WX, UZ)
	LT(T, WW, WX); ANDNOT(VX, WX, VX); ANDNOT(VY, WX, VY); ANDNOT(VZ, WX, VZ)
	PUT(UX, UY, UZ, UW, State_Vel)
	PUT(VX, VY, VZ, VW, State_Vel+16)
	ADD(S, T, UW); SPLAT(Clock_overflowSq, CLOCK, VW); LT(UW, VW, UW)

	// rest grows while |v| + |ω|·extent is under the sleep speed
	GATHER4(State_WasCenter, UX, UY, UZ, VW); STORE(VW, locals_lin, FRAME)
	GATHER4(State_Rest, WX, WY, WZ, WW)
	SQRT(S, S); SQRT(T, T); MULADD(T, WY, S, S)
	LT(S, VW, S)
	SPLAT(Clock_dt, CLOCK, T); ADD(WX, T, WX)
	SPLAT(Clock_sleepTime, CLOCK, T); MIN(WX, T, WX); AND(WX, S, WX)
	LT(WX, T, T); MASKBITS(T, PTMP); PSTORE8(PTMP, Report_Moving, REPORTS)

	// travel = |Δp| + |Δθ|·reach, in S, with |Δθ|² in T
	LOAD3(locals_move, FRAME, UX, UY, UZ)
	LOAD3(locals_turn, FRAME, VX, VY, VZ)
	DOT3(UX, UY, UZ, UX, UY, UZ, S); SQRT(S, S)
	DOT3(VX, VY, VZ, VX, VY, VZ, T); SQRT(T, VW)
	MULADD(VW, WZ, S, S)
	LT(S, WW, VW); AND(UW, VW, UW)
	SCATTER4(WX, WY, WZ, WW, State_Rest)

	// centre += Δp; bounds margin −= travel
	GATHER4(State_Center, WX, WY, WZ, WW)
	ADD3(WX, WY, WZ, UX, UY, UZ, UX, UY, UZ)
	SUB(WW, S, S)
	LOAD(locals_lin, FRAME, WW); SCATTER4(WX, WY, WZ, WW, State_WasCenter)
	ZERO(WW); GT(S, WW, WW); AND(UW, WW, UW); STORE(UW, locals_inBounds, FRAME)
	SCATTER4(UX, UY, UZ, S, State_Center)

	// v = Δθ·(1 + |Δθ|²/48)/4; rotation = unit((2v, 1 − v·v)·rotation)
	SPLAT(Clock_tanSeries, CLOCK, S); MULADD(T, S, ONE, T)
	CONST(0x3e800000, S); MUL(T, S, T)
	SCALE3(VX, VY, VZ, T, VX, VY, VZ)
	DOT3(VX, VY, VZ, VX, VY, VZ, VW); SUB(ONE, VW, VW)
	ADD3(VX, VY, VZ, VX, VY, VZ, VX, VY, VZ)
	GATHER4(State_Rot, WX, WY, WZ, WW)
	QMUL(VX, VY, VZ, VW, WX, WY, WZ, WW, UX, UY, UZ, UW)
	SCATTER4(WX, WY, WZ, WW, State_WasRot)
	DOT4(UX, UY, UZ, UW, UX, UY, UZ, UW, S); SQRT(S, S); DIV(ONE, S, S)
	SCALE3(UX, UY, UZ, S, UX, UY, UZ); MUL(UW, S, UW)
	SCATTER4(UX, UY, UZ, UW, State_Rot)

	// it needs bounds unless it is within its margin, slow and finite
	ZERO(T); GT(S, T, S); ANDM(S, locals_inBounds, FRAME, S); IEQ(S, T, S)
	MASKBITS(S, P5); PSTORE8(P5, Report_NeedsBounds, REPORTS)

	POFFSET(Report__size, REPORTS, REPORTS)
	NEXTBLOCK(block)
