// The body of finish, for blocks of eight. The table of states arrives in P5 and the count in P6.

#define locals_was locals_y
#define locals_now locals_z
#define locals_sleepSpeed locals_lin
#define locals_inBounds locals_ang
#define locals_move locals_inertia
#define locals_turn locals_inertia+96

// (VX, VY, VZ) = the spin in the axes of the rotation V·Principal, which is left in U
#define PRINCIPAL_SPIN \
	GATHER4(State_Principal, WX, WY, WZ, WW); QMUL(VX, VY, VZ, VW, WX, WY, WZ, WW, UX, UY, UZ, UW); \
	LOAD3(locals_spin, FRAME, VX, VY, VZ); UNROTATE(UX, UY, UZ, UW, WX, WY, WZ, WW, VX, VY, VZ)

// (x, y, z) = this step's, plus the state's where WZ says that it rests; and its length
#define ADD_IF_RESTING(off, x) ADDM(x, off, FRAME, x); LOAD(off, FRAME, WW); SELECT(WZ, x, WW, x)
#define SINCE_REST(field, step, x, y, z, w, length) \
	GATHER4(field, x, y, z, w); ADD_IF_RESTING(step, x); ADD_IF_RESTING(step+32, y); ADD_IF_RESTING(step+64, z); \
	DOT3(x, y, z, x, y, z, length); SQRT(length, length)

	LOCALS(FRAME)
	PSTORE(P5, locals_states, FRAME)
	PSTORE32(P6, locals_count, FRAME)
	CONST(F_ONE, ONE)

block:
	// in a large group the states have left the cache since begin
	PLOAD32(locals_count, FRAME, P5); PSET(3, P6); JBELOW(P5, P6, last)
	PLOAD(locals_states, FRAME, P12); AIM(State__size, P12, 64, IDS)
	FETCH(0); FETCH(64); FETCH(128); FETCH(192); FETCH(256)

last:
	AIMRUN(Motion__size, MOTIONS)
	GATHER4(Motion_Vel, UX, UY, UZ, UW); STORE3(UX, UY, UZ, locals_gain, FRAME)
	GATHER4(Motion_Vel+16, UX, UY, UZ, UW); STORE3(UX, UY, UZ, locals_spin, FRAME)
	GATHER4(Motion_Delta, UX, UY, UZ, UW)
	GATHER4(Motion_Delta+16, VX, VY, VZ, VW)
	STORE3(UX, UY, UZ, locals_move, FRAME); STORE3(VX, VY, VZ, locals_turn, FRAME)
	AIMSTATES

	// travel = |Δp| + |Δθ|·reach, in S, with |Δθ|² in T
	GATHER4(State_Rest, WX, WY, WZ, WW)
	DOT3(UX, UY, UZ, UX, UY, UZ, S); SQRT(S, S)
	DOT3(VX, VY, VZ, VX, VY, VZ, T); SQRT(T, VW)
	MULADD(VW, WZ, S, S)
	LT(S, WW, UW)

	// centre += Δp; bounds margin −= travel
	GATHER4(State_Center, WX, WY, WZ, WW)
	ADD3(WX, WY, WZ, UX, UY, UZ, UX, UY, UZ)
	SUB(WW, S, S)
	ZERO(WW); GT(S, WW, WW); AND(UW, WW, UW); STORE(UW, locals_inBounds, FRAME)
	SCATTER4(UX, UY, UZ, S, State_Center)
	GATHER4(State_WasCenter, UX, UY, UZ, WW); STORE(WW, locals_sleepSpeed, FRAME); SCATTER4(WX, WY, WZ, WW, State_WasCenter)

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
	ZERO(T); GT(S, T, S); ANDM(S, locals_inBounds, FRAME, S); STORE(S, locals_inBounds, FRAME)

	GATHER4(State_Moments, WX, WY, WZ, WW)
	GT(WX, T, S); STORE(S, locals_gyroscopic, FRAME)
	LOAD3(locals_spin, FRAME, VX, VY, VZ)
	JNONE(S, spun)

	// endSpin: the spin in the old axes and in the new
	GATHER4(State_InvMoments, UX, UY, UZ, UW); STORE3(UX, UY, UZ, locals_inv, FRAME)
	NEW_EULER
	GATHER4(State_WasRot, VX, VY, VZ, VW); PRINCIPAL_SPIN; STORE3(VX, VY, VZ, locals_was, FRAME)
	GATHER4(State_Rot, VX, VY, VZ, VW); PRINCIPAL_SPIN; STORE3(VX, VY, VZ, locals_now, FRAME)
	STORE4(UX, UY, UZ, UW, locals_axes, FRAME)

	// V = was + (now − was)·least/greatest moment, with the energy of was in UW
	LOAD3(locals_moments, FRAME, WX, WY, WZ); MIN(WX, WY, S); MIN(S, WZ, S); MAX(WX, WY, T); MAX(T, WZ, T); DIV(S, T, S)
	SUB3M(VX, VY, VZ, locals_was, FRAME, UX, UY, UZ); LOAD3(locals_was, FRAME, VX, VY, VZ); ENERGY(VX, VY, VZ, UW)
	ADDSCALED3(UX, UY, UZ, S, VX, VY, VZ)

	// V += 2·slope − Slope, with an energy of at most UW + min(slope's·slopeEnergy, what was taken)
	RATES; SLOPE; ENERGY(WX, WY, WZ, VW)
	GATHER4(State_Inertia+Inertia_Off, UX, UY, UZ, WW); SPLAT(Clock_slopeEnergy, CLOCK, S); MUL(VW, S, VW); MULADD(WW, S, ONE, WW); MIN(WW, S, S)
	GATHER4(State_Slope, UX, UY, UZ, WW); ENERGY(UX, UY, UZ, WW); MUL(WW, S, WW); MIN(VW, WW, VW); ADD(UW, VW, UW)
	ADD3(WX, WY, WZ, WX, WY, WZ, WX, WY, WZ); SUB3(WX, WY, WZ, UX, UY, UZ, WX, WY, WZ); ADD3(VX, VY, VZ, WX, WY, WZ, VX, VY, VZ)
	ENERGY(VX, VY, VZ, S); MIN(S, UW, UW)
	WITH_ENERGY

	// spin += axes·(V − now), where there is a gyroscopic torque
	SUB3M(VX, VY, VZ, locals_now, FRAME, VX, VY, VZ)
	LOAD4(locals_axes, FRAME, UX, UY, UZ, UW); ROTATE(UX, UY, UZ, UW, WX, WY, WZ, WW, VX, VY, VZ)
	LOAD3(locals_spin, FRAME, UX, UY, UZ); ADD3(UX, UY, UZ, VX, VY, VZ, VX, VY, VZ)
	LOAD(locals_gyroscopic, FRAME, S); SELECT3(S, VX, VY, VZ, UX, UY, UZ, VX, VY, VZ)

