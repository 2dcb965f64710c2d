// The body of Store. Empty lanes write zeros to the empty manifold.

#define HITS P1
#define PLANS P4

// UY += total; UZ = max(−approach, UZ) where the point pushed
#define SUMUP(p) \
	LOAD(Block_total+32*p, BLOCK, EX); ADD(UY, EX, UY); GT(EX, N, EX); \
	LOAD(Block_approach+32*p, BLOCK, EY); NEG(EY, EY); MAX(EY, UZ, EY); SELECT(EX, EY, UZ, UZ)

block:
	PLOAD(Step_manifolds, STEP, P12); AIM(Manifold__size, P12, const_LanesItem, PLANS)
	LOAD4(Block_impulse, BLOCK, UX, UY, UZ, N)
	SCATTER4(UX, UY, UZ, N, Manifold_Impulses+Impulses_Normal)
	LOAD3(Block_slideT, BLOCK, UX, UY, UZ); LOAD(Block_rollT, BLOCK, N)
	SCATTER4(UX, UY, UZ, N, Manifold_Impulses+Impulses_SlideT)

	LOAD(Block_rollB, BLOCK, UX); ZERO(UY); ZERO(UZ); ZERO(N)
	SUMUP(0); SUMUP(1); SUMUP(2); SUMUP(3)
	GTM(UZ, Step_hitSpeed, STEP, T)
	SCATTER4(UX, UY, UZ, N, Manifold_Impulses+Impulses_RollB)
	MASKBITS(T, P5); PSTORE8(P5, 0, HITS)

	POFFSET(1, HITS, HITS)
	POFFSET(const_LanesSize, PLANS, PLANS)
	NEXTBLOCK(block)
