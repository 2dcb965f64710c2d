// The body of fly, for one block. The table of states arrives in P5.

#define STARTS P2
#define TERMS P3

// The axes are in U and the momentum in V. W is a turn, and these are free for any macro to overwrite.
#define A VW
#define B ONE

#define locals_w locals_inv
#define locals_impulse locals_gain
#define locals_rates locals_k
#define locals_fast locals_x
#define locals_slow locals_y
#define locals_before locals_z
#define locals_principal locals_inertia
#define locals_kept locals_ang
#define locals_want locals_lin
#define locals_slices locals_spin

// W = Rotation(W); the angle is in A, half of it in B, and the square of that in S
#define POWER(i) \
	MUL(T, S, T); SPLAT(flightTerms_sin+4*i, TERMS, B); ADD(B, T, T); \
	MUL(WW, S, WW); SPLAT(flightTerms_cos+4*i, TERMS, B); ADD(B, WW, WW)
#define ROTATION \
	DOT3(WX, WY, WZ, WX, WY, WZ, A); CONST(F_MINLENSQ, S); ADD(A, S, A); SQRT(A, A); CONST(F_HALF, WW); \
	SPLAT(flightTerms_perTurn, TERMS, S); MULADD(A, S, WW, S); SPLAT(flightTerms_mostTurns, TERMS, T); MIN(S, T, S); TOINT(S, S); TOFLOAT(S, S); \
	SPLAT(flightTerms_pi, TERMS, T); MUL(A, WW, B); MULSUB(S, T, B, B); MUL(T, WW, T); MIN(B, T, B); \
	MUL(B, B, S); DIV(B, A, A); SPLAT(flightTerms_sin, TERMS, T); SPLAT(flightTerms_cos, TERMS, WW); \
	POWER(1); POWER(2); POWER(3); POWER(4); POWER(5); \
	MUL(T, A, T); SCALE3(WX, WY, WZ, T, WX, WY, WZ)

// flight.turn(W)
#define TURN \
	ROTATION; QMUL(UX, UY, UZ, UW, WX, WY, WZ, WW, A, B, S, T); MOVE3(A, B, S, UX, UY, UZ); MOVE(T, UW); \
	UNROTATE(WX, WY, WZ, WW, A, B, S, T, VX, VY, VZ)

// flight.keepEnergy, with the spin in (A, B, S)
#define KEEP_ENERGY \
	MUL3M(VX, VY, VZ, locals_rates, FRAME, A, B, S); CROSS(A, B, S, VX, VY, VZ, WX, WY, WZ); \
	DOT3(A, B, S, A, B, S, T); SPLAT(flightTerms_floor, TERMS, A); MUL(T, A, T); DOT3(VX, VY, VZ, VX, VY, VZ, A); MUL(T, A, T); \
	CONST(F_MINLENSQ, A); ADD(T, A, T); DOT3(WX, WY, WZ, WX, WY, WZ, A); ADD(A, T, T); \
	MUL3(VX, VY, VZ, VX, VY, VZ, A, B, S); DOT3M(A, B, S, locals_rates, FRAME, WW); LOAD(locals_want, FRAME, A); SUB(A, WW, A); \
	DIV(A, T, A); CONST(F_HALF, T); MUL(A, T, A); SCALE3(WX, WY, WZ, A, WX, WY, WZ); TURN

	LOCALS(FRAME)
	PSTORE(P5, locals_states, FRAME)
	AIMSTATES

	// kept = (1 + h·damping)^(−substeps/2), and w = the inverse moments times the first moment
	GATHER4(State_Principal, UX, UY, UZ, UW); STORE4(UX, UY, UZ, UW, locals_principal, FRAME)
	GATHER4(State_Moments, VX, VY, VZ, VW); STORE3(VX, VY, VZ, locals_moments, FRAME)
	GATHER4(State_InvMoments, WX, WY, WZ, WW)
	SCALE3(WX, WY, WZ, VX, UX, UY, UZ); STORE3(UX, UY, UZ, locals_w, FRAME)
	CONST(F_ONE, T); SPLAT(Clock_h, CLOCK, S); MULADD(S, WW, T, WW); MOVE(T, S)
	PLOAD32(Clock_substeps, CLOCK, P5)

