// What the kernel bodies share. Each body is a macro in the header named like its Go twin's file.

#define DST P0
#define SRCA P1
#define SRCB P2
#define OFFSET P3 // of the block in hand, in bytes of a stream
#define LIMIT P4
#define SRCC P5
#define ARGS P6

// Three vectors or quaternions, and three registers that the macros below overwrite.
#define UX L0
#define UY L1
#define UZ L2
#define UW L3
#define VX L4
#define VY L5
#define VZ L6
#define VW L7
#define TX L8
#define TY L9
#define TZ L10
#define TW L11
#define S L12
#define MASK L13
#define K L14

// A body is BEGIN, any preparation, the label next, the work on one block, and REPEAT.
#define BEGIN \
	PLOAD(call_dst, ARGS, DST); PLOAD(call_a, ARGS, SRCA); PLOAD(call_b, ARGS, SRCB); PLOAD(call_c, ARGS, SRCC); \
	PLOAD(call_from, ARGS, OFFSET); PLOAD(call_to, ARGS, LIMIT)
#define REPEAT POFFSET(32, OFFSET, OFFSET); JBELOW(OFFSET, LIMIT, next); FINISH

// GET and PUT move the block in hand of the slice, Vec3s or Quats at off in the argument p.
#define GET(off, p, d) PLOAD(off, p, PTMP); LOADAT(PTMP, OFFSET, d)
#define PUT(a, off, p) PLOAD(off, p, PTMP); STOREAT(a, PTMP, OFFSET)
#define GET3(off, p, x, y, z) GET((off)+Vec3s_X, p, x); GET((off)+Vec3s_Y, p, y); GET((off)+Vec3s_Z, p, z)
#define PUT3(x, y, z, off, p) PUT(x, (off)+Vec3s_X, p); PUT(y, (off)+Vec3s_Y, p); PUT(z, (off)+Vec3s_Z, p)
#define GET4(off, p, x, y, z, w) GET3(off, p, x, y, z); GET((off)+Quats_W, p, w)
#define PUT4(x, y, z, w, off, p) PUT3(x, y, z, off, p); PUT(w, (off)+Quats_W, p)

// (x, y, z) += the Vec3s at off in p.
#define GETADD3(off, p, x, y, z) \
	GET((off)+Vec3s_X, p, LTMP); ADD(x, LTMP, x); \
	GET((off)+Vec3s_Y, p, LTMP); ADD(y, LTMP, y); \
	GET((off)+Vec3s_Z, p, LTMP); ADD(z, LTMP, z)

#define KEEP3(mask, x, y, z) AND(x, mask, x); AND(y, mask, y); AND(z, mask, z)

// INVLEN turns the squared length S into 1/√S. It leaves MASK set where that is usable, and 1 in K.
#define INVLEN CONST(F_MINLENSQ, K); GT(S, K, MASK); SQRT(S, S); CONST(F_ONE, K); DIV(K, S, S)
#define UNIT3(x, y, z) DOT3(x, y, z, x, y, z, S); INVLEN; SCALE3(x, y, z, S, x, y, z); KEEP3(MASK, x, y, z)
#define UNIT4(x, y, z, w) \
	DOT4(x, y, z, w, x, y, z, w, S); INVLEN; \
	SCALE3(x, y, z, S, x, y, z); KEEP3(MASK, x, y, z); MUL(w, S, w); SELECT(MASK, w, K, w)

// ROTATION makes a zero quaternion the identity. It overwrites S and K.
#define ROTATION(x, y, z, w) OR(x, y, S); OR(z, w, K); OR(S, K, S); ZERO(K); EQ(S, K, S); CONST(F_ONE, K); SELECT(S, K, w, w)

// V = U.Perp()
#define PERP_OF_U PERPENDICULAR(UX, UY, UZ, MASK, K, VX, VY, VZ); UNIT3(VX, VY, VZ)
