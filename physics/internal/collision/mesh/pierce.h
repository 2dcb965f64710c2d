// The body of pierceAsm, for the block in P0 and the ray in P1; pierceGo is its twin.
// It leaves the lanes in P2.

#define FX L0
#define FY L1
#define FZ L2
#define MX L3
#define MY L4
#define MZ L5
#define OVER L6
#define RISE L7
#define MET L8
#define SLACK L9
#define OUT L10
#define DRIFT L11

// over = n·from − offset, rise = n·move
#define FOLLOW(at, over, rise) \
	DOT3M(FX, FY, FZ, at+plane_normal, P0, over); SUBM(over, at+plane_offset, P0, over); \
	DOT3M(MX, MY, MZ, at+plane_normal, P0, rise)

// met &= drift·over − out·rise ≤ slack
#define INSIDE(k) \
	FOLLOW(block_sides+k*plane__size, OUT, DRIFT); \
	MUL(DRIFT, OVER, DRIFT); MULSUB(OUT, RISE, DRIFT, DRIFT); LE(DRIFT, SLACK, DRIFT); AND(MET, DRIFT, MET)

	SPLAT3(ray_from, P1, FX, FY, FZ)
	SPLAT3(ray_move, P1, MX, MY, MZ)
	FOLLOW(block_face, OVER, RISE)

	// met = over + slack ≥ 0 and over + rise·limit ≤ slack
	SPLAT(ray_slack, P1, SLACK)
	ADD(OVER, SLACK, OUT)
	ZERO(MET)
	GE(OUT, MET, MET)
	SPLAT(ray_limit, P1, OUT)
	MULADD(RISE, OUT, OVER, OUT)
	LE(OUT, SLACK, OUT)
	AND(MET, OUT, MET)

	SPLAT(ray_wideSlack, P1, SLACK)
	INSIDE(0)
	INSIDE(1)
	INSIDE(2)
	MASKBITS(MET, P2)
