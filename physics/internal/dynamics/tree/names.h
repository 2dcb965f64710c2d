// Registers and macros of this package's kernels. U and V are spatial vectors.

#define NODES P0
#define BLOCK P1
#define ROWS P2
#define COUNT P3
#define FRAME P4

// Between gathers: the block's rows and their end, this row and an earlier one, and cursors into L and the frame.
#define FIRST P5
#define END P6
#define ROW P7
#define EARLIER P8
#define LOWER P9
#define K P10
#define INNER_LOWER P11
#define INNER_K P12

#define U0 L0
#define U1 L1
#define U2 L2
#define U3 L3
#define U4 L4
#define U5 L5
#define V0 L6
#define V1 L7
#define V2 L8
#define V3 L9
#define V4 L10
#define V5 L11
#define S L12
#define T L13
#define PIVOT L14

#define FIND_ROWS \
	PLOAD32(Block_First, BLOCK, FIRST); PINDEX(Row__size, ROWS, FIRST, FIRST); \
	PLOAD32(Block_Count, BLOCK, END); PINDEX(Row__size, FIRST, END, END); PMOVE(FIRST, ROW)
#define NEXT_ROW(label) POFFSET(Row__size, ROW, ROW); JBELOW(ROW, END, label)

// EACH_EARLIER starts a loop, which NEXT_EARLIER ends, over the rows before ROW and their entries in its row of L.
#define EACH_EARLIER(loop, test) PMOVE(FIRST, EARLIER); POFFSET(Row_lower, ROW, LOWER); JUMP(test); loop:
#define NEXT_EARLIER(loop, test) POFFSET(Row__size, EARLIER, EARLIER); POFFSET(32, LOWER, LOWER); test: JBELOW(EARLIER, ROW, loop)

#define DOT6(a0, a1, a2, a3, a4, a5, off, p, d) \
	DOT3M(a0, a1, a2, off, p, d); MULADDM(a3, (off)+96, p, d, d); MULADDM(a4, (off)+128, p, d, d); MULADDM(a5, (off)+160, p, d, d)
#define DOT_U(off, p, d) DOT6(U0, U1, U2, U3, U4, U5, off, p, d)
#define DOT_V(off, p, d) DOT6(V0, V1, V2, V3, V4, V5, off, p, d)
#define ADD_TO_U(off, p, s) ADDSCALED3M(off, p, s, U0, U1, U2); ADDSCALED3M((off)+96, p, s, U3, U4, U5)
#define ADD_TO_V(off, p, s) ADDSCALED3M(off, p, s, V0, V1, V2); ADDSCALED3M((off)+96, p, s, V3, V4, V5)

// These move a lanes.Row of the nodes on one side, and overwrite S.
#define AIM_NODES(side) AIM(Node__size, NODES, side, BLOCK)
#define GATHER_U(off) GATHER4(off, U0, U1, U2, S); GATHER4((off)+16, U3, U4, U5, S)
#define GATHER_V(off) GATHER4(off, V0, V1, V2, S); GATHER4((off)+16, V3, V4, V5, S)
#define SCATTER_U(off) PUT(U0, U1, U2, S, off); PUT(U3, U4, U5, S, (off)+16)
#define SCATTER_V(off) PUT(V0, V1, V2, S, off); PUT(V3, V4, V5, S, (off)+16)
