// The body of begin, for blocks of eight. The table of states arrives in P5 and the count in P6.

// inertia += inv·a·aᵀ for one principal axis a, in (VX, VY, VZ) and (WX, WY, WZ)
#define ADDAXIS(axis, inv) \
	LOAD3(axis, ROOM, UX, UY, UZ); \
	MULM(UX, inv, ROOM, S); MULM(UY, inv, ROOM, T); MULM(UZ, inv, ROOM, UW); \
	MULADD(UX, S, VX, VX); MULADD(UY, T, VY, VY); MULADD(UZ, UW, VZ, VZ); \
	MULADD(UX, T, WX, WX); MULADD(UX, UW, WY, WY); MULADD(UY, UW, WZ, WZ)

// eliminate, in the lanes where the axis is locked; UW is zero
#define LESSEN(a, b, m) MULSUB(a, b, m, S); MAX(S, UW, S); SELECT(UX, S, m, m)
#define ELIMINATE(free, kk, ka, kb, aa, bb, ab, label) \
	LTM(UW, free, ROOM, S); GT(kk, UW, UX); ANDNOT(UX, S, UX); JNONE(UX, label); \
	DIV(ka, kk, UY); DIV(kb, kk, UZ); LESSEN(UY, ka, aa); LESSEN(UZ, kb, bb); MULSUB(UY, kb, ab, S); SELECT(UX, S, ab, ab); \
	ANDNOT(kk, UX, kk); ANDNOT(ka, UX, ka); ANDNOT(kb, UX, kb); \
label:

// (x, y, z) = k·(ay·az, az·ax, ax·ay)
#define SLOPE(ax, ay, az, x, y, z) MUL(ay, az, x); MUL(az, ax, y); MUL(ax, ay, z); MUL3M(x, y, z, room_k, ROOM, x, y, z)

// (x, y, z) shortened to the square root of the clock's maxSq
#define CAP(maxSq, x, y, z) \
	DOT3(x, y, z, x, y, z, S); SPLAT(maxSq, CLOCK, T); MAX(S, T, S); DIV(T, S, S); SQRT(S, S); SCALE3(x, y, z, S, x, y, z)

	LOCALS(ROOM)
	PSTORE(P5, room_states, ROOM)
	PSTORE32(P6, room_count, ROOM)
	CONST(F_ONE, ONE)

block:
	// the states of the block after next are cold
	PLOAD32(room_count, ROOM, P5); PSET(3, P6); JBELOW(P5, P6, last)
	PLOAD(room_states, ROOM, P12); AIM(State__size, P12, 64, IDS)
	FETCH(0); FETCH(64); FETCH(128); FETCH(192)