spun:
	// The squares of speed and spin go in UW and VW. A body that has overflowed needs bounds.
	LOAD3(locals_gain, FRAME, UX, UY, UZ)
	DOT3(UX, UY, UZ, UX, UY, UZ, UW); DOT3(VX, VY, VZ, VX, VY, VZ, VW)
	ADD(UW, VW, WX); SPLAT(Clock_overflowSq, CLOCK, S); LT(WX, S, WX)
	ANDM(WX, locals_inBounds, FRAME, S); ZERO(T); IEQ(S, T, S); MASKBITS(S, PTMP); PSTORE8(PTMP, Report_NeedsBounds, REPORTS)
	SPLAT(Clock_fastSpinSq, CLOCK, S); GT(VW, S, S); ANDM(S, locals_gyroscopic, FRAME, S); MASKBITS(S, PTMP); PSTORE8(PTMP, Report_Spinning, REPORTS)

	// the velocities: capped unless they have overflowed, and zero where they have all but died out
	SPLAT(Clock_maxSpeedSq, CLOCK, S); GT(UW, S, WY); SPLAT(Clock_maxSpinSq, CLOCK, S); GT(VW, S, S); OR(WY, S, WY); AND(WX, WY, WX)
	JNONE(WX, capped)
	MOVE3(UX, UY, UZ, WY, WZ, WW); CAP(Clock_maxSpeedSq, WY, WZ, WW); SELECT3(WX, WY, WZ, WW, UX, UY, UZ, UX, UY, UZ)
	MOVE3(VX, VY, VZ, WY, WZ, WW); CAP(Clock_maxSpinSq, WY, WZ, WW); SELECT3(WX, WY, WZ, WW, VX, VY, VZ, VX, VY, VZ)

capped:
	SPLAT(Clock_flushSq, CLOCK, WW)
	LT(UW, WW, WX); ANDNOT(UX, WX, UX); ANDNOT(UY, WX, UY); ANDNOT(UZ, WX, UZ)
	LT(VW, WW, WX); ANDNOT(VX, WX, VX); ANDNOT(VY, WX, VY); ANDNOT(VZ, WX, VZ)
	SQRT(UW, S); SQRT(VW, T)
	PUT(UX, UY, UZ, UW, State_Vel)
	PUT(VX, VY, VZ, VW, State_Vel+16)

	// rest grows while |v| + |ω|·extent, or (|move| + |turn|·extent)·shakeRate, is under the sleep speed
	GATHER4(State_Rest, WX, WY, WZ, WW)
	MULADD(T, WY, S, S); LTM(S, locals_sleepSpeed, FRAME, S); STORE(S, locals_inBounds, FRAME)
	ZERO(T); GT(WX, T, WZ)
	SINCE_REST(State_RestMove, locals_move, UX, UY, UZ, UW, S); SINCE_REST(State_RestTurn, locals_turn, VX, VY, VZ, VW, T)
	MULADD(T, WY, S, S); SPLAT(Clock_shakeRate, CLOCK, T); MUL(S, T, S); LTM(S, locals_sleepSpeed, FRAME, S)
	LOAD(locals_inBounds, FRAME, T); OR(S, T, S)
	AND(UX, S, UX); AND(UY, S, UY); AND(UZ, S, UZ); SCATTER4(UX, UY, UZ, UW, State_RestMove)
	AND(VX, S, VX); AND(VY, S, VY); AND(VZ, S, VZ); SCATTER4(VX, VY, VZ, VW, State_RestTurn)
	GATHER4(State_Rest, WX, WY, WZ, WW)
	SPLAT(Clock_dt, CLOCK, T); ADD(WX, T, WX)
	SPLAT(Clock_sleepTime, CLOCK, T); MIN(WX, T, WX); AND(WX, S, WX)
	LT(WX, T, T); MASKBITS(T, PTMP); PSTORE8(PTMP, Report_Moving, REPORTS)
	SCATTER4(WX, WY, WZ, WW, State_Rest)

	POFFSET(Report__size, REPORTS, REPORTS)
	NEXTBLOCK(block)
