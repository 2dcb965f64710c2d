// Three-dimensional math over either vocabulary. Each macro rounds as its namesake in
// package geom does. A vector in memory is a lanes.Vec3, and a quaternion a lanes.Quat.

// Bits of common floats, for CONST.
#define F_HALF 0x3f000000
#define F_ONE 0x3f800000
#define F_MINLENSQ 0x0da24260 // 1e-30: a squared length too small to normalise

// d = c + a·b and d = c − a·b, rounded twice; b may be in memory.
#define MULADD(a, b, c, d) MUL(a, b, LTMP); ADD(c, LTMP, d)
#define MULSUB(a, b, c, d) MUL(a, b, LTMP); SUB(c, LTMP, d)
#define MULADDM(a, off, p, c, d) MULM(a, off, p, LTMP); ADD(c, LTMP, d)
#define MULSUBM(a, off, p, c, d) MULM(a, off, p, LTMP); SUB(c, LTMP, d)

// AIMRUN points the lanes at eight neighbouring records, the first at p.
#define AIMRUN(stride, p) \
	PMOVE(p, P5); POFFSET(stride, p, P6); POFFSET(2*(stride), p, P7); POFFSET(3*(stride), p, P8); \
	POFFSET(4*(stride), p, P9); POFFSET(5*(stride), p, P10); POFFSET(6*(stride), p, P11); POFFSET(7*(stride), p, P12)

// REDUCE gives every lane of d the MIN or MAX of all lanes of a. It overwrites t.
#define REDUCE(OP, a, t, d) SWAP4(a, t); OP(a, t, d); SWAP2(d, t); OP(d, t, d); SWAP1(d, t); OP(d, t, d)

#define LOAD3(off, p, x, y, z) LOAD(off, p, x); LOAD((off)+32, p, y); LOAD((off)+64, p, z)
#define LOAD4(off, p, x, y, z, w) LOAD3(off, p, x, y, z); LOAD((off)+96, p, w)
#define STORE3(x, y, z, off, p) STORE(x, off, p); STORE(y, (off)+32, p); STORE(z, (off)+64, p)
#define STORE4(x, y, z, w, off, p) STORE3(x, y, z, off, p); STORE(w, (off)+96, p)
#define SPLAT3(off, p, x, y, z) SPLAT(off, p, x); SPLAT((off)+4, p, y); SPLAT((off)+8, p, z)
#define MOVE3(ax, ay, az, x, y, z) MOVE(ax, x); MOVE(ay, y); MOVE(az, z)
#define SELECT3(mask, ax, ay, az, bx, by, bz, x, y, z) SELECT(mask, ax, bx, x); SELECT(mask, ay, by, y); SELECT(mask, az, bz, z)

#define ADD3(ax, ay, az, bx, by, bz, x, y, z) ADD(ax, bx, x); ADD(ay, by, y); ADD(az, bz, z)
#define SUB3(ax, ay, az, bx, by, bz, x, y, z) SUB(ax, bx, x); SUB(ay, by, y); SUB(az, bz, z)
#define MUL3(ax, ay, az, bx, by, bz, x, y, z) MUL(ax, bx, x); MUL(ay, by, y); MUL(az, bz, z)
#define ADD3M(ax, ay, az, off, p, x, y, z) ADDM(ax, off, p, x); ADDM(ay, (off)+32, p, y); ADDM(az, (off)+64, p, z)
#define SUB3M(ax, ay, az, off, p, x, y, z) SUBM(ax, off, p, x); SUBM(ay, (off)+32, p, y); SUBM(az, (off)+64, p, z)
#define MUL3M(ax, ay, az, off, p, x, y, z) MULM(ax, off, p, x); MULM(ay, (off)+32, p, y); MULM(az, (off)+64, p, z)

// (x, y, z) = a·s, += a·s and −= a·s; a may be in memory.
#define SCALE3(ax, ay, az, s, x, y, z) MUL(ax, s, x); MUL(ay, s, y); MUL(az, s, z)
#define ADDSCALED3(ax, ay, az, s, x, y, z) MULADD(ax, s, x, x); MULADD(ay, s, y, y); MULADD(az, s, z, z)
#define SUBSCALED3(ax, ay, az, s, x, y, z) MULSUB(ax, s, x, x); MULSUB(ay, s, y, y); MULSUB(az, s, z, z)
#define SCALE3M(off, p, s, x, y, z) MULM(s, off, p, x); MULM(s, (off)+32, p, y); MULM(s, (off)+64, p, z)
#define ADDSCALED3M(off, p, s, x, y, z) MULADDM(s, off, p, x, x); MULADDM(s, (off)+32, p, y, y); MULADDM(s, (off)+64, p, z, z)
#define SUBSCALED3M(off, p, s, x, y, z) MULSUBM(s, off, p, x, x); MULSUBM(s, (off)+32, p, y, y); MULSUBM(s, (off)+64, p, z, z)

// d = a·b. Of the sources, d may only be ax or bx.
#define DOT3(ax, ay, az, bx, by, bz, d) MUL(ax, bx, d); MULADD(ay, by, d, d); MULADD(az, bz, d, d)
#define DOT4(ax, ay, az, aw, bx, by, bz, bw, d) DOT3(ax, ay, az, bx, by, bz, d); MULADD(aw, bw, d, d)
#define DOT3M(ax, ay, az, off, p, d) MULM(ax, off, p, d); MULADDM(ay, (off)+32, p, d, d); MULADDM(az, (off)+64, p, d, d)

