// The body of up.

block:
	AIM_NODES(Block_Child); GATHER_V(Node_Vel)
	AIM_NODES(Block_Parent); GATHER_U(Node_Vel)
	FIND_ROWS

row:
	// y = target − J·v − Σ L[m]·y[m]
	DOT_U(Row_Parent, ROW, S); DOT_V(Row_Child, ROW, T); ADD(S, T, T); LOAD(Row_Target, ROW, S); SUB(S, T, S)
	EACH_EARLIER(forward, forwarded)
	LOAD(Row_Change, EARLIER, T); MULSUBM(T, 0, LOWER, S, S)
	NEXT_EARLIER(forward, forwarded)
	STORE(S, Row_Change, ROW)
	NEXT_ROW(row)

	PMOVE(FIRST, ROW)

move:
	// vp += h·y·mass
	LOAD(Row_Change, ROW, S); MULM(S, Row_mass, ROW, S); ADD_TO_U(Row_h, ROW, S)
	NEXT_ROW(move)

	AIM_NODES(Block_Parent); SCATTER_U(Node_Vel)
	POFFSET(Block__size, BLOCK, BLOCK)
	LOOP(COUNT, block)
