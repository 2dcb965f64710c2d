// The body of axesAsm: the second half of Tree.Update. The node's axes become the parent's of the next depth.
//
//	axis = clamp(P·local.Matrix().axis·stretch.axis)

#define BOUND(x) MINM(x, constants_maxScale, ARGS, x); MAXM(x, constants_minScale, ARGS, x)
#define COLUMN(ax, ay, az, off, x, y, z) \
	APPLYDIR(work_parent, WORK, ax, ay, az, x, y, z); LOAD(off, WORK, L14); SCALE3(x, y, z, L14, x, y, z); \
	BOUND(x); BOUND(y); BOUND(z)

next:
	LANES(args_nodes, Block_Node)
	GET(node_Local+similarity_Rot, L0, L1, L2, L3)
	LOAD(work_localScale, WORK, L4)
	AXES
	COLUMN(L5, L6, L7, work_stretch, QX, QY, QZ)
	COLUMN(L8, L9, L10, work_stretch+32, VX, VY, VZ)
	COLUMN(L11, L12, L13, work_stretch+64, TX, TY, TZ)
	STORE3(QX, QY, QZ, work_parent, WORK)
	STORE3(VX, VY, VZ, work_parent+wideAffine_Y, WORK)
	STORE3(TX, TY, TZ, work_parent+wideAffine_Z, WORK)
	ZERO(QW); ZERO(VW); ZERO(TW)
	LANES(args_axes, Block_Node)
	PUTQ(axes_X); PUTV(axes_Y); PUTT(axes_Z)
	NEXT(next)

#undef BOUND
#undef COLUMN
