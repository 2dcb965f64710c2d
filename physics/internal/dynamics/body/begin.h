// The body of begin, for blocks of eight. The table of states arrives in P5 and the count in P6.

// inertia += inv·a·aᵀ for one principal axis a, in (VX, VY, VZ) and (WX, WY, WZ)
#define ADDAXIS(axis, inv) \
	LOAD3(axis, FRAME, UX, UY, UZ); \
	MULM(UX, inv, FRAME, S); MULM(UY, inv, FRAME, T); MULM(UZ, inv, FRAME, UW); \
	MULADD(UX, S, VX, VX); MULADD(UY, T, VY, VY); MULADD(UZ, UW, VZ, VZ); \
	MULADD(UX, T, WX, WX); MULADD(UX, UW, WY, WY); MULADD(UY, UW, WZ, WZ)

// eliminate, in the lanes where the axis is locked; UW is zero
#define REDUCE_DIAGONAL(a, b, m) MULSUB(a, b, m, S); MAX(S, UW, S); SELECT(UX, S, m, m)
#define ELIMINATE(free, kk, ka, kb, aa, bb, ab, label) \
	LTM(UW, free, FRAME, S); GT(kk, UW, UX); ANDNOT(UX, S, UX); JNONE(UX, label); \
	DIV(ka, kk, UY); DIV(kb, kk, UZ); REDUCE_DIAGONAL(UY, ka, aa); REDUCE_DIAGONAL(UZ, kb, bb); MULSUB(UY, kb, ab, S); SELECT(UX, S, ab, ab); \
	ANDNOT(kk, UX, kk); ANDNOT(ka, UX, ka); ANDNOT(kb, UX, kb); \
label:

	LOCALS(FRAME)
	PSTORE(P5, locals_states, FRAME)
	PSTORE32(P6, locals_count, FRAME)
	CONST(F_ONE, ONE)

block:
	// the states of the block after next are cold
	PLOAD32(locals_count, FRAME, P5); PSET(3, P6); JBELOW(P5, P6, last)
	PLOAD(locals_states, FRAME, P12); AIM(State__size, P12, 64, IDS)
	FETCH(0); FETCH(64); FETCH(128); FETCH(192)

last:
	AIMSTATES

	// the principal axes: the columns of Rot·Principal
	GATHER4(State_Rot, VX, VY, VZ, VW)
	GATHER4(State_Principal, WX, WY, WZ, WW)
	QMUL(VX, VY, VZ, VW, WX, WY, WZ, WW, UX, UY, UZ, UW)
	STORE_AXES(UX, UY, UZ, UW, locals_x, locals_y, locals_z, FRAME, VX, VY, VZ, WX, WY, WZ, S, T)

	// the inertia scale is consumed
	GATHER4(State_InvMass, VX, VY, VZ, VW)
	STORE3(VX, VY, VZ, locals_gain, FRAME); STORE(VW, locals_lin, FRAME)
	ADD(ONE, VW, T); DIV(ONE, T, T)
	PUT(VX, VY, VZ, S, State_InvMass)

	// the world's inverse inertia; locals_k holds Turns meanwhile, and locals_spin the scaled moments
	GATHER4(State_InvMoments, UX, UY, UZ, UW)
	STORE3(UX, UY, UZ, locals_inv, FRAME)
	SCALE3(UX, UY, UZ, T, UX, UY, UZ); STORE3(UX, UY, UZ, locals_spin, FRAME)
	SPLAT(Clock_h, CLOCK, S); MULADD(S, UW, ONE, UW); DIV(ONE, UW, UW); STORE(UW, locals_ang, FRAME)
	GATHER4(State_Turns, UX, UY, UZ, WW)
	STORE3(UX, UY, UZ, locals_k, FRAME)
	ZERO(VX); ZERO(VY); ZERO(VZ); ZERO(WX); ZERO(WY); ZERO(WZ)
	ADDAXIS(locals_x, locals_spin)
	ADDAXIS(locals_y, locals_spin+32)
	ADDAXIS(locals_z, locals_spin+64)
	ZERO(UW)
	ELIMINATE(locals_k, VX, WX, WY, VY, VZ, WZ, pastX)
	ELIMINATE(locals_k+32, VY, WX, WZ, VX, VZ, WY, pastY)
	ELIMINATE(locals_k+64, VZ, WY, WZ, VX, VY, WX, pastZ)
	STORE3(VX, VY, VZ, locals_inertia, FRAME)
	STORE3(WX, WY, WZ, locals_inertia+96, FRAME)
	LOAD(locals_lin, FRAME, S); SCATTER4(VX, VY, VZ, S, State_Inertia+Inertia_Diag)
	GATHER4(State_Inertia+Inertia_Off, VX, VY, VZ, S); SCATTER4(WX, WY, WZ, S, State_Inertia+Inertia_Off) // keeping Joints

	// gain = (force/mass + gravity·scale)·h, along free axes
	GATHER4(State_Load, UX, UY, UZ, UW)
	LOAD3(locals_gain, FRAME, VX, VY, VZ)
	MUL3(UX, UY, UZ, VX, VY, VZ, UX, UY, UZ)
	SPLAT3(Clock_gravity, CLOCK, WX, WY, WZ)
	ADDSCALED3(WX, WY, WZ, WW, UX, UY, UZ)
	SPLAT(Clock_h, CLOCK, S)
	SCALE3(UX, UY, UZ, S, UX, UY, UZ)
	ZERO(T)
	GT(VX, T, VX); GT(VY, T, VY); GT(VZ, T, VZ)
	AND(UX, VX, UX); AND(UY, VY, UY); AND(UZ, VZ, UZ)
	STORE3(UX, UY, UZ, locals_gain, FRAME)

	GATHER4(State_Moments, WX, WY, WZ, WW)
	MULADD(S, WW, ONE, WW); DIV(ONE, WW, WW); STORE(WW, locals_lin, FRAME)
	GATHER4(State_Vel+16, UX, UY, UZ, UW)
	CAP(Clock_maxSpinSq, UX, UY, UZ)
	ZERO(WW); GT(WX, WW, VW); JNONE(VW, spun)

	// V = the midpoint of the spin U, in principal axes
	STORE3(UX, UY, UZ, locals_spin, FRAME); MOVE3(UX, UY, UZ, VX, VY, VZ)
	NEW_EULER
	DOT3M(VX, VY, VZ, locals_x, FRAME, UX); DOT3M(VX, VY, VZ, locals_y, FRAME, UY); DOT3M(VX, VY, VZ, locals_z, FRAME, UZ)
	MOVE3(UX, UY, UZ, VX, VY, VZ)
	RATES; SWEEP
	RATES; SWEEP; SWEEP; SWEEP
	SLOPE; ENERGY(WX, WY, WZ, S); ENERGY(UX, UY, UZ, UW); SUB(UW, S, UW)
	AND(WX, VW, WX); AND(WY, VW, WY); AND(WZ, VW, WZ); PUT(WX, WY, WZ, WW, State_Slope)
	WITH_ENERGY

	// spin += axes·(V − U), where there is a gyroscopic torque
	SUB3(VX, VY, VZ, UX, UY, UZ, VX, VY, VZ)
	LOAD3(locals_spin, FRAME, UX, UY, UZ); MOVE3(UX, UY, UZ, WX, WY, WZ)
	ADDSCALED3M(locals_x, FRAME, VX, WX, WY, WZ)
	ADDSCALED3M(locals_y, FRAME, VY, WX, WY, WZ)
	ADDSCALED3M(locals_z, FRAME, VZ, WX, WY, WZ)
	SELECT3(VW, WX, WY, WZ, UX, UY, UZ, UX, UY, UZ)

