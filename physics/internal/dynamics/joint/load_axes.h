// The body of loadAxes. BLOCK points at the axes, and then at each row.

#define FROM(bodies, over, to) \
	PLOAD(call_joints, ARGS, TABLE); AIM(Joint__size, TABLE, plan_Item, LANES); GATHER4(Joint_def+over, VX, VY, VZ, VW); \
	PLOAD(call_states, ARGS, TABLE); AIM(state__size, TABLE, bodies, LANES); GATHER4(state_Center, UX, UY, UZ, UW); \
	SUB3(UX, UY, UZ, VX, VY, VZ, UX, UY, UZ); STORE3(UX, UY, UZ, to, BLOCK)
#define STEP(p) POFFSET(rowState__size, p, p)

	PLOAD(call_axes, ARGS, BLOCK); PLOAD(call_lanes, ARGS, LANES)
	ZERO(TX); ZERO12(axes_applied, BLOCK, TX)
	FROM(plan_BodyA, Def_OverA, axes_fromA)
	FROM(plan_BodyB, Def_OverB, axes_fromB)
	PLOAD(call_generals, ARGS, TABLE); AIM(General__size, TABLE, axes_slots, BLOCK)
	POFFSET(axes_row, BLOCK, BLOCK); PLOAD(call_count, ARGS, TABLE)
	SPLAT(call_h, ARGS, TX); SPLAT(call_inherit, ARGS, TY)

row:
	GATHER4(rowState_lin, UX, UY, UZ, UW); STORE3(UX, UY, UZ, axis_lin, BLOCK); STORE(UW, axis_locked, BLOCK)
	GATHER4(rowState_ang, UX, UY, UZ, UW); STORE3(UX, UY, UZ, axis_ang, BLOCK); STORE(UW, axis_target, BLOCK)
	GATHER4(rowState_min, UX, UY, UZ, UW); MUL(UW, TX, UW)
	STORE(UX, axis_min, BLOCK); STORE(UY, axis_max, BLOCK); STORE(UZ, axis_speed, BLOCK); STORE(UW, axis_most, BLOCK)
	GATHER4(rowState_spring, UX, UY, UZ, UW); SCALE3(UX, UY, UZ, TY, UX, UY, UZ); STORE3(UX, UY, UZ, axis_impulse, BLOCK)
	GATHER4(rowState_omega, UX, UY, UZ, UW); SOFTEN(axis_scale, axis_rate)
	STEP(P5); STEP(P6); STEP(P7); STEP(P8); STEP(P9); STEP(P10); STEP(P11); STEP(P12)
	POFFSET(axis__size, BLOCK, BLOCK)
	LOOP(TABLE, row)
