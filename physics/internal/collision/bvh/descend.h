// The body of descendAsm; descendGo is its twin. No branch depends on the boxes.
// It starts with the filter in P10 and the two output NodePairs in P11 and P12.

#define NODES P0
#define FROM P1
#define TO P2
#define LEFT P3
#define PACKINGS P4
#define INNERFROM P5
#define INNERTO P6
#define ITEMFROM P7
#define ITEMTO P8
#define BOX P9
#define NODE P10

#define MET L0
#define FROMS L3
#define FIRST L4
#define FILTER L5
#define ZEROS L6

// met &= box.Min ≤ node.Max and box.Max ≥ node.Min along one axis
#define OVERLAP(axis) \
	SPLAT(Node_Min+32*axis, BOX, L1); LEM(L1, Node_Max+32*axis, NODE, L1); \
	SPLAT(Node_Max+32*axis, BOX, L2); GEM(L2, Node_Min+32*axis, NODE, L2); \
	AND(L1, L2, L1); AND(MET, L1, MET)

// EMIT writes eight node pairs, those in mask first, and steps past only those.
#define EMIT(mask, from, to) \
	MASKBITS(mask, P11); PINDEX(packing__size, PACKINGS, P11, P11); \
	LOAD(packing_lanes, P11, L2); IADD(L2, FIRST, L2); STORE(L2, 0, to); STORE(FROMS, 0, from); \
	PLOAD(packing_bytes, P11, P11); PADD(from, P11, from); PADD(to, P11, to)

	LOAD(0, P10, FILTER)
	ZERO(ZEROS)
	PLOAD(NodePairs_From, P11, INNERFROM)
	PLOAD(NodePairs_To, P11, INNERTO)
	PLOAD(NodePairs_From, P12, ITEMFROM)
	PLOAD(NodePairs_To, P12, ITEMTO)

pair:
	// box = nodes[from], node = nodes[to].Child
	PLOAD32(0, FROM, BOX)
	PINDEX(4, NODES, BOX, BOX)
	PLOAD32(0, TO, NODE)
	PINDEX(4, NODES, NODE, NODE)
	SPLAT(Node_Child, NODE, FIRST)
	PLOAD32(Node_Child, NODE, NODE)
	PINDEX(4, NODES, NODE, NODE)

	// met = from − first < filter
	SPLAT(0, FROM, FROMS)
	ISUB(FROMS, FIRST, MET)
	IGT(FILTER, MET, MET)
	OVERLAP(0)
	OVERLAP(1)
	OVERLAP(2)

	// Items are the negative children.
	LOAD(Node_Child, NODE, L1)
	IGT(ZEROS, L1, L1)
	AND(MET, L1, L1)
	XOR(MET, L1, MET)
	EMIT(MET, INNERFROM, INNERTO)
	EMIT(L1, ITEMFROM, ITEMTO)

	POFFSET(4, FROM, FROM)
	POFFSET(4, TO, TO)
	LOOP(LEFT, pair)