damp:
	MUL(S, WW, S)
	LOOP(P5, damp)
	SQRT(S, S); DIV(T, S, S); STORE(S, locals_kept, FRAME)
	MUL(WX, S, S); STORE(S, locals_want, FRAME)

	// impulse = torque·dt/2, and momentum = I·spin·kept + impulse in principal axes, both over the first moment
	AIMRUN(Start__size, STARTS)
	SPLAT(Clock_halfDt, CLOCK, S); MUL(WX, S, S)
	GATHER4(Start_load+16, VX, VY, VZ, VW); SCALE3(VX, VY, VZ, S, VX, VY, VZ); STORE3(VX, VY, VZ, locals_impulse, FRAME)
	GATHER4(Start_rot, WX, WY, WZ, WW); QMULM(WX, WY, WZ, WW, locals_principal, FRAME, UX, UY, UZ, UW)
	GATHER4(Start_spin, VX, VY, VZ, VW); CAP(Clock_maxSpinSq, VX, VY, VZ)
	UNROTATE(UX, UY, UZ, UW, A, B, S, T, VX, VY, VZ)
	MUL3M(VX, VY, VZ, locals_moments, FRAME, VX, VY, VZ); LOAD(locals_want, FRAME, S); SCALE3(VX, VY, VZ, S, VX, VY, VZ)
	LOAD3(locals_impulse, FRAME, WX, WY, WZ); UNROTATE(UX, UY, UZ, UW, A, B, S, T, WX, WY, WZ); ADD3(VX, VY, VZ, WX, WY, WZ, VX, VY, VZ)
	STORE4(UX, UY, UZ, UW, locals_axes, FRAME)

	// The least, middle and most of w·dt go in UX, UY and UZ. rates = w·dt − middle, and want = rates·m²
	SPLAT(Clock_dt, CLOCK, S); SCALE3M(locals_w, FRAME, S, WX, WY, WZ)
	MIN(WX, WY, S); MAX(WX, WY, T); MIN(S, WZ, UX); MIN(T, WZ, UY); MAX(S, UY, UY); MAX(T, WZ, UZ)
	SUB3(WX, WY, WZ, UY, UY, UY, WX, WY, WZ); STORE3(WX, WY, WZ, locals_rates, FRAME)
	MUL3(VX, VY, VZ, VX, VY, VZ, A, B, S); DOT3(A, B, S, WX, WY, WZ, T); STORE(T, locals_want, FRAME)

	// slices = 1 + √(rates²·m² + (most − middle)·(middle − least)·|m|²)·perSlice, or 1 if the body is symmetric
	MUL3(WX, WY, WZ, WX, WY, WZ, WX, WY, WZ); DOT3(WX, WY, WZ, A, B, S, T)
	SUB(UZ, UY, UZ); SUB(UY, UX, UW); MUL(UZ, UW, A); DOT3(VX, VY, VZ, VX, VY, VZ, B); MULADD(A, B, T, T); SQRT(T, T)
	SPLAT(flightTerms_perSlice, TERMS, S); MUL(T, S, T); SPLAT(flightTerms_mostSlices, TERMS, S); MIN(T, S, T); TOINT(T, T); TOFLOAT(T, T)
	MIN(UZ, UW, UZ); SPLAT(flightTerms_symmetric, TERMS, S); MUL(UX, S, S); GT(UZ, S, S); AND(T, S, T)
	CONST(F_ONE, S); ADD(S, T, T); STORE(T, locals_slices, FRAME)

	// fast and slow are the positive and negative parts of rates/slices
	DIV(S, T, T); SCALE3M(locals_rates, FRAME, T, WX, WY, WZ); ZERO(T)
	MAX(WX, T, A); MAX(WY, T, B); MAX(WZ, T, S); STORE3(A, B, S, locals_fast, FRAME)
	SUB3(WX, WY, WZ, A, B, S, WX, WY, WZ); STORE3(WX, WY, WZ, locals_slow, FRAME)

	SCALE3(VX, VY, VZ, UY, WX, WY, WZ); LOAD4(locals_axes, FRAME, UX, UY, UZ, UW); TURN
	MUL3M(VX, VY, VZ, locals_slow, FRAME, WX, WY, WZ); CONST(F_HALF, S); SCALE3(WX, WY, WZ, S, WX, WY, WZ); TURN

