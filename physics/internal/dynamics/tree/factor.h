// The body of factor.

#define GATHER_QUAD(w, n) GATHER4(Node_w+16*n, U0, U1, U2, U3); STORE4(U0, U1, U2, U3, (w)+128*n, FRAME)
#define SCATTER_QUAD(w, n) LOAD4((w)+128*n, FRAME, U0, U1, U2, U3); SCATTER4(U0, U1, U2, U3, Node_w+16*n)
#define EACH_QUAD(OP, w) OP(w, 0); OP(w, 1); OP(w, 2); OP(w, 3); OP(w, 4); OP(w, 5)

// d = U·(the row of W whose entries are at these indices)
#define W_ROW(w, a, b, c, e, f, g, d) \
	MULM(U0, (w)+32*a, FRAME, d); MULADDM(U1, (w)+32*b, FRAME, d, d); MULADDM(U2, (w)+32*c, FRAME, d, d); \
	MULADDM(U3, (w)+32*e, FRAME, d, d); MULADDM(U4, (w)+32*f, FRAME, d, d); MULADDM(U5, (w)+32*g, FRAME, d, d)

// V = W·(one side of the row)
#define RESPOND(w, side) \
	LOAD3(side, ROW, U0, U1, U2); LOAD3((side)+96, ROW, U3, U4, U5); \
	W_ROW(w, 0, 1, 3, 6, 10, 15, V0); W_ROW(w, 1, 2, 4, 7, 11, 16, V1); W_ROW(w, 3, 4, 5, 8, 12, 17, V2); \
	W_ROW(w, 6, 7, 8, 9, 13, 18, V3); W_ROW(w, 10, 11, 12, 13, 14, 19, V4); W_ROW(w, 15, 16, 17, 18, 19, 20, V5)

// the parent's W[n] −= S·h
#define LESS(n, h) LOAD(locals_parent+32*n, FRAME, V0); MULSUB(S, h, V0, V0); STORE(V0, locals_parent+32*n, FRAME)

	LOCALS(FRAME)

block:
	AIM_NODES(Block_Child); EACH_QUAD(GATHER_QUAD, locals_child)
	AIM_NODES(Block_Parent); EACH_QUAD(GATHER_QUAD, locals_parent)
	FIND_ROWS

row:
	// U = Wp·Jp and V = Wc·Jc
	RESPOND(locals_parent, Row_Parent); STORE3(V0, V1, V2, Row_h, ROW); STORE3(V3, V4, V5, Row_h+96, ROW)
	RESPOND(locals_child, Row_Child); LOAD3(Row_h, ROW, U0, U1, U2); LOAD3(Row_h+96, ROW, U3, U4, U5)

	// this row of K
	DOT_U(Row_Parent, ROW, S); DOT_V(Row_Child, ROW, T); ADD(S, T, PIVOT); ADDM(PIVOT, Row_Compliance, ROW, PIVOT)
	POFFSET(locals_k, FRAME, K)
	EACH_EARLIER(entry, entries)
	DOT_U(Row_Parent, EARLIER, S); DOT_V(Row_Child, EARLIER, T); ADD(S, T, S); STORE(S, 0, K); POFFSET(32, K, K)
	NEXT_EARLIER(entry, entries)

	// k[m] −= Σ k[e]·L[m][e]; l = k[m]·mass[m]; pivot −= k[m]·l; U −= h[m]·l
	POFFSET(locals_k, FRAME, K)
	EACH_EARLIER(eliminate, eliminated)
	LOAD(0, K, S); POFFSET(locals_k, FRAME, INNER_K); POFFSET(Row_lower, EARLIER, INNER_LOWER); JUMP(reduced)

reduce:
	LOAD(0, INNER_K, T); MULSUBM(T, 0, INNER_LOWER, S, S); POFFSET(32, INNER_K, INNER_K); POFFSET(32, INNER_LOWER, INNER_LOWER)

reduced:
	JBELOW(INNER_K, K, reduce)
	STORE(S, 0, K); POFFSET(32, K, K)
	MULM(S, Row_mass, EARLIER, T); STORE(T, 0, LOWER); MULSUB(S, T, PIVOT, PIVOT)
	SUBSCALED3M(Row_h, EARLIER, T, U0, U1, U2); SUBSCALED3M(Row_h+96, EARLIER, T, U3, U4, U5)
	NEXT_EARLIER(eliminate, eliminated)

	// mass = 1/max(pivot, compliance), where the row is on
	STORE3(U0, U1, U2, Row_h, ROW); STORE3(U3, U4, U5, Row_h+96, ROW)
	MAXM(PIVOT, Row_Compliance, ROW, PIVOT); CONST(F_ONE, S); DIV(S, PIVOT, PIVOT)
	ZERO(S); LTM(S, Row_Compliance, ROW, S); AND(PIVOT, S, PIVOT); STORE(PIVOT, Row_mass, ROW)
	NEXT_ROW(row)

	PMOVE(FIRST, ROW)

update:
	// Wp −= h·mass·hᵀ
	LOAD3(Row_h, ROW, U0, U1, U2); LOAD3(Row_h+96, ROW, U3, U4, U5); LOAD(Row_mass, ROW, T)
	MUL(U0, T, S); LESS(0, U0)
	MUL(U1, T, S); LESS(1, U0); LESS(2, U1)
	MUL(U2, T, S); LESS(3, U0); LESS(4, U1); LESS(5, U2)
	MUL(U3, T, S); LESS(6, U0); LESS(7, U1); LESS(8, U2); LESS(9, U3)
	MUL(U4, T, S); LESS(10, U0); LESS(11, U1); LESS(12, U2); LESS(13, U3); LESS(14, U4)
	MUL(U5, T, S); LESS(15, U0); LESS(16, U1); LESS(17, U2); LESS(18, U3); LESS(19, U4); LESS(20, U5)
	NEXT_ROW(update)

	AIM_NODES(Block_Parent); EACH_QUAD(SCATTER_QUAD, locals_parent)
	POFFSET(Block__size, BLOCK, BLOCK)
	LOOP(COUNT, block)
