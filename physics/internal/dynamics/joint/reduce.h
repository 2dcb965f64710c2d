// The body of reduce.

// The frame holds, as a row each, the rates of the free rows and of the base ones
// after a unit impulse along each axis.
#define ROW P6
#define RATES P7
#define ROWS_LEFT P8
#define FREE row_axis
#define BASE row_coupling

// RESPOND leaves the side's spin in V and its pivot's speed in W, for a torque in T.
#define RESPOND(side) \
	SPIN(side, TX, TY, TZ, VX, VY, VZ); SHARES(side, TX); SCALE3(VX, VY, VZ, TX, VX, VY, VZ); \
	CROSSM(VX, VY, VZ, side+side_arm, BLOCK, WX, WY, WZ)
#define TORQUE(side, label) \
	MOVE3(UX, UY, UZ, TX, TY, TZ); UNLESS(call_linear, label); MCROSS(side+side_arm, BLOCK, UX, UY, UZ, TX, TY, TZ)

// COLUMN(n) loads the rates for row n, and then ENTRY gives d = free·axis − base·coupling of a row.
#define COLUMN(n) LOAD3(locals_rates+n*row__size+FREE, FRAME, WX, WY, WZ); LOAD3(locals_rates+n*row__size+BASE, FRAME, TX, TY, TZ)
#define ENTRY(row, d) DOT3M(WX, WY, WZ, row+row_axis, BLOCK, d); DOT3M(TX, TY, TZ, row+row_coupling, BLOCK, SX); SUB(d, SX, d)

// dir = Lᵀ·dir without the locked rows, whose mask is in SY. The ends move by dir·shift, with
// shift in W, and mass = 1/(dir²·invMass), with invMass in U.
#define REDUCE_STOP(s) \
	LOAD3(s+stop_dir, BLOCK, VX, VY, VZ); \
	MULADDM(VY, rows_free+factor_yx, BLOCK, VX, VX); MULADDM(VZ, rows_free+factor_zx, BLOCK, VX, VX); AND(VX, SY, VX); \
	MULADDM(VZ, rows_free+factor_zy, BLOCK, VY, VY); AND(VY, SY, VY); \
	STORE3(VX, VY, VZ, s+stop_dir, BLOCK); \
	DOT3(WX, WY, WZ, VX, VY, VZ, SZ); \
	SPLAT(call_overshoot, ARGS, TZ); ADDM(SZ, s+stop_lower, BLOCK, SX); MIN(SX, TZ, SX); STORE(SX, s+stop_lower, BLOCK); \
	NEG(TZ, TZ); ADDM(SZ, s+stop_upper, BLOCK, SX); MAX(SX, TZ, SX); STORE(SX, s+stop_upper, BLOCK); ONE(UNIT); \
	MUL3(VX, VY, VZ, VX, VY, VZ, VX, VY, VZ); DOT3(VX, VY, VZ, UX, UY, UZ, VX); \
	INVERT(VX, VY); STORE(VY, s+stop_mass, BLOCK)

// drive += dir·invMass·mass·(the rate that the stop allows − dir·drive), with the drive in W and zero in SY.
// ALLOW leaves dir·drive in TX and the rate allowed in TY.
#define ALLOW(s) \
	LOAD3(s+stop_dir, BLOCK, VX, VY, VZ); DOT3(VX, VY, VZ, WX, WY, WZ, TX); SPLAT(call_invH, ARGS, SX); \
	MULM(SX, s+stop_lower, BLOCK, TY); MIN(TY, SY, TY); MAX(TX, TY, TY); \
	MULM(SX, s+stop_upper, BLOCK, TZ); MAX(TZ, SY, TZ); MIN(TY, TZ, TY)
#define CLAMP_MOTOR(s) \
	ALLOW(s); SUB(TY, TX, TY); MULM(TY, s+stop_mass, BLOCK, TY); \
	MUL3(VX, VY, VZ, UX, UY, UZ, VX, VY, VZ); ADDSCALED3(VX, VY, VZ, TY, WX, WY, WZ)

	LOCALS(FRAME)
	FIRST

reduce:
	POFFSET(ROW0, BLOCK, ROW)
	POFFSET(locals_rates, FRAME, RATES)
	PSET(3, ROWS_LEFT)
	ZERO(TX); STORE(TX, locals_trace, FRAME)

