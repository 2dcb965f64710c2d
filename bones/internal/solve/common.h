// What the kernels of this package share. Each takes COUNT blocks, with one work for each.

#define ARGS P0
#define BLOCK P1
#define WORK P2
#define COUNT P3
#define TMP P4

#define QX L0
#define QY L1
#define QZ L2
#define QW L3
#define VX L4
#define VY L5
#define VZ L6
#define VW L7
#define TX L8
#define TY L9
#define TZ L10
#define TW L11

// BONES addresses the block's bones, and BONE reads four floats of each. Where the lanes share one bone, TMP points at
// it, and the floats need no gathering. Each use takes two labels of its own.
#define BONES(shared, done) \
	PLOAD32(Block_Shared, BLOCK, TMP); JNONZERO(TMP, shared); LANES(args_bones, Block_Bone); PSET(0, TMP); JUMP(done); \
	shared: PLOAD(args_bones, ARGS, TMP); PLOAD32(Block_Bone, BLOCK, P5); PINDEX(8, TMP, P5, TMP); \
	done:
#define BONE(off, x, y, z, w, shared, done) \
	JNONZERO(TMP, shared); GET(off, x, y, z, w); JUMP(done); \
	shared: SPLAT3(off, TMP, x, y, z); SPLAT((off)+12, TMP, w); \
	done:

#define IF(option, label) PLOAD32(option, ARGS, TMP); JNONZERO(TMP, label)
#define UNLESS(option, label) PLOAD32(option, ARGS, TMP); JZERO(TMP, label)
#define NEXT(label) POFFSET(Block__size, BLOCK, BLOCK); POFFSET(work__size, WORK, WORK); LOOP(COUNT, label)

// NEIGHBOUR reads the linkEnds that a field of the Links names. In an Aligned stage they are those of one block, which
// has stored them as four registers.
#define NEIGHBOUR(field, x, y, z, w, aligned, done) \
	IF(args_aligned, aligned); LANES(args_from, field); GET(0, x, y, z, w); JUMP(done); \
	aligned: PLOAD(args_from, ARGS, TMP); PLOAD32(field, BLOCK, P5); PINDEX(8, TMP, P5, TMP); LOAD4(0, TMP, x, y, z, w); \
	done:

// NEXTLINKS shows Q to the neighbours, who ignore QW, and goes on to the next Links.
#define NEXTLINKS(label) \
	PLOAD(args_to, ARGS, TMP); PLOAD32(args_aligned, ARGS, P5); JNONZERO(P5, showAligned); PUTENDS(TMP); JUMP(shown); \
	showAligned: STORE4(QX, QY, QZ, QW, 0, TMP); \
	shown: POFFSET(8*linkEnd__size, TMP, TMP); PSTORE(TMP, args_to, ARGS); \
	POFFSET(Links__size, BLOCK, BLOCK); POFFSET(work__size, WORK, WORK); LOOP(COUNT, label)

// STORELINK stores the link that starts at Q and runs along T, with 1/|T|².
#define STORELINK \
	DOT3(TX, TY, TZ, TX, TY, TZ, VW); MAXM(VW, constants_minLenSq, ARGS, VW); LOAD(constants_one, ARGS, TW); DIV(TW, VW, TW); \
	STORE3(QX, QY, QZ, work_linkStart, WORK); STORE4(TX, TY, TZ, TW, work_linkEdge, WORK)

#define CLAMP01(x) MAXM(x, constants_zero, ARGS, x); MINM(x, constants_one, ARGS, x)

// d = Similarity.ChildScale of two scales.
#define CHILDSCALE(a, b, d) MUL(a, b, d); MINM(d, constants_maxScale, ARGS, d); MAXM(d, constants_minScale, ARGS, d)

// (x, y, z), n = unit(x, y, z). It overwrites s and m.
#define UNIT(x, y, z, n, s, m) \
	DOT3(x, y, z, x, y, z, n); MAXM(n, constants_minLenSq, ARGS, s); SQRT(s, s); \
	LOAD(constants_one, ARGS, m); DIV(m, s, s); LTM(n, constants_huge, ARGS, m); \
	SCALE3(x, y, z, s, x, y, z); AND(x, m, x); AND(y, m, y); AND(z, m, z)

// HEAD steps head and scale down from each lane's parent to its node, given the parent's rotation in Q. They are also
// the node's world position and scale, which it stores if they are read.
#define HEAD(done) \
	LANES(args_nodes, Block_Node); GET(node_Local+similarity_Pos, VX, VY, VZ, VW); \
	LOAD(work_scale, WORK, TW); SCALE3(VX, VY, VZ, TW, VX, VY, VZ); CHILDSCALE(TW, VW, VW); \
	ROTATE(QX, QY, QZ, QW, TX, TY, TZ, TW, VX, VY, VZ); ADD3M(VX, VY, VZ, work_head, WORK, VX, VY, VZ); \
	STORE4(VX, VY, VZ, VW, work_head, WORK); IF(args_unread, done); PUTV(node_World+similarity_Pos); \
	done:

// MOVEOWNER sets move = V − the owner's last position, and makes V that position unless the step is a trial.
#define MOVEOWNER(done) \
	GET(Forcing_OwnerPos, TX, TY, TZ, TW); SUB3(VX, VY, VZ, TX, TY, TZ, TX, TY, TZ); STORE3(TX, TY, TZ, work_move, WORK); \
	IF(args_trial, done); MOVE(TW, VW); PUTV(Forcing_OwnerPos); \
	done:

// FORCE is the rest of chain.computeForce, given the tilt in TX, down in Q, the period in L12 and the fixed τ in L13:
//
//	force = ((sum − down·max(tilt, 0))·size + wind·period)·τ
#define FORCE \
	MAXM(TX, constants_zero, ARGS, TX); GET(Forcing_Sum, VX, VY, VZ, L14); \
	MULADDM(L14, constants_dt, ARGS, L13, L13); STORE(L13, work_tau, WORK); \
	SUBSCALED3(QX, QY, QZ, TX, VX, VY, VZ); LOAD(work_size, WORK, TX); SCALE3(VX, VY, VZ, TX, VX, VY, VZ); \
	ADDSCALED3M(constants_wind, ARGS, L12, VX, VY, VZ); SCALE3(VX, VY, VZ, L13, VX, VY, VZ); STORE3(VX, VY, VZ, work_force, WORK)

// V, QW = adjugate of a matrix of the work. It overwrites Q, T, L12 and L13.
#define ADJUGATE(off) \
	LOAD3(off+wideAffine_Y, WORK, QX, QY, QZ); CROSSM(QX, QY, QZ, off+wideAffine_Z, WORK, TX, TY, TZ); \
	DOT3(TX, TY, TZ, VX, VY, VZ, L12); DOT3M(TX, TY, TZ, off, WORK, QW); \
	LOAD3(off+wideAffine_Z, WORK, QX, QY, QZ); CROSSM(QX, QY, QZ, off, WORK, TX, TY, TZ); DOT3(TX, TY, TZ, VX, VY, VZ, L13); \
	LOAD3(off, WORK, QX, QY, QZ); CROSSM(QX, QY, QZ, off+wideAffine_Y, WORK, TX, TY, TZ); DOT3(TX, TY, TZ, VX, VY, VZ, TW); \
	MOVE3(L12, L13, TW, VX, VY, VZ)
