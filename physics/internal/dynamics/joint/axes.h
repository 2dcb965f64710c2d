// Macros of the kernels of general joints. Each works on one block.

#define AXES P6
#define AXIS P7
#define LOCK P8
#define AXES_LEFT P9

// EACH_AXIS and NEXT_AXIS loop over the rows, and overwrite the aimed lanes.
#define EACH_AXIS PLOAD(call_axes, ARGS, AXES); POFFSET(axes_row, AXES, AXIS); PLOAD(call_count, ARGS, AXES_LEFT)
#define NEXT_AXIS(label) POFFSET(axis__size, AXIS, AXIS); LOOP(AXES_LEFT, label)

// d = a·b for two wrenches, overwriting U and SX.
#define DOT_PART(n, a, p, b, q, d) LOAD3(a+96*n, p, UX, UY, UZ); DOT3M(UX, UY, UZ, b+96*n, q, d)
#define DOT12(a, p, b, q, d) \
	DOT_PART(0, a, p, b, q, d); DOT_PART(1, a, p, b, q, SX); ADD(d, SX, d); \
	DOT_PART(2, a, p, b, q, SX); ADD(d, SX, d); DOT_PART(3, a, p, b, q, SX); ADD(d, SX, d)

// a += b·s for two wrenches, overwriting U.
#define ADD_PART(n, a, p, b, q, s) LOAD3(a+96*n, p, UX, UY, UZ); ADDSCALED3M(b+96*n, q, s, UX, UY, UZ); STORE3(UX, UY, UZ, a+96*n, p)
#define ADDSCALED12(a, p, b, q, s) ADD_PART(0, a, p, b, q, s); ADD_PART(1, a, p, b, q, s); ADD_PART(2, a, p, b, q, s); ADD_PART(3, a, p, b, q, s)
#define ZERO12(a, p, zero) \
	STORE3(zero, zero, zero, a, p); STORE3(zero, zero, zero, a+96, p); STORE3(zero, zero, zero, a+192, p); STORE3(zero, zero, zero, a+288, p)

// GATHER_ROW copies a Row of one side's motions to half of a wrench in the frame.
#define GATHER_ROW(row, from, to) \
	AIM_MOTIONS(row); GATHER4(from, UX, UY, UZ, UW); STORE3(UX, UY, UZ, to, FRAME); GATHER4(from+16, UX, UY, UZ, UW); STORE3(UX, UY, UZ, to+96, FRAME)

// (x, y, z) = inWorld(a), which is another vector.
#define IN_WORLD(ax, ay, az, x, y, z) \
	SCALE3M(ROW0+row_axis, BLOCK, ax, x, y, z); ADDSCALED3M(ROW1+row_axis, BLOCK, ay, x, y, z); ADDSCALED3M(ROW2+row_axis, BLOCK, az, x, y, z)

// (UX, UY, swing) = bend(swing, less), overwriting V.
#define BEND(swing, less) \
	LOAD(rows_turn, BLOCK, UX); LOAD(rows_turn+AT_Y, BLOCK, UY); MUL(UX, UX, UX); MULADD(UY, UY, UX, UX); ONE(UY); SUB(UY, UX, UY); \
	SQRT(UX, VX); NUMBER(numbers_small, VZ); MAX(VX, VZ, VX); SQRT(UY, VY); NUMBER(numbers_minCos, VZ); MAX(VY, VZ, VY); MUL(VX, VY, VX); \
	SUB(UY, UX, UY); MUL(UY, swing, UY); ADD(VX, VX, VX); DIV(UY, VX, UY); SUB(UY, less, UY); \
	MULM(UY, rows_cone+stop_dir+AT_Y, BLOCK, UX); NEG(UX, UX); MULM(UY, rows_cone+stop_dir, BLOCK, UY)