last:
	AIMSTATES

	// the principal axes: the columns of Rot·Principal
	GATHER4(State_Rot, VX, VY, VZ, VW)
	GATHER4(State_Principal, WX, WY, WZ, WW)
	QMUL(VX, VY, VZ, VW, WX, WY, WZ, WW, UX, UY, UZ, UW)
	ADD3(UX, UY, UZ, UX, UY, UZ, VX, VY, VZ)
	MUL3(UX, UY, UZ, VX, VY, VZ, WX, WY, WZ)
	ADD(WY, WZ, S); SUB(ONE, S, S); STORE(S, room_x, ROOM)
	ADD(WX, WZ, S); SUB(ONE, S, S); STORE(S, room_y+32, ROOM)
	ADD(WX, WY, S); SUB(ONE, S, S); STORE(S, room_z+64, ROOM)
	MUL(UX, VY, S); MUL(UW, VZ, T); ADD(S, T, WX); SUB(S, T, WY); STORE(WX, room_x+32, ROOM); STORE(WY, room_y, ROOM)
	MUL(UX, VZ, S); MUL(UW, VY, T); ADD(S, T, WX); SUB(S, T, WY); STORE(WX, room_z, ROOM); STORE(WY, room_x+64, ROOM)
	MUL(UY, VZ, S); MUL(UW, VX, T); ADD(S, T, WX); SUB(S, T, WY); STORE(WX, room_y+64, ROOM); STORE(WY, room_z+32, ROOM)

	// the brace is spent
	GATHER4(State_InvMass, VX, VY, VZ, VW)
	STORE3(VX, VY, VZ, room_gain, ROOM); STORE(VW, room_lin, ROOM)
	ADD(ONE, VW, T); DIV(ONE, T, T)
	PUT(VX, VY, VZ, S, State_InvMass)

	// the world's inverse inertia; room_k holds Turns meanwhile, and room_spin the braced moments
	GATHER4(State_InvMoments, UX, UY, UZ, UW)
	STORE3(UX, UY, UZ, room_inv, ROOM)
	SCALE3(UX, UY, UZ, T, UX, UY, UZ); STORE3(UX, UY, UZ, room_spin, ROOM)
	SPLAT(Clock_h, CLOCK, S); MULADD(S, UW, ONE, UW); DIV(ONE, UW, UW); STORE(UW, room_ang, ROOM)
	GATHER4(State_Turns, UX, UY, UZ, WW)
	STORE3(UX, UY, UZ, room_k, ROOM)
	ZERO(VX); ZERO(VY); ZERO(VZ); ZERO(WX); ZERO(WY); ZERO(WZ)
	ADDAXIS(room_x, room_spin)
	ADDAXIS(room_y, room_spin+32)
	ADDAXIS(room_z, room_spin+64)
	ZERO(UW)
	ELIMINATE(room_k, VX, WX, WY, VY, VZ, WZ, pastX)
	ELIMINATE(room_k+32, VY, WX, WZ, VX, VZ, WY, pastY)
	ELIMINATE(room_k+64, VZ, WY, WZ, VX, VY, WX, pastZ)
	STORE3(VX, VY, VZ, room_inertia, ROOM)
	STORE3(WX, WY, WZ, room_inertia+96, ROOM)
	LOAD(room_lin, ROOM, S); SCATTER4(VX, VY, VZ, S, State_Inertia+Inertia_Diag)
	PUT(WX, WY, WZ, S, State_Inertia+Inertia_Off)

	// gain = (force/mass + gravity·scale)·h, along free axes
	GATHER4(State_Load, UX, UY, UZ, UW)
	LOAD3(room_gain, ROOM, VX, VY, VZ)
	MUL3(UX, UY, UZ, VX, VY, VZ, UX, UY, UZ)
	SPLAT3(Clock_gravity, CLOCK, WX, WY, WZ)
	ADDSCALED3(WX, WY, WZ, WW, UX, UY, UZ)
	SPLAT(Clock_h, CLOCK, S)
	SCALE3(UX, UY, UZ, S, UX, UY, UZ)
	ZERO(T)
	GT(VX, T, VX); GT(VY, T, VY); GT(VZ, T, VZ)
	AND(UX, VX, UX); AND(UY, VY, UY); AND(UZ, VZ, UZ)
	STORE3(UX, UY, UZ, room_gain, ROOM)

	// k = dt·(Iy − Iz, Iz − Ix, Ix − Iy)/I, with the moments in W
	GATHER4(State_Moments, WX, WY, WZ, WW)
	MULADD(S, WW, ONE, WW); DIV(ONE, WW, WW); STORE(WW, room_lin, ROOM)
	SUB3(WY, WZ, WX, WZ, WX, WY, UX, UY, UZ)
	MUL3M(UX, UY, UZ, room_inv, ROOM, UX, UY, UZ)
	SPLAT(Clock_dt, CLOCK, S)
	SCALE3(UX, UY, UZ, S, UX, UY, UZ)
	STORE3(UX, UY, UZ, room_k, ROOM)

	// the spin, and in U the same in principal axes
	GATHER4(State_Vel+16, VX, VY, VZ, VW)
	CAP(Clock_maxSpinSq, VX, VY, VZ)
	STORE3(VX, VY, VZ, room_spin, ROOM)
	DOT3M(VX, VY, VZ, room_x, ROOM, UX)
	DOT3M(VX, VY, VZ, room_y, ROOM, UY)
	DOT3M(VX, VY, VZ, room_z, ROOM, UZ)

	// next = w + slope(w + slope(w)/2)
	SLOPE(UX, UY, UZ, UW, VW, WW)
	CONST(F_HALF, S)
	MULADD(UW, S, UX, UW); MULADD(VW, S, UY, VW); MULADD(WW, S, UZ, WW)
	SLOPE(UW, VW, WW, VX, VY, VZ)
	ADD3(UX, UY, UZ, VX, VY, VZ, VX, VY, VZ)

	// spin += axes·(next·√(energy before/after) − w)
	MUL3(UX, UY, UZ, UX, UY, UZ, UW, VW, WW); DOT3(UW, VW, WW, WX, WY, WZ, S)
	MUL3(VX, VY, VZ, VX, VY, VZ, UW, VW, WW); DOT3(UW, VW, WW, WX, WY, WZ, T)
	DIV(S, T, S); SQRT(S, S)
	CONST(F_MINLENSQ, UW); GT(T, UW, T); SELECT(T, S, ONE, S)
	SCALE3(VX, VY, VZ, S, VX, VY, VZ)
	SUB3(VX, VY, VZ, UX, UY, UZ, VX, VY, VZ)
	LOAD3(room_spin, ROOM, UX, UY, UZ)
	ADDSCALED3M(room_x, ROOM, VX, UX, UY, UZ)
	ADDSCALED3M(room_y, ROOM, VY, UX, UY, UZ)
	ADDSCALED3M(room_z, ROOM, VZ, UX, UY, UZ)

	// W = I⁻¹·torque·h; the free spin is spin·damping + W
	GATHER4(State_Load+16, VX, VY, VZ, VW)
	SYMMETRIC(room_inertia, ROOM, VX, VY, VZ, WX, WY, WZ)
	SPLAT(Clock_h, CLOCK, S)
	SCALE3(WX, WY, WZ, S, WX, WY, WZ)
	LOAD(room_ang, ROOM, S)
	SCALE3(UX, UY, UZ, S, UX, UY, UZ)
	ADD3(UX, UY, UZ, WX, WY, WZ, UX, UY, UZ)

	// the free velocity is v·damping + gain
	GATHER4(State_Vel, VX, VY, VZ, VW)
	CAP(Clock_maxSpeedSq, VX, VY, VZ)
	LOAD(room_lin, ROOM, S)
	SCALE3(VX, VY, VZ, S, VX, VY, VZ)
	ADD3M(VX, VY, VZ, room_gain, ROOM, VX, VY, VZ)

	// the loads are spent
	ZERO(T)
	STORE(T, State_Load, P5); STORE(T, State_Load, P6); STORE(T, State_Load, P7); STORE(T, State_Load, P8)
	STORE(T, State_Load, P9); STORE(T, State_Load, P10); STORE(T, State_Load, P11); STORE(T, State_Load, P12)

	AIMRUN(Drive__size, DRIVES)
	PUT(WX, WY, WZ, S, Drive_Gain+16)
	LOAD3(room_gain, ROOM, WX, WY, WZ)
	PUT(WX, WY, WZ, S, Drive_Gain)
	LOAD(room_lin, ROOM, WX); MOVE(WX, WY); MOVE(WX, WZ)
	PUT(WX, WY, WZ, S, Drive_Damp)
	LOAD(room_ang, ROOM, WX); MOVE(WX, WY); MOVE(WX, WZ)
	PUT(WX, WY, WZ, S, Drive_Damp+16)
	MOVE3(VX, VY, VZ, WX, WY, WZ)
	PUT(WX, WY, WZ, S, Drive_Free)
	MOVE3(UX, UY, UZ, WX, WY, WZ)
	PUT(WX, WY, WZ, S, Drive_Free+16)

	AIMRUN(Motion__size, MOTIONS)
	PUT(VX, VY, VZ, S, Motion_Vel)
	PUT(UX, UY, UZ, S, Motion_Vel+16)
	STORE(T, Motion_Delta, P5); STORE(T, Motion_Delta, P6); STORE(T, Motion_Delta, P7); STORE(T, Motion_Delta, P8)
	STORE(T, Motion_Delta, P9); STORE(T, Motion_Delta, P10); STORE(T, Motion_Delta, P11); STORE(T, Motion_Delta, P12)

	POFFSET(8*Drive__size, DRIVES, DRIVES)
	NEXTBLOCK(block)