slice:
	STORE4(UX, UY, UZ, UW, locals_axes, FRAME); STORE3(VX, VY, VZ, locals_before, FRAME)
	MUL3M(VX, VY, VZ, locals_fast, FRAME, WX, WY, WZ); TURN
	CONST(F_HALF, S); MULM(S, locals_slices, FRAME, S); CONST(F_ONE, T); MIN(S, T, S)
	MUL3M(VX, VY, VZ, locals_slow, FRAME, WX, WY, WZ); SCALE3(WX, WY, WZ, S, WX, WY, WZ); TURN

	// The lanes that had no slice left stay as they were.
	LOAD(locals_slices, FRAME, A); ZERO(B); GT(A, B, S)
	LOAD4(locals_axes, FRAME, WX, WY, WZ, WW); SELECT3(S, UX, UY, UZ, WX, WY, WZ, UX, UY, UZ); SELECT(S, UW, WW, UW)
	LOAD3(locals_before, FRAME, WX, WY, WZ); SELECT3(S, VX, VY, VZ, WX, WY, WZ, VX, VY, VZ)
	CONST(F_ONE, T); SUB(A, T, A); STORE(A, locals_slices, FRAME); GT(A, B, S)
	JANY(S, slice)
	KEEP_ENERGY
	KEEP_ENERGY

	// spin = axes·(w∘(momentum + impulse)·kept), and rotation = axes·Principal⁻¹, where there is a gyroscopic torque
	DOT4(UX, UY, UZ, UW, UX, UY, UZ, UW, S); SQRT(S, S); CONST(F_ONE, T); DIV(T, S, S); SCALE3(UX, UY, UZ, S, UX, UY, UZ); MUL(UW, S, UW)
	LOAD3(locals_impulse, FRAME, WX, WY, WZ); UNROTATE(UX, UY, UZ, UW, A, B, S, T, WX, WY, WZ); ADD3(WX, WY, WZ, VX, VY, VZ, VX, VY, VZ)
	MUL3M(VX, VY, VZ, locals_w, FRAME, VX, VY, VZ); LOAD(locals_kept, FRAME, S); SCALE3(VX, VY, VZ, S, VX, VY, VZ)
	ROTATE(UX, UY, UZ, UW, A, B, S, T, VX, VY, VZ); CAP(Clock_maxSpinSq, VX, VY, VZ)
	AIMSTATES
	ZERO(S); LTM(S, locals_moments, FRAME, S)
	GATHER4(State_Vel+16, WX, WY, WZ, WW); SELECT3(S, VX, VY, VZ, WX, WY, WZ, WX, WY, WZ); SCATTER4(WX, WY, WZ, WW, State_Vel+16)
	LOAD4(locals_principal, FRAME, WX, WY, WZ, WW); NEG(WX, WX); NEG(WY, WY); NEG(WZ, WZ)
	QMUL(UX, UY, UZ, UW, WX, WY, WZ, WW, VX, VY, VZ, VW)
	GATHER4(State_Rot, WX, WY, WZ, WW); SELECT3(S, VX, VY, VZ, WX, WY, WZ, WX, WY, WZ); SELECT(S, VW, WW, WW); SCATTER4(WX, WY, WZ, WW, State_Rot)
