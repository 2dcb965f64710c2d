// Registers of this package's kernels: three vectors with a scalar each, and three more scalars.

#define CLOCK P0
#define IDS P1
#define MOTIONS P2
#define INTEGRATORS P3
#define REPORTS P3
#define FRAME P4

#define UX L0
#define UY L1
#define UZ L2
#define UW L3
#define VX L4
#define VY L5
#define VZ L6
#define VW L7
#define WX L8
#define WY L9
#define WZ L10
#define WW L11
#define ONE L12
#define S L13
#define T L14

// AIMSTATES points the lanes at the states of the block's bodies.
#define AIMSTATES PLOAD(locals_states, FRAME, P12); AIM(State__size, P12, 0, IDS)

// NEXTBLOCK moves on by eight bodies and jumps to label while any are left.
#define NEXTBLOCK(label) \
	POFFSET(32, IDS, IDS); POFFSET(8*Motion__size, MOTIONS, MOTIONS); \
	PLOAD32(locals_count, FRAME, P5); POFFSET(-1, P5, P5); PSTORE32(P5, locals_count, FRAME); JNONZERO(P5, label)
