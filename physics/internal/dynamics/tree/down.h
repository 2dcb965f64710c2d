// The body of down.

block:
	AIM_NODES(Block_Parent); GATHER_U(Node_Impulse)
	ZERO(V0); ZERO(V1); ZERO(V2); ZERO(V3); ZERO(V4); ZERO(V5)
	FIND_ROWS

row:
	// δ = (y − h·P)·mass
	DOT_U(Row_h, ROW, T); LOAD(Row_Change, ROW, S); SUB(S, T, S); MULM(S, Row_mass, ROW, S); STORE(S, Row_Change, ROW)
	NEXT_ROW(row)

back:
	// δ[m] −= L[m]·δ, from the last row to the first, and each side gets J·δ
	POFFSET(-Row__size, ROW, ROW); LOAD(Row_Change, ROW, S)
	EACH_EARLIER(backward, backwarded)
	LOAD(Row_Change, EARLIER, T); MULSUBM(S, 0, LOWER, T, T); STORE(T, Row_Change, EARLIER)
	NEXT_EARLIER(backward, backwarded)
	ADD_TO_U(Row_Parent, ROW, S); ADD_TO_V(Row_Child, ROW, S)
	JBELOW(FIRST, ROW, back)

	AIM_NODES(Block_Parent); SCATTER_U(Node_Impulse)
	AIM_NODES(Block_Child); SCATTER_V(Node_Impulse)
	POFFSET(-Block__size, BLOCK, BLOCK)
	LOOP(COUNT, block)
