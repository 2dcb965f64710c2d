// The body of NextLoaded. The address of least arrives in P0. It leaves the count of blocks passed in P1,
// and the lanes in P4.

#define LOADED(p) MULM(T, Block_mass+32*p, BLOCK, EX); LTM(EX, Block_impulse+32*p, BLOCK, EX); OR(N, EX, N)

	SPLAT(0, P0, T)
	PSET(0, P1)
	ZERO(N)

block:
	LOADED(0); LOADED(1); LOADED(2); LOADED(3)
	JANY(N, found)
	POFFSET(1, P1, P1)
	NEXTBLOCK(block)

found:
	MASKBITS(N, P4)
