// The body of Store. Empty lanes write zeros to the empty manifold.

#define HITS P1
#define PLANS P4

#define FORCES MUL(UX, B, UX); MUL(UY, B, UY); MUL(UZ, B, UZ); MUL(N, B, N)

	LOAD(Step_invH, STEP, B)

block:
	DROP_BLOW
	PLOAD(Step_manifolds, STEP, P12); AIM(Manifold__size, P12, plan_Item, PLANS)
	LOAD4(Block_impulse, BLOCK, UX, UY, UZ, N); FORCES
	SCATTER4(UX, UY, UZ, N, Manifold_Forces+Forces_Normal)
	LOAD3(Block_slideT, BLOCK, UX, UY, UZ); LOAD(Block_rollT, BLOCK, N); FORCES
	SCATTER4(UX, UY, UZ, N, Manifold_Forces+Forces_SlideT)

	MULM(B, Block_rollB, BLOCK, UX); STEP_IMPULSE(UZ); HARDEST_BLOW
	GTM(UY, Step_hitSpeed, STEP, T)
	SCATTER4(UX, UY, UZ, N, Manifold_Forces+Forces_RollB)
	MASKBITS(T, P5); PSTORE8(P5, 0, HITS)

	POFFSET(1, HITS, HITS)
	POFFSET(plan__size, PLANS, PLANS)
	NEXTBLOCK(block)
