// The body of cullAsm, for the block in P0 and the probe in P1; cullGo is its twin.
// It leaves the lanes in P2.

#define NX L0
#define NY L1
#define NZ L2
#define HEIGHT L3
#define ASIDE L4
#define MAGNITUDE L5
#define MIDX L6
#define MIDY L7
#define MIDZ L8
#define TX L9
#define TY L10
#define TZ L11
#define ZEROS L12

// height = n·center − offset
#define MEASURE(at) \
	LOAD3(at+plane_normal, P0, NX, NY, NZ); \
	DOT3(NX, NY, NZ, MIDX, MIDY, MIDZ, HEIGHT); SUBM(HEIGHT, at+plane_offset, P0, HEIGHT)

// height −= |n·axis|, for each axis
#define LOWER(axis) \
	SPLAT3(probe_axes+12*axis, P1, TX, TY, TZ); DOT3(NX, NY, NZ, TX, TY, TZ, TX); \
	AND(TX, MAGNITUDE, TX); SUB(HEIGHT, TX, HEIGHT)
#define CLEARANCE LOWER(0); LOWER(1); LOWER(2)

#define SIDE(k) MEASURE(block_sides+k*plane__size); CLEARANCE; MAX(HEIGHT, ASIDE, ASIDE)

	CONST(0x7fffffff, MAGNITUDE)
	SPLAT3(probe_center, P1, MIDX, MIDY, MIDZ)
	ZERO(ZEROS)
	ZERO(ASIDE)
	SIDE(0)
	SIDE(1)
	SIDE(2)

	// gap = √(over² + aside²) − radius
	MEASURE(block_face)
	AND(HEIGHT, MAGNITUDE, HEIGHT)
	CLEARANCE
	MAX(HEIGHT, ZEROS, HEIGHT)
	MUL(HEIGHT, HEIGHT, HEIGHT)
	MULADD(ASIDE, ASIDE, HEIGHT, HEIGHT)
	SQRT(HEIGHT, HEIGHT)
	SPLAT(probe_radius, P1, TX)
	SUB(HEIGHT, TX, HEIGHT)

	// under = offset − n·eye
	SPLAT3(probe_eye, P1, TX, TY, TZ)
	DOT3(NX, NY, NZ, TX, TY, TZ, TX)
	LOAD(block_face+plane_offset, P0, TY)
	SUB(TY, TX, TX)

	// kept = gap ≤ reach and under ≤ behind; elsewhere gaps = min(max(gap, under), gaps)
	SPLAT(probe_reach, P1, TY)
	SPLAT(probe_behind, P1, TZ)
	LE(HEIGHT, TY, TY)
	LE(TX, TZ, TZ)
	AND(TY, TZ, TY)
	MASKBITS(TY, P2)
	MAX(HEIGHT, TX, HEIGHT)
	LOAD(probe_gaps, P1, TX)
	MIN(HEIGHT, TX, HEIGHT)
	SELECT(TY, TX, HEIGHT, TX)
	STORE(TX, probe_gaps, P1)
