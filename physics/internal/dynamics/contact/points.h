// The methods of points. The wants are in WANT0 to WANT3, the gains in the frame and the sum in (N, T, B).

#define F_BLOCKRELAXATION 0x3f7ff972

#define WANT0 L0
#define WANT1 L1
#define WANT2 L2
#define WANT3 L3
#define CHANGE L4
#define ZEROS L5

// While eliminating, the wants' registers hold z, and these the couplings that are left.
#define C11 L6
#define C12 L7
#define C13 L8
#define C22 L9
#define C23 L10
#define C33 L11

// STARTPOINTS leaves the points' speeds in the wants' registers.
#define STARTPOINTS AT(0, WANT0); AT(1, WANT1); AT(2, WANT2); AT(3, WANT3); ZERO(ZEROS)
#define EACH_POINT(POINT) POINT(0, WANT0); POINT(1, WANT1); POINT(2, WANT2); POINT(3, WANT3)

// max(want, 0) replaces the accumulated impulse of point p, and the difference is left in CHANGE.
#define ACCUMULATE(p, acc, want) \
	MAX(want, ZEROS, EY); SUBM(EY, (acc)+32*p, BLOCK, CHANGE); STORE(EY, (acc)+32*p, BLOCK); GATHER(p, CHANGE)

// want −= CHANGE·gain·coupling, for point q
#define COUPLE(c, q, want) LOAD(locals_gain+32*q, FRAME, EX); MULM(EX, Block_coupling+32*c, BLOCK, EX); MULSUB(CHANGE, EX, want, want)

// EX sums the impulses before, and EY those wanted.
#define TOTAL(p, acc, want) ADDM(EX, (acc)+32*p, BLOCK, EX); MAX(want, ZEROS, EZ); ADD(EY, EZ, EY)

#define ACTIVE(p, acc, want, d) \
	GT(want, ZEROS, d); LTM(ZEROS, (acc)+32*p, BLOCK, EY); OR(d, EY, d); STORE(d, locals_active+32*p, FRAME); STORE(want, locals_want+32*p, FRAME)

// z and the gain of an active point, or −λ and zero; B is the relaxation.
#define START_ROW(p, acc, z) \
	LOAD(locals_active+32*p, FRAME, N); LOAD(locals_want+32*p, FRAME, z); SUBM(z, (acc)+32*p, BLOCK, z); MUL(z, B, z); \
	SUBM(ZEROS, (acc)+32*p, BLOCK, T); SELECT(N, z, T, z); \
	MULM(B, locals_gain+32*p, FRAME, T); AND(T, N, T); STORE(T, locals_rowGain+32*p, FRAME)

// Row p is divided by its pivot, which leaves its gain in N; B is 1.
#define PIVOT(p, cpp, z) LOAD(locals_rowGain+32*p, FRAME, N); MULADD(cpp, N, B, T); DIV(B, T, T); MUL(z, T, z); MUL(N, T, N)

// T = upq, which is kept at index c; zq −= cpq·zp·gainq
#define PASS_ON(c, q, cpq, zp, zq) \
	MUL(cpq, zp, T); MULSUBM(T, locals_rowGain+32*q, FRAME, zq, zq); MUL(cpq, N, T); STORE(T, locals_upper+32*c, FRAME)
#define FIRST_ROW(c, q, zq) LOAD(Block_coupling+32*c, BLOCK, CHANGE); PASS_ON(c, q, CHANGE, WANT0, zq)
#define LESS(c, d) MULSUBM(T, Block_coupling+32*c, BLOCK, d, d)
#define BACK(c, zq, zp) MULSUBM(zq, locals_upper+32*c, FRAME, zp, zp)

// An active point that would pull is dropped, and EX collects the lanes with one.
#define DROP(p, acc, z) \
	ADDM(z, (acc)+32*p, BLOCK, z); LT(z, ZEROS, EY); LOAD(locals_active+32*p, FRAME, EZ); AND(EY, EZ, EY); OR(EX, EY, EX); \
	ANDNOT(EZ, EY, EZ); STORE(EZ, locals_active+32*p, FRAME)

// The block's impulse, in the lanes that FZ names, goes in the frame in place of the active mask.
#define CHOOSE(p, acc, z) LOAD((acc)+32*p, BLOCK, EY); SELECT(FZ, z, EY, z); STORE(z, locals_active+32*p, FRAME); LOAD(locals_want+32*p, FRAME, z)
#define TAKE(p, acc) LOAD(locals_active+32*p, FRAME, EZ); ACCUMULATE(p, acc, EZ)

