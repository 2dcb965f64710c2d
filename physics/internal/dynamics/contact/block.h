// Registers, frame and macros of this package's kernels. Each macro is the method of Block
// of the same name.

#define STEP P0
#define MOTIONS P1
#define BLOCK P2
#define COUNT P3
#define FRAME P4

// A linear and an angular vector, two for working, and the three coordinates that move points.
#define UX L0
#define UY L1
#define UZ L2
#define WX L3
#define WY L4
#define WZ L5
#define EX L6
#define EY L7
#define EZ L8
#define FX L9
#define FY L10
#define FZ L11
#define N L12
#define T L13
#define B L14

// GATHER_STORE3 gathers a vector and stores it; GATHER_STORE_ROW does so with a row.
#define GATHER_STORE3(from, off, p) GATHER4(from, EX, EY, EZ, FX); STORE3(EX, EY, EZ, off, p)
#define GATHER_STORE_ROW(from, off) GATHER_STORE3(from, off, FRAME); GATHER_STORE3((from)+16, (off)+96, FRAME)

#define AIMA AIM(motion__size, MOTIONS, Block_rowA, BLOCK)
#define AIMB AIM(motion__size, MOTIONS, Block_rowB, BLOCK)

// TURN is W = turn(E and FX, U and N).
#define TURN \
	CROSS(EX, EY, EZ, UX, UY, UZ, WX, WY, WZ); ADDSCALED3(UX, UY, UZ, FX, WX, WY, WZ); \
	SUBSCALED3(EX, EY, EZ, N, WX, WY, WZ); ADD3(WX, WY, WZ, WX, WY, WZ, WX, WY, WZ)

// U and W = the motion of row b against row a at the anchors; (N, T, B) = (U·n, W·t, W·b)
#define PROJECT(a, b) \
	LOAD3((b)+96, FRAME, WX, WY, WZ); CROSSM(WX, WY, WZ, Block_anchorB, BLOCK, UX, UY, UZ); ADD3M(UX, UY, UZ, b, FRAME, UX, UY, UZ); \
	LOAD3((a)+96, FRAME, EX, EY, EZ); CROSSM(EX, EY, EZ, Block_anchorA, BLOCK, FX, FY, FZ); ADD3M(FX, FY, FZ, a, FRAME, FX, FY, FZ); \
	SUB3(UX, UY, UZ, FX, FY, FZ, UX, UY, UZ); SUB3(WX, WY, WZ, EX, EY, EZ, WX, WY, WZ); \
	NORMALS(N, T, B)
#define NORMALS(n, t, b) \
	DOT3M(UX, UY, UZ, Block_n, BLOCK, n); DOT3M(WX, WY, WZ, Block_t, BLOCK, t); DOT3M(WX, WY, WZ, Block_b, BLOCK, b)

// d = N + T·armT + B·armB
#define AT(p, d) MULADDM(T, Block_armT+32*p, BLOCK, N, d); MULADDM(B, Block_armB+32*p, BLOCK, d, d)

// (N, T, B) += impulse·(1, armT, armB)
#define GATHER(p, impulse) \
	ADD(N, impulse, N); MULADDM(impulse, Block_armT+32*p, BLOCK, T, T); MULADDM(impulse, Block_armB+32*p, BLOCK, B, B)

// One body's velocity, from the frame, OP the impulses U and W; it goes to the rows aimed at.
#define APPLYSIDE(OP, vel, mass, inertia, anchor) \
	MUL3M(UX, UY, UZ, mass, BLOCK, FX, FY, FZ); LOAD3(vel, FRAME, EX, EY, EZ); OP(EX, EY, EZ, FX, FY, FZ, EX, EY, EZ); \
	PUT(EX, EY, EZ, N, motion_Vel); \
	MCROSS(anchor, BLOCK, UX, UY, UZ, EX, EY, EZ); ADD3(EX, EY, EZ, WX, WY, WZ, EX, EY, EZ); \
	SYMMETRIC(inertia, BLOCK, EX, EY, EZ, FX, FY, FZ); \
	LOAD3((vel)+96, FRAME, EX, EY, EZ); OP(EX, EY, EZ, FX, FY, FZ, EX, EY, EZ); \
	PUT(EX, EY, EZ, N, motion_Vel+16)

// APPLY expects the lanes aimed at B's motions.
#define APPLY \
	APPLYSIDE(ADD3, locals_velB, Block_massB, Block_inertiaB, Block_anchorB); AIMA; \
	APPLYSIDE(SUB3, locals_velA, Block_massA, Block_inertiaA, Block_anchorA)

// U = n·N; W = t·T + b·B
#define NORMALIMPULSE \
	SCALE3M(Block_n, BLOCK, N, UX, UY, UZ); SCALE3M(Block_t, BLOCK, T, WX, WY, WZ); ADDSCALED3M(Block_b, BLOCK, B, WX, WY, WZ)
#define APPLYNORMAL NORMALIMPULSE; APPLY

// APPLYALL takes the impulses along t, along b and about n from E.
#define APPLYALL \
	NORMALIMPULSE; ADDSCALED3M(Block_t, BLOCK, EX, UX, UY, UZ); ADDSCALED3M(Block_b, BLOCK, EY, UX, UY, UZ); \
	ADDSCALED3M(Block_n, BLOCK, EZ, WX, WY, WZ); APPLY

// A block's solve is one long chain of dependent instructions. So the solving kernels take a few blocks through it in
// stages, each block with locals of its own, and the CPU overlaps their chains. STAGE ends one stage and starts the next.
#define FIRST_STAGE LOCALS(FRAME); PSTORE(BLOCK, locals_first, FRAME); PSTORE(COUNT, locals_count, FRAME)
#define LAST_STAGE(label) POFFSET(locals__size, FRAME, FRAME); NEXTBLOCK(label)
#define STAGE(label) LAST_STAGE(label); LOCALS(FRAME); PLOAD(locals_first, FRAME, BLOCK); PLOAD(locals_count, FRAME, COUNT)

// A large island's blocks do not fit the cache. FETCH_AHEAD asks for sixteen cache lines of a block of the next call.
#define FETCH4(off) PREFETCH(off, P5); PREFETCH(off+64, P5); PREFETCH(off+128, P5); PREFETCH(off+192, P5)
#define FETCH_AHEAD(off) POFFSET(const_stageBlocks*Block__size+off, BLOCK, P5); FETCH4(0); FETCH4(256); FETCH4(512); FETCH4(768)

#define NEXTBLOCK(label) POFFSET(Block__size, BLOCK, BLOCK); LOOP(COUNT, label)
