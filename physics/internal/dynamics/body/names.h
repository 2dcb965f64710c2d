// Registers of this package's kernels: three vectors with a scalar each, and three more scalars.

#define CLOCK P0
#define IDS P1
#define MOTIONS P2
#define DRIVES P3
#define REPORTS P3
#define ROOM P4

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

// The frame of beginAsm and finishAsm. Both keep the table of states and the count of blocks there.
#define room_states 0
#define room_count 8
#define room_x 32
#define room_y 128
#define room_z 224
#define room_inv 320
#define room_inertia 416
#define room_k 608
#define room_spin 704
#define room_gain 800
#define room_lin 896
#define room_ang 928

// AIMSTATES points the lanes at the states of the block's bodies.
#define AIMSTATES PLOAD(room_states, ROOM, P12); AIM(State__size, P12, 0, IDS)

// NEXTBLOCK moves on by eight bodies and jumps to label while any are left.
#define NEXTBLOCK(label) \
	POFFSET(32, IDS, IDS); POFFSET(8*Motion__size, MOTIONS, MOTIONS); \
	PLOAD32(room_count, ROOM, P5); POFFSET(-1, P5, P5); PSTORE32(P5, room_count, ROOM); JNONZERO(P5, label)