row:
	// V = the spins, and W = the pivots' speeds, that an impulse along U gives.
	LOAD3(row_axis, ROW, UX, UY, UZ)
	TORQUE(SIDE_A, torqueA)

torqueA:
	RESPOND(SIDE_A)
	MOVE3(VX, VY, VZ, SX, SY, SZ); STORE3(WX, WY, WZ, BASE, RATES)
	TORQUE(SIDE_B, torqueB)

torqueB:
	RESPOND(SIDE_B)
	ADD3(VX, VY, VZ, SX, SY, SZ, VX, VY, VZ); ADD3M(WX, WY, WZ, BASE, RATES, WX, WY, WZ)
	UNLESS(call_linear, responded)
	SUM_SIDES(side_mass, SX, TX, TY, TZ)
	MUL3(TX, TY, TZ, UX, UY, UZ, TX, TY, TZ); ADD3(WX, WY, WZ, TX, TY, TZ, TX, TY, TZ)
	MOVE3(VX, VY, VZ, WX, WY, WZ); MOVE3(TX, TY, TZ, VX, VY, VZ)

responded:
	// V is now the free rates and W the base ones.
	STORE3(VX, VY, VZ, FREE, RATES); STORE3(WX, WY, WZ, BASE, RATES)
	DOT3(VX, VY, VZ, UX, UY, UZ, TX); ADDM(TX, locals_trace, FRAME, TX); STORE(TX, locals_trace, FRAME)
	SOLVE(pivots_factor, WX, WY, WZ); STORE3(WX, WY, WZ, row_coupling, ROW)
	POFFSET(row__size, ROW, ROW); POFFSET(row__size, RATES, RATES)
	LOOP(ROWS_LEFT, row)

	COLUMN(0); ENTRY(ROW0, UX)
	COLUMN(1); ENTRY(ROW0, VX); ENTRY(ROW1, UY)
	COLUMN(2); ENTRY(ROW0, VY); ENTRY(ROW1, VZ); ENTRY(ROW2, UZ)
	LOAD(locals_trace, FRAME, FLOOR); NOISE(FLOOR); MOVE(FLOOR, CUT)
	FACTOR(rows_free)
	STORE3(UX, UY, UZ, rows_invMass, BLOCK)

	// W = coupling·gap, err = L⁻¹·(err − W), shift = L⁻¹·(W − the locks' errors)
	LOAD(rows_ball, BLOCK, SY)
	LOAD3(pivots_gap, BLOCK, VX, VY, VZ)
	DOT3M(VX, VY, VZ, ROW0+row_coupling, BLOCK, WX)
	DOT3M(VX, VY, VZ, ROW1+row_coupling, BLOCK, WY)
	DOT3M(VX, VY, VZ, ROW2+row_coupling, BLOCK, WZ)
	LOAD3(rows_err, BLOCK, VX, VY, VZ); ANDNOT(VX, SY, SX); ANDNOT(VY, SY, SZ)
	SUB3(VX, VY, VZ, WX, WY, WZ, VX, VY, VZ); FORWARD(rows_free, VX, VY, VZ); STORE3(VX, VY, VZ, rows_err, BLOCK)
	SUB(WX, SX, WX); SUB(WY, SZ, WY); FORWARD(rows_free, WX, WY, WZ)

	REDUCE_STOP(rows_limit)
	REDUCE_STOP(rows_cone)
	LOAD3(rows_speed, BLOCK, WX, WY, WZ); FORWARD(rows_free, WX, WY, WZ); ZERO(SY)
	CLAMP_MOTOR(rows_limit)
	CLAMP_MOTOR(rows_cone)
	ALLOW(rows_limit); SUB(TX, TY, TZ); ABS(TZ, TZ); NUMBER(numbers_creep, SX); GT(TZ, SX, TZ)
	DIV(TY, TX, TY); ONE(SX); SELECT(TZ, TY, SX, TY); SCALE3(WX, WY, WZ, TY, WX, WY, WZ)
	STORE3(WX, WY, WZ, rows_drive, BLOCK)
	LOAD3(rows_ang, BLOCK, VX, VY, VZ)
	ADD3M(VX, VY, VZ, rows_angSum, BLOCK, VX, VY, VZ); STORE3(VX, VY, VZ, rows_angSum, BLOCK)
	NEXT(reduce)