// SOLVEPOINTS leaves the registers of E, F and the wants undefined.
#define SOLVEPOINTS(acc) \
	ZERO(EX); ZERO(EY); TOTAL(0, acc, WANT0); TOTAL(1, acc, WANT1); TOTAL(2, acc, WANT2); TOTAL(3, acc, WANT3); \
	SUB(EY, EX, EY); ABS(EY, EY); MULM(EX, Block_greatShare, BLOCK, EX); \
	LOAD(Block_mass, BLOCK, EZ); MULM(EZ, Step_greatSpeed, STEP, EZ); ADD(EZ, EX, EX); GT(EY, EX, FZ); \
	ZERO(N); ZERO(T); ZERO(B); \
	JNONE(FZ, sweep); \
	ACTIVE(0, acc, WANT0, EX); ACTIVE(1, acc, WANT1, EZ); ACTIVE(2, acc, WANT2, FX); ACTIVE(3, acc, WANT3, FY); \
	AND(EX, EZ, EY); OR(EX, EZ, EX); AND(FX, FY, EZ); OR(FX, FY, FX); AND(EX, FX, EX); OR(EX, EY, EX); OR(EX, EZ, EX); AND(FZ, EX, FZ); \
	JNONE(FZ, sweep); \
	STORE(FZ, locals_blow, FRAME); \
eliminate: \
	CONST(F_BLOCKRELAXATION, B); START_ROW(0, acc, WANT0); START_ROW(1, acc, WANT1); START_ROW(2, acc, WANT2); START_ROW(3, acc, WANT3); \
	ZERO(C11); ZERO(C22); ZERO(C33); LOAD3(Block_coupling+96, BLOCK, C12, C13, C23); CONST(F_ONE, B); LOAD(locals_rowGain, FRAME, N); \
	FIRST_ROW(0, 1, WANT1); LESS(0, C11); LESS(1, C12); LESS(2, C13); \
	FIRST_ROW(1, 2, WANT2); LESS(1, C22); LESS(2, C23); \
	FIRST_ROW(2, 3, WANT3); LESS(2, C33); \
	PIVOT(1, C11, WANT1); \
	PASS_ON(3, 2, C12, WANT1, WANT2); MULSUB(T, C12, C22, C22); MULSUB(T, C13, C23, C23); \
	PASS_ON(4, 3, C13, WANT1, WANT3); MULSUB(T, C13, C33, C33); \
	PIVOT(2, C22, WANT2); \
	PASS_ON(5, 3, C23, WANT2, WANT3); MULSUB(T, C23, C33, C33); \
	PIVOT(3, C33, WANT3); \
	BACK(5, WANT3, WANT2); BACK(3, WANT2, WANT1); BACK(4, WANT3, WANT1); BACK(0, WANT1, WANT0); BACK(1, WANT2, WANT0); BACK(2, WANT3, WANT0); \
	ZERO(EX); DROP(0, acc, WANT0); DROP(1, acc, WANT1); DROP(2, acc, WANT2); DROP(3, acc, WANT3); \
	LOAD(locals_blow, FRAME, FZ); AND(EX, FZ, EX); \
	JANY(EX, eliminate); \
	CHOOSE(0, acc, WANT0); CHOOSE(1, acc, WANT1); CHOOSE(2, acc, WANT2); CHOOSE(3, acc, WANT3); \
	ZERO(N); ZERO(T); ZERO(B); \
	TAKE(0, acc); COUPLE(0, 1, WANT1); COUPLE(1, 2, WANT2); COUPLE(2, 3, WANT3); \
	TAKE(1, acc); COUPLE(0, 0, WANT0); COUPLE(3, 2, WANT2); COUPLE(4, 3, WANT3); \
	TAKE(2, acc); COUPLE(1, 0, WANT0); COUPLE(3, 1, WANT1); COUPLE(5, 3, WANT3); \
	TAKE(3, acc); COUPLE(2, 0, WANT0); COUPLE(4, 1, WANT1); COUPLE(5, 2, WANT2); \
sweep: \
	ACCUMULATE(0, acc, WANT0); COUPLE(0, 1, WANT1); COUPLE(1, 2, WANT2); COUPLE(2, 3, WANT3); \
	ACCUMULATE(1, acc, WANT1); COUPLE(3, 2, WANT2); COUPLE(4, 3, WANT3); \
	ACCUMULATE(2, acc, WANT2); COUPLE(5, 3, WANT3); \
	ACCUMULATE(3, acc, WANT3)
