// The body of lowCorners, for the block in P0, the filter in P1 and the placed block in P2. It leaves the lanes in P3.

#define NX L0
#define NY L1
#define NZ L2
#define PX L3
#define PY L4
#define PZ L5
#define MX L6
#define MY L7
#define MZ L8
#define HEIGHT L9
#define FIRST L10
#define LAST L11
#define OUT L12
#define DRIFT L13
#define LEAST L14

#define POINT P4
#define MOVES P5
#define FOUND P6
#define LEFT P7
#define FRAME P8

// side = unit((next corner − corner) × n), offset = side·corner
#define SET_SIDE(k, next) \
	LOAD3(placed_corner+96*next, P2, PX, PY, PZ); SUB3M(PX, PY, PZ, placed_corner+96*k, P2, PX, PY, PZ); \
	CROSS(PX, PY, PZ, NX, NY, NZ, MX, MY, MZ); DOT3(MX, MY, MZ, MX, MY, MZ, OUT); ADD(OUT, LAST, OUT); \
	SQRT(OUT, OUT); DIV(FIRST, OUT, OUT); SCALE3(MX, MY, MZ, OUT, MX, MY, MZ); \
	STORE3(MX, MY, MZ, placed_side+k*plane__size+plane_normal, P2); \
	DOT3M(MX, MY, MZ, placed_corner+96*k, P2, OUT); STORE(OUT, placed_side+k*plane__size+plane_offset, P2)

// out = max(side·p − offset + min(drift·first, drift·last), out), with drift = side·m. It overwrites NX.
#define TRY_SIDE(k) \
	DOT3M(MX, MY, MZ, placed_side+k*plane__size+plane_normal, P2, DRIFT); \
	MUL(DRIFT, FIRST, NX); MUL(DRIFT, LAST, DRIFT); MIN(NX, DRIFT, DRIFT); \
	DOT3M(PX, PY, PZ, placed_side+k*plane__size+plane_normal, P2, NX); SUBM(NX, placed_side+k*plane__size+plane_offset, P2, NX); \
	ADD(NX, DRIFT, NX); MAX(NX, OUT, OUT)

	LOCALS(FRAME)
	CONST(F_ONE, FIRST); STORE(FIRST, locals_one, FRAME)
	CONST(F_TINY, LAST); STORE(LAST, locals_tiny, FRAME)
	LOAD3(placed_face+plane_normal, P2, NX, NY, NZ)
	SET_SIDE(0, 1)
	SET_SIDE(1, 2)
	SET_SIDE(2, 0)

	SPLAT(filter_thickness, P1, OUT); ADDM(OUT, placed_face+plane_offset, P2, OUT); STORE(OUT, locals_floor, FRAME)
	LOAD(block_bend, P0, OUT); MINM(OUT, block_bend+32, P0, OUT); MINM(OUT, block_bend+64, P0, OUT)
	ZERO(DRIFT); MIN(OUT, DRIFT, OUT); STORE(OUT, locals_valley, FRAME)

	// A lane that place has culled gets a reach that nothing is within.
	SPLAT(probe_reach, P1, OUT); GEM(OUT, placed_gap, P2, FIRST); STORE(FIRST, locals_kept, FRAME)
	CONST(0x7f7fffff, LEAST); NEG(LEAST, DRIFT); SELECT(FIRST, OUT, DRIFT, OUT); STORE(OUT, locals_reach, FRAME)

	PLOAD(filter_points, P1, POINT)
	PLOAD(filter_points+8, P1, LEFT)
	POFFSET(filter_moves, P1, MOVES)
	POFFSET(filter_corners, P1, FOUND)

point:
	// height = n·p − floor, rate = n·m, low = min(height + rate, height)
	SPLAT3(0, POINT, PX, PY, PZ)
	SPLAT3(0, MOVES, MX, MY, MZ)
	DOT3(NX, NY, NZ, PX, PY, PZ, HEIGHT); SUBM(HEIGHT, locals_floor, FRAME, HEIGHT)
	DOT3(NX, NY, NZ, MX, MY, MZ, LAST)
	ADD(HEIGHT, LAST, OUT); MIN(OUT, HEIGHT, OUT); MIN(OUT, LEAST, LEAST)
	LEM(OUT, locals_reach, FRAME, OUT)
	PSET(0, P3)
	JNONE(OUT, next)
	STORE(OUT, locals_low, FRAME)

	// last = clamp(height / −rate, 0, 1); first = 0 within reach, and otherwise the same
	ZERO(OUT); SUB(OUT, LAST, LAST); MAXM(LAST, locals_tiny, FRAME, LAST); DIV(HEIGHT, LAST, LAST)
	MAX(LAST, OUT, LAST); MINM(LAST, locals_one, FRAME, LAST)
	LEM(HEIGHT, locals_reach, FRAME, FIRST); ANDNOT(LAST, FIRST, FIRST)
	TRY_SIDE(0)
	TRY_SIDE(1)
	TRY_SIDE(2)

	// found if out ≤ slack + min(height + radius, 0)·valley
	SPLAT(filter_thickness, P1, NX); ADD(HEIGHT, NX, HEIGHT); ZERO(NX); MIN(HEIGHT, NX, HEIGHT)
	SPLAT(filter_slack, P1, NX); MULADDM(HEIGHT, locals_valley, FRAME, NX, NX)
	LE(OUT, NX, OUT); ANDM(OUT, locals_low, FRAME, OUT); MASKBITS(OUT, P3)
	LOAD(placed_face+plane_normal, P2, NX)

next:
	PSTORE8(P3, 0, FOUND)
	POFFSET(12, POINT, POINT)
	POFFSET(12, MOVES, MOVES)
	POFFSET(1, FOUND, FOUND)
	LOOP(LEFT, point)

	// gaps = min(max(gap, least), gaps) in the lanes that were kept
	LOAD(placed_gap, P2, OUT); MAX(OUT, LEAST, OUT)
	LOAD(probe_gaps, P1, DRIFT); MIN(OUT, DRIFT, OUT)
	LOAD(locals_kept, FRAME, FIRST); SELECT(FIRST, OUT, DRIFT, OUT); STORE(OUT, probe_gaps, P1)
	LEM(LEAST, locals_reach, FRAME, LEAST); MASKBITS(LEAST, P3)

#undef FRAME
#undef LEFT
