// Math on this package's types, for kernels here and in the constraint packages.

// SYMMETRIC is (x, y, z) = M·v, as Inertia.Apply, where memory holds M as a lanes.Vec3 of its
// diagonal and then one of xy, xz and yz. The result shares no register with v.
#define SYMMETRIC(off, p, vx, vy, vz, x, y, z) \
	MULM(vx, off, p, x); MULADDM(vy, (off)+96, p, x, x); MULADDM(vz, (off)+128, p, x, x); \
	MULM(vx, (off)+96, p, y); MULADDM(vy, (off)+32, p, y, y); MULADDM(vz, (off)+160, p, y, y); \
	MULM(vx, (off)+128, p, z); MULADDM(vy, (off)+160, p, z, z); MULADDM(vz, (off)+64, p, z, z)

// PUT scatters a vector with zero padding, and leaves rubbish in all four registers.
#define PUT(x, y, z, pad, off) ZERO(pad); SCATTER4(x, y, z, pad, off)

// FETCH asks for one cache line of each record aimed at.
#define FETCH(off) \
	PREFETCH(off, P5); PREFETCH(off, P6); PREFETCH(off, P7); PREFETCH(off, P8); \
	PREFETCH(off, P9); PREFETCH(off, P10); PREFETCH(off, P11); PREFETCH(off, P12)
