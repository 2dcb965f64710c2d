// The body of beginStretchedAsm: chain.beginNonUniform, and the gathering of each run's parent. It is begin.h with
// matrices in place of similarities.

// FRAME gathers the axes and the position of the nodes that a field of the block names.
#define FRAME(field, off) \
	LANES(args_axes, field); \
	GET(axes_X, VX, VY, VZ, VW); STORE3(VX, VY, VZ, off, WORK); \
	GET(axes_Y, VX, VY, VZ, VW); STORE3(VX, VY, VZ, off+wideAffine_Y, WORK); \
	GET(axes_Z, VX, VY, VZ, VW); STORE3(VX, VY, VZ, off+wideAffine_Z, WORK); \
	LANES(args_nodes, field); \
	GET(node_World+similarity_Pos, VX, VY, VZ, VW); STORE3(VX, VY, VZ, off+wideAffine_Pos, WORK)

next:
	IF(args_centered, frame)
	UNLESS(args_spring, frame)

parent:
	FRAME(Block_Parent, work_parent)
	STORE4(VX, VY, VZ, VW, work_head, WORK)
	GET(node_World+similarity_Rot, QX, QY, QZ, QW)
	STORE4(QX, QY, QZ, QW, work_parentRot, WORK)
	ZERO(VW)
	STORE(VW, work_hit, WORK)
	NEXT(next)
	JUMP(end)

frame:
	FRAME(Block_Frame, work_frame)
	IF(args_spring, parent)

	// owner = node·offset, size = |node.X|·scale
	FRAME(Block_Owner, work_parent)
	LANES(args_forcings, Block_Forcing)
	GET(Forcing_Offset, QX, QY, QZ, QW)
	APPLYDIR(work_parent, WORK, QX, QY, QZ, VX, VY, VZ)
	ADD3M(VX, VY, VZ, work_parent+wideAffine_Pos, WORK, VX, VY, VZ)
	LOAD3(work_parent, WORK, TX, TY, TZ); DOT3(TX, TY, TZ, TX, TY, TZ, TW); SQRT(TW, TW); MUL(TW, QW, TW)
	STORE(TW, work_size, WORK)
	MOVEOWNER(tilt)

	// tilt = down·unit(frame·Tilt)·|Tilt|
	GET(Forcing_Tilt, QX, QY, QZ, L12)
	APPLYDIR(work_frame, WORK, QX, QY, QZ, TX, TY, TZ)
	UNIT(TX, TY, TZ, VX, VY, VZ)
	DOT3(QX, QY, QZ, QX, QY, QZ, TW); SQRT(TW, TW)
	GET(Forcing_Down, QX, QY, QZ, L13)
	DOT3(QX, QY, QZ, TX, TY, TZ, TX); MUL(TX, TW, TX)
	FORCE
	JUMP(parent)

end:
#undef FRAME