// (x, y, z) = a×b, which shares no register with a or b. In CROSSM b is in memory, in MCROSS a.
#define CROSS(ax, ay, az, bx, by, bz, x, y, z) \
	MUL(ay, bz, x); MULSUB(az, by, x, x); \
	MUL(az, bx, y); MULSUB(ax, bz, y, y); \
	MUL(ax, by, z); MULSUB(ay, bx, z, z)
#define CROSSM(ax, ay, az, off, p, x, y, z) \
	MULM(ay, (off)+64, p, x); MULSUBM(az, (off)+32, p, x, x); \
	MULM(az, off, p, y); MULSUBM(ax, (off)+64, p, y, y); \
	MULM(ax, (off)+32, p, z); MULSUBM(ay, off, p, z, z)
#define MCROSS(off, p, bx, by, bz, x, y, z) \
	MULM(bz, (off)+32, p, x); MULSUBM(by, (off)+64, p, x, x); \
	MULM(bx, (off)+64, p, y); MULSUBM(bz, off, p, y, y); \
	MULM(by, off, p, z); MULSUBM(bx, (off)+32, p, z, z)

// (x, y, z, w) = a·b for quaternions, sharing no register with a or b. In QMULM b is in memory.
#define QMUL(ax, ay, az, aw, bx, by, bz, bw, x, y, z, w) \
	MUL(aw, bx, x); MULADD(ax, bw, x, x); MULADD(ay, bz, x, x); MULSUB(az, by, x, x); \
	MUL(aw, by, y); MULADD(ay, bw, y, y); MULADD(az, bx, y, y); MULSUB(ax, bz, y, y); \
	MUL(aw, bz, z); MULADD(az, bw, z, z); MULADD(ax, by, z, z); MULSUB(ay, bx, z, z); \
	MUL(aw, bw, w); MULSUB(ax, bx, w, w); MULSUB(ay, by, w, w); MULSUB(az, bz, w, w)
#define QMULM(ax, ay, az, aw, off, p, x, y, z, w) \
	MULM(aw, off, p, x); MULADDM(ax, (off)+96, p, x, x); MULADDM(ay, (off)+64, p, x, x); MULSUBM(az, (off)+32, p, x, x); \
	MULM(aw, (off)+32, p, y); MULADDM(ay, (off)+96, p, y, y); MULADDM(az, off, p, y, y); MULSUBM(ax, (off)+64, p, y, y); \
	MULM(aw, (off)+64, p, z); MULADDM(az, (off)+96, p, z, z); MULADDM(ax, (off)+32, p, z, z); MULSUBM(ay, off, p, z, z); \
	MULM(aw, (off)+96, p, w); MULSUBM(ax, off, p, w, w); MULSUBM(ay, (off)+32, p, w, w); MULSUBM(az, (off)+64, p, w, w)

// ROTATE turns (x, y, z) by q in place and UNROTATE turns it back. Both overwrite t and u.
#define ADDMINOR(a, b, c, d, u, x) MUL(a, b, u); MULSUB(c, d, u, u); ADD(x, u, x)
#define ADDCROSS(ax, ay, az, bx, by, bz, u, x, y, z) \
	ADDMINOR(ay, bz, az, by, u, x); ADDMINOR(az, bx, ax, bz, u, y); ADDMINOR(ax, by, ay, bx, u, z)
#define ROTATE(qx, qy, qz, qw, tx, ty, tz, u, x, y, z) \
	CROSS(qx, qy, qz, x, y, z, tx, ty, tz); ADD3(tx, ty, tz, tx, ty, tz, tx, ty, tz); \
	ADDSCALED3(tx, ty, tz, qw, x, y, z); ADDCROSS(qx, qy, qz, tx, ty, tz, u, x, y, z)
#define UNROTATE(qx, qy, qz, qw, tx, ty, tz, u, x, y, z) \
	CROSS(x, y, z, qx, qy, qz, tx, ty, tz); ADD3(tx, ty, tz, tx, ty, tz, tx, ty, tz); \
	ADDSCALED3(tx, ty, tz, qw, x, y, z); ADDCROSS(tx, ty, tz, qx, qy, qz, u, x, y, z)

// (x, y, z) = (ay, −ax, 0) where ax² > ½, otherwise (0, az, −ay): a.Perp() before it is normalised. It overwrites t and u.
#define PERPENDICULAR(ax, ay, az, t, u, x, y, z) \
	MUL(ax, ax, t); CONST(F_HALF, u); GT(t, u, t); \
	AND(ay, t, x); NEG(ax, u); SELECT(t, u, az, y); NEG(ay, u); ANDNOT(u, t, z)

// STORE_AXES stores q.Axes() at the offsets x, y and z of p. It overwrites the last eight registers.
#define STORE_PAIR(a, b, plus, minus, p, t) ADD(a, b, t); STORE(t, plus, p); SUB(a, b, t); STORE(t, minus, p)
#define STORE_AXES(qx, qy, qz, qw, x, y, z, p, ax, ay, az, bx, by, bz, t, one) \
	ADD3(qx, qy, qz, qx, qy, qz, ax, ay, az); MUL3(qx, qy, qz, ax, ay, az, bx, by, bz); CONST(F_ONE, one); \
	ADD(by, bz, t); SUB(one, t, t); STORE(t, x, p); \
	ADD(bx, bz, t); SUB(one, t, t); STORE(t, (y)+32, p); \
	ADD(bx, by, t); SUB(one, t, t); STORE(t, (z)+64, p); \
	MUL(qx, ay, bx); MUL(qw, az, by); STORE_PAIR(bx, by, (x)+32, y, p, t); \
	MUL(qx, az, bx); MUL(qw, ay, by); STORE_PAIR(bx, by, z, (x)+64, p, t); \
	MUL(qy, az, bx); MUL(qw, ax, by); STORE_PAIR(bx, by, (y)+64, (z)+32, p, t)
