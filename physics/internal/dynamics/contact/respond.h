// The second half of Prepare and of Refresh: followDip, effectiveMasses and warmStart.

	// W = the relative spin; B = the lanes that turn neither too little nor too much
	LOAD3(locals_velB+96, FRAME, WX, WY, WZ); SUB3M(WX, WY, WZ, locals_velA+96, FRAME, WX, WY, WZ)
	DOT3(WX, WY, WZ, WX, WY, WZ, FZ); MULM(FZ, Step_halfSpan, STEP, N); MULM(N, Step_halfSpan, STEP, N)
	CONST(F_LEASTHALFTURNSQ, T); GT(N, T, B); CONST(F_MOSTHALFTURNSQ, T); LT(N, T, T); AND(B, T, B)
	ZERO(N); STORE(N, Block_dipped, BLOCK)
	JNONE(B, dipped)

	// of the smaller part: its radius in FY, the normal into it in U, and its anchor in E
	RADIUS(plan_BodyA, N); RADIUS(plan_BodyB, FY)
	AIMPLAN(Pair__size, Step_pairs, plan_Pair); GATHER4(Pair_ReachA, EX, EY, EZ, FX); LT(EX, EY, T); SELECT(T, N, FY, FY)
	LOAD3(Block_n, BLOCK, UX, UY, UZ); NEG(UX, EX); NEG(UY, EY); NEG(UZ, EZ); SELECT3(T, EX, EY, EZ, UX, UY, UZ, UX, UY, UZ)
	LOAD3(Block_anchorA, BLOCK, EX, EY, EZ)
	LOAD(Block_anchorB, BLOCK, N); SELECT(T, EX, N, EX); LOAD(Block_anchorB+32, BLOCK, N); SELECT(T, EY, N, EY); LOAD(Block_anchorB+64, BLOCK, N); SELECT(T, EZ, N, EZ)

	// dip = min(about·across − (ω² − about²)·min(height + radius, 0), 0)·span/2, with about in N and height in T
	DOT3(WX, WY, WZ, UX, UY, UZ, N); DOT3(EX, EY, EZ, UX, UY, UZ, T); DOT3(WX, WY, WZ, EX, EY, EZ, FX); MULSUB(N, T, FX, FX)
	ZERO(UX); ADD(T, FY, T); MIN(T, UX, T); MULSUB(N, N, FZ, FZ); MUL(N, FX, N); MULSUB(FZ, T, N, N)
	MIN(N, UX, N); MULM(N, Step_halfSpan, STEP, N); AND(N, B, N)

dipped:
	STORE(N, Block_dip, BLOCK)

	AIMAHEAD(Manifold__size, Step_manifolds, plan_Item); FETCH(0); FETCH(64); FETCH(128)

	// the responses of sliding
	LINEAR_RESPONSE(Block_t)
	NORMALS(N, T, B); STORE3(N, T, B, Block_ofSlideT, BLOCK)
	DOT3M(WX, WY, WZ, Block_n, BLOCK, N); STORE(N, Block_twistT, BLOCK)
	DOT3M(UX, UY, UZ, Block_t, BLOCK, N); STORE(N, locals_slip, FRAME)
	DOT3M(UX, UY, UZ, Block_b, BLOCK, N); STORE(N, locals_slip+32, FRAME)
	LINEAR_RESPONSE(Block_b)
	NORMALS(N, T, B); STORE3(N, T, B, Block_ofSlideB, BLOCK)
	DOT3M(WX, WY, WZ, Block_n, BLOCK, N); STORE(N, Block_twistB, BLOCK)
	LOAD(locals_slip, FRAME, N); LOAD(locals_slip+32, FRAME, T); DOT3M(UX, UY, UZ, Block_b, BLOCK, B)
	PLANEMASS(N, T, B, Block_slideMass)

	// those of twisting, and in U that to a normal impulse
	LINEAR_RESPONSE(Block_n)
	NORMALS(N, T, B); MOVE3(N, T, B, UX, UY, UZ)
	DOT3M(WX, WY, WZ, Block_n, BLOCK, N)
	ANGULAR_RESPONSE(Block_n)
	DOT3M(WX, WY, WZ, Block_t, BLOCK, T); DOT3M(WX, WY, WZ, Block_b, BLOCK, B); STORE3(N, T, B, Block_ofTwist, BLOCK)
	DOT3M(WX, WY, WZ, Block_n, BLOCK, N); INVERSE(N, Block_twistMass)

	// those of rolling
	ANGULAR_RESPONSE(Block_t)
	DOT3M(WX, WY, WZ, Block_t, BLOCK, N); DOT3M(WX, WY, WZ, Block_b, BLOCK, T); STORE3(UY, N, T, Block_ofRollT, BLOCK)
	ANGULAR_RESPONSE(Block_b)
	DOT3M(WX, WY, WZ, Block_b, BLOCK, B); STORE3(UZ, T, B, Block_ofRollB, BLOCK)
	PLANEMASS(N, T, B, Block_rollMass)

	AIMAHEAD(Pair__size, Step_pairs, plan_Pair); FETCH(0)

	// those of the points
	RESPOND(0); COUPLING(0, 1); COUPLING(1, 2); COUPLING(2, 3)
	RESPOND(1); COUPLING(3, 2); COUPLING(4, 3)
	RESPOND(2); COUPLING(5, 3)
	RESPOND(3)

	// the warm start
	AIMA; GATHER_STORE_ROW(motion_Vel, locals_velA)
	AIMB; GATHER_STORE_ROW(motion_Vel, locals_velB)
	ZERO(N); LOAD(Block_rollT, BLOCK, T); LOAD(Block_rollB, BLOCK, B)
	WARM(0); WARM(1); WARM(2); WARM(3)
	LOAD3(Block_slideT, BLOCK, EX, EY, EZ)
	APPLYALL

	PLOAD(locals_plan, FRAME, P5); POFFSET(plan__size, P5, P5); PSTORE(P5, locals_plan, FRAME)
	NEXTBLOCK(block)
