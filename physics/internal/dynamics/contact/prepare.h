// The first half of Prepare: load. The plans arrive in P5.

	LOCALS(FRAME)
	PSTORE(P5, locals_plan, FRAME)

block:
	PLOAD(locals_plan, FRAME, P5)
	PSET(0, P6); PSET(3, P7); JBELOW(COUNT, P7, last)
	PSET(2*plan__size, P6)

last:
	PADD(P5, P6, P6); PSTORE(P6, locals_ahead, FRAME)
	PREFETCH(512, P6); PREFETCH(576, P6); PREFETCH(640, P6); PREFETCH(704, P6)
	LOAD(plan_RowA, P5, EX); STORE(EX, Block_rowA, BLOCK)
	LOAD(plan_RowB, P5, EX); STORE(EX, Block_rowB, BLOCK)

	AIMPLAN(Manifold__size, Step_manifolds, plan_Item)
	GATHER4(Manifold_Normal, UX, UY, UZ, N); STORE3(UX, UY, UZ, Block_n, BLOCK); STORE(N, Block_friction, BLOCK)

	// t = unit(nx² > ½ ? (ny, −nx, 0) : (0, nz, −ny)); b = n×t
	PERPENDICULAR(UX, UY, UZ, T, B, WX, WY, WZ)
	DOT3(WX, WY, WZ, WX, WY, WZ, T); SQRT(T, T); CONST(F_ONE, B); DIV(B, T, T)
	SCALE3(WX, WY, WZ, T, WX, WY, WZ); STORE3(WX, WY, WZ, Block_t, BLOCK)
	CROSS(UX, UY, UZ, WX, WY, WZ, EX, EY, EZ); STORE3(EX, EY, EZ, Block_b, BLOCK)

	GATHER_STORE3(Manifold_AnchorA, Block_anchorA, BLOCK); STORE(FX, Block_restitution, BLOCK)
	GATHER_STORE3(Manifold_AnchorB, Block_anchorB, BLOCK); STORE(FX, Block_rolling, BLOCK)

	// twistFriction = rolling + lever·friction
	GATHER4(Manifold_Lever, UX, UY, UZ, T)
	MULADD(UX, N, FX, UX); STORE(UX, Block_twistFriction, BLOCK); STORE(UY, Block_chordT, BLOCK); STORE(UZ, Block_chordB, BLOCK)
	ZERO(T); GT(FX, T, T); MASKBITS(T, PTMP); PSTORE32(PTMP, Block_rolls, BLOCK)

	GATHER4(Manifold_ArmT, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, Block_armT, BLOCK)
	GATHER4(Manifold_ArmB, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, Block_armB, BLOCK)
	GATHER4(Manifold_Sep, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, Block_sep, BLOCK)
	GATHER4(Manifold_Forces+Forces_Normal, UX, UY, UZ, N)
	RESCALE(UX, Block_impulse); RESCALE(UY, Block_impulse+32); RESCALE(UZ, Block_impulse+64); RESCALE(N, Block_impulse+96)
	GATHER4(Manifold_Forces+Forces_SlideT, UX, UY, UZ, N)
	RESCALE(UX, Block_slideT); RESCALE(UY, Block_slideB); RESCALE(UZ, Block_twist); RESCALE(N, Block_rollT)
	GATHER4(Manifold_Forces+Forces_RollB, UX, UY, UZ, N)
	RESCALE(UX, Block_rollB)

	AIMPLAN(Pair__size, Step_pairs, plan_Pair)
	GATHER_STORE3(Pair_Offset, locals_offset, FRAME)
	GATHER4(Pair_RotA, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, locals_rotA, FRAME)
	GATHER4(Pair_RotB, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, locals_rotB, FRAME)

	// A has not moved, and B by its centre − A's − the offset
	LOADSIDE(plan_BodyA, Block_massA, Block_inertiaA, locals_velA, locals_rotA, locals_movedA)
	STORE3(UX, UY, UZ, locals_slip, FRAME)
	ZERO(N); STORE3(N, N, N, locals_movedA, FRAME)
	LOADSIDE(plan_BodyB, Block_massB, Block_inertiaB, locals_velB, locals_rotB, locals_movedB)
	SUB3M(UX, UY, UZ, locals_slip, FRAME, UX, UY, UZ)
	SUB3M(UX, UY, UZ, locals_offset, FRAME, UX, UY, UZ)
	STORE3(UX, UY, UZ, locals_movedB, FRAME)

	PROJECT(locals_movedA, locals_movedB)
	SEPARATE(0); SEPARATE(1); SEPARATE(2); SEPARATE(3)
	NOTE_APPROACH

	// ease, in the lanes of B
	LOAD3(Block_n, BLOCK, UX, UY, UZ); DOT3M(UX, UY, UZ, locals_velA, FRAME, N); DOT3M(UX, UY, UZ, locals_velB, FRAME, T)
	NEG(N, B); MAX(B, T, B); GTM(B, Step_leaving, STEP, B); GT(T, N, T); AND(B, T, B)
	JNONE(B, eased)
	EASE(0); EASE(1); EASE(2); EASE(3)

eased:
	// chord = belt + (anchorA − anchorB)·max(min(ωA², ωB², ωA·ωB), 0)·dt/2, with the spins about n
	DOT3M(UX, UY, UZ, locals_velA+96, FRAME, N); DOT3M(UX, UY, UZ, locals_velB+96, FRAME, T)
	MUL(N, T, B); MUL(N, N, N); MUL(T, T, T); MIN(N, T, N); MIN(N, B, N)
	ZERO(T); STORE(T, Block_struck, BLOCK); STORE(T, Block_spent, BLOCK); MAX(N, T, N); MULM(N, Step_halfStep, STEP, N)
	LOAD3(Block_anchorA, BLOCK, UX, UY, UZ); SUB3M(UX, UY, UZ, Block_anchorB, BLOCK, UX, UY, UZ); SCALE3(UX, UY, UZ, N, UX, UY, UZ)
	DOT3M(UX, UY, UZ, Block_t, BLOCK, N); ADDM(N, Block_chordT, BLOCK, N); STORE(N, Block_chordT, BLOCK)
	DOT3M(UX, UY, UZ, Block_b, BLOCK, N); ADDM(N, Block_chordB, BLOCK, N); STORE(N, Block_chordB, BLOCK)
