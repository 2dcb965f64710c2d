// The tests of one node. kernels.go has their twins.

// EXTREME stores op over the lanes of one row of a node.
#define EXTREME(op, row, node, off, out) \
	LOAD(row, node, L0); \
	REDUCE(op, L0, L1, L0); \
	STORE1(L0, off, out)

#define BOUNDS(node, out) \
	EXTREME(MIN, Node_Min, node, 0, out); EXTREME(MIN, Node_Min+32, node, 4, out); EXTREME(MIN, Node_Min+64, node, 8, out); \
	EXTREME(MAX, Node_Max, node, 12, out); EXTREME(MAX, Node_Max+32, node, 16, out); EXTREME(MAX, Node_Max+64, node, 20, out)

// gap = max(node.Min − box.Max, box.Min − node.Max) along one axis
#define AXISGAP(axis, node, v, gap) \
	LOAD(Node_Min+32*axis, node, gap); SPLAT(BoxQuery_Box+12+4*axis, v, L3); SUB(gap, L3, gap); \
	SPLAT(BoxQuery_Box+4*axis, v, L3); SUBM(L3, Node_Max+32*axis, node, L3); MAX(gap, L3, gap)

// mask = widest gap ≤ Reach; in the other lanes, Gaps = min(gap, Gaps)
#define NEAR(node, v, mask) \
	AXISGAP(0, node, v, L0); AXISGAP(1, node, v, L1); AXISGAP(2, node, v, L2); \
	MAX(L0, L1, L0); MAX(L0, L2, L0); \
	SPLAT(BoxQuery_Reach, v, L1); LE(L0, L1, L1); MASKBITS(L1, mask); \
	LOAD(BoxQuery_Gaps, v, L2); MIN(L0, L2, L0); SELECT(L1, L2, L0, L0); STORE(L0, BoxQuery_Gaps, v)

// SLAB narrows the span from in to out to where the path is between a box's faces on one axis.
#define SLAB(axis, node, path, in, out) \
	SPLAT(Path_inverse+4*axis, path, L4); \
	LOAD(Node_Min+32*axis, node, L2); SPLAT(Path_lead+4*axis, path, L5); SUB(L2, L5, L2); MUL(L2, L4, L2); \
	LOAD(Node_Max+32*axis, node, L3); SPLAT(Path_trail+4*axis, path, L5); SUB(L3, L5, L3); MUL(L3, L4, L3); \
	MIN(L2, L3, L4); MAX(L4, in, in); MAX(L2, L3, L4); MIN(L4, out, out)

#define CROSSING(node, path, enter, mask) \
	ZERO(L0); SPLAT(Path_Limit, path, L1); \
	SLAB(0, node, path, L0, L1); SLAB(1, node, path, L0, L1); SLAB(2, node, path, L0, L1); \
	STORE(L0, 0, enter); LE(L0, L1, L0); MASKBITS(L0, mask)

// GROW adds one axis to the sum of the sides of each lane with the box, and without, and to the
// square of twice the distance between their centres.
#define GROW(axis, node, box, with, without, apart) \
	LOAD(Node_Min+32*axis, node, L3); LOAD(Node_Max+32*axis, node, L4); SPLAT(4*axis, box, L5); SPLAT(12+4*axis, box, L6); \
	MIN(L3, L5, L7); MAX(L4, L6, L8); SUB(L8, L7, L7); ADD(with, L7, with); \
	SUB(L4, L3, L7); ADD(without, L7, without); \
	ADD(L3, L4, L3); ADD(L5, L6, L5); SUB(L3, L5, L3); MULADD(L3, L3, apart, apart)

// costs = with² − without² + apart·pull
#define COSTS(node, box, pull, costs) \
	ZERO(L0); ZERO(L1); ZERO(L2); \
	GROW(0, node, box, L0, L1, L2); GROW(1, node, box, L0, L1, L2); GROW(2, node, box, L0, L1, L2); \
	MUL(L0, L0, L0); MULSUB(L1, L1, L0, L0); SPLAT(0, pull, L1); MULADD(L2, L1, L0, L0); STORE(L0, 0, costs)
