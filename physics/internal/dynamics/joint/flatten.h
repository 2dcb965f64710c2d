// The body of flatten.

	FIRST

flatten:
	LOAD(rows_flattening, BLOCK, SY); ZERO(TX); EQ(SY, TX, SZ); EQ(TX, TX, TY); ANDNOT(TY, SZ, TY); JNONE(TY, round)
	LOAD(rows_maxSwing, BLOCK, UZ); SUBM(UZ, rows_cone+stop_upper, BLOCK, UZ)
	BEND(UZ, TX)

	// skew in SY, squeeze in TX
	LOAD3(rows_cone+stop_dir, BLOCK, WX, WY, WZ)
	MUL(WY, SY, SY); MUL(SY, WY, TX); ONE(TY); ADD(TX, TY, TX); NUMBER(numbers_small, TY); MAX(TX, TY, TX)
	SQRT(TX, TY); LOAD(rows_maxSwing, BLOCK, TZ); DIV(TZ, TY, TY); SUB(TY, UZ, TY)
	LOAD(rows_cone+stop_upper, BLOCK, TZ); SELECT(SZ, TZ, TY, TY); STORE(TY, rows_cone+stop_upper, BLOCK)
	MUL(SY, WX, SY); DIV(SY, TX, SY); MOVE3(WX, WY, WZ, VX, VY, VZ); ADDSCALED3(UX, UY, UZ, SY, VX, VY, VZ)
	SELECT3(SZ, WX, WY, WZ, VX, VY, VZ, VX, VY, VZ); STORE3(VX, VY, VZ, rows_cone+stop_dir, BLOCK)

round:
	NEXT(flatten)
