// The first half of Refresh. The plans arrive in P5 and the axes in P6.

#define REFRESH_SIDE(field, inertia, vel) \
	AIMPLAN(state__size, Step_states, field); \
	GATHER_STORE3(state_Inertia, inertia, BLOCK); GATHER_STORE3(state_Inertia+16, (inertia)+96, BLOCK); GATHER_STORE_ROW(state_Vel, vel)

// anchor += change·(was·(anchor OP n·radius)), which leaves was in U and change in W
#define FOLLOW_AXIS(field, row, anchor, OP) \
	RADIUS(field, T); LOAD3(anchor, BLOCK, FX, FY, FZ); OP(Block_n, BLOCK, T, FX, FY, FZ); \
	PLOAD(locals_axes, FRAME, P12); AIM(axis__size, P12, row, BLOCK); GATHER4(axis_Was, UX, UY, UZ, N); GATHER4(axis_Change, WX, WY, WZ, N); \
	DOT3(UX, UY, UZ, FX, FY, FZ, N); LOAD3(anchor, BLOCK, EX, EY, EZ); ADDSCALED3(WX, WY, WZ, N, EX, EY, EZ); STORE3(EX, EY, EZ, anchor, BLOCK)

// was is in (EX, EY) and change in (FX, FY), each along b and t
#define FOLLOW_POINT(p) \
	LOAD(Block_armT+32*p, BLOCK, T); LOAD(Block_armB+32*p, BLOCK, B); MUL(EX, T, N); MULSUB(EY, B, N, N); \
	MULADD(N, FX, T, T); MULSUB(N, FY, B, B); STORE(T, Block_armT+32*p, BLOCK); STORE(B, Block_armB+32*p, BLOCK)

#define REBASE(p) AT(p, EX); LOAD(Block_sep+32*p, BLOCK, EY); SUB(EY, EX, EX); STORE(EX, Block_startSep+32*p, BLOCK)

	LOCALS(FRAME)
	PSTORE(P5, locals_plan, FRAME)
	PSTORE(P5, locals_ahead, FRAME)
	PSTORE(P6, locals_axes, FRAME)

block:
	AIMPLAN(Pair__size, Step_pairs, plan_Pair)
	GATHER4(Pair_ReachA, UX, UY, UZ, N); LT(UX, UY, B)
	FOLLOW_AXIS(plan_BodyA, Block_rowA, Block_anchorA, SUBSCALED3M)
	STORE3(UX, UY, UZ, locals_movedA, FRAME); STORE3(WX, WY, WZ, locals_movedA+96, FRAME)
	FOLLOW_AXIS(plan_BodyB, Block_rowB, Block_anchorB, ADDSCALED3M)
	LOAD3(locals_movedA, FRAME, EX, EY, EZ); SELECT3(B, EX, EY, EZ, UX, UY, UZ, UX, UY, UZ)
	LOAD3(locals_movedA+96, FRAME, EX, EY, EZ); SELECT3(B, EX, EY, EZ, WX, WY, WZ, WX, WY, WZ)
	DOT3M(UX, UY, UZ, Block_b, BLOCK, EX); DOT3M(UX, UY, UZ, Block_t, BLOCK, EY)
	DOT3M(WX, WY, WZ, Block_b, BLOCK, FX); DOT3M(WX, WY, WZ, Block_t, BLOCK, FY)
	FOLLOW_POINT(0); FOLLOW_POINT(1); FOLLOW_POINT(2); FOLLOW_POINT(3)

	AIMA; GATHER_STORE_ROW(motion_Delta, locals_movedA)
	AIMB; GATHER_STORE_ROW(motion_Delta, locals_movedB)
	PROJECT(locals_movedA, locals_movedB)
	REBASE(0); REBASE(1); REBASE(2); REBASE(3)

	REFRESH_SIDE(plan_BodyA, Block_inertiaA, locals_velA)
	REFRESH_SIDE(plan_BodyB, Block_inertiaB, locals_velB)
	DROP_BLOW
	HARDEST_BLOW; STORE(UY, Block_struck, BLOCK); STEP_IMPULSE(UY); STORE(UY, Block_spent, BLOCK)
	NOTE_APPROACH