spun:
	// W = I⁻¹·torque·h, capped; the free spin is spin·damping + W
	GATHER4(State_Load+16, VX, VY, VZ, VW)
	SYMMETRIC(locals_inertia, FRAME, VX, VY, VZ, WX, WY, WZ)
	SPLAT(Clock_h, CLOCK, S)
	SCALE3(WX, WY, WZ, S, WX, WY, WZ); CAP(Clock_maxSpinSq, WX, WY, WZ)
	LOAD(locals_ang, FRAME, S)
	SCALE3(UX, UY, UZ, S, UX, UY, UZ)
	ADD3(UX, UY, UZ, WX, WY, WZ, UX, UY, UZ)

	// the free velocity is v·damping + gain
	GATHER4(State_Vel, VX, VY, VZ, VW)
	CAP(Clock_maxSpeedSq, VX, VY, VZ)
	LOAD(locals_lin, FRAME, S)
	SCALE3(VX, VY, VZ, S, VX, VY, VZ)
	ADD3M(VX, VY, VZ, locals_gain, FRAME, VX, VY, VZ)

	// the loads are consumed
	ZERO(T)
	STORE(T, State_Load, P5); STORE(T, State_Load, P6); STORE(T, State_Load, P7); STORE(T, State_Load, P8)
	STORE(T, State_Load, P9); STORE(T, State_Load, P10); STORE(T, State_Load, P11); STORE(T, State_Load, P12)

	AIMRUN(Integrator__size, INTEGRATORS)
	PUT(WX, WY, WZ, S, Integrator_Increment+16)
	LOAD3(locals_gain, FRAME, WX, WY, WZ)
	PUT(WX, WY, WZ, S, Integrator_Increment)
	LOAD(locals_lin, FRAME, WX); MOVE(WX, WY); MOVE(WX, WZ)
	PUT(WX, WY, WZ, S, Integrator_Damp)
	LOAD(locals_ang, FRAME, WX); MOVE(WX, WY); MOVE(WX, WZ)
	PUT(WX, WY, WZ, S, Integrator_Damp+16)
	MOVE3(VX, VY, VZ, WX, WY, WZ)
	PUT(WX, WY, WZ, S, Integrator_Free)
	MOVE3(UX, UY, UZ, WX, WY, WZ)
	PUT(WX, WY, WZ, S, Integrator_Free+16)

	AIMRUN(Motion__size, MOTIONS)
	PUT(VX, VY, VZ, S, Motion_Vel)
	PUT(UX, UY, UZ, S, Motion_Vel+16)
	STORE(T, Motion_Delta, P5); STORE(T, Motion_Delta, P6); STORE(T, Motion_Delta, P7); STORE(T, Motion_Delta, P8)
	STORE(T, Motion_Delta, P9); STORE(T, Motion_Delta, P10); STORE(T, Motion_Delta, P11); STORE(T, Motion_Delta, P12)

	POFFSET(8*Integrator__size, INTEGRATORS, INTEGRATORS)
	NEXTBLOCK(block)
