// The body of Stale, for blocks of eight pairs, with the opposite answer.

#define PAIRS P0
#define STATES P1
#define OUT P2

	LOCALS(ROOM)

block:
	AIMRUN(Pair__size, PAIRS)
	GATHER4(Pair_Offset, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, room_velA, ROOM)
	GATHER4(Pair_RotA, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, room_rotA, ROOM)
	GATHER4(Pair_RotB, UX, UY, UZ, N); STORE4(UX, UY, UZ, N, room_rotB, ROOM)
	GATHER4(Pair_ReachA, T, B, UX, UY); STORE(UX, room_velB, ROOM); STORE(UY, room_velB+32, ROOM)

	// T = |turn of A|·reachA
	AIM(const_StateSize, STATES, room_velB, ROOM)
	KEEP3(const_StateCenter, room_movedA, ROOM)
	GATHER4(const_StateRot, UX, UY, UZ, N); LOAD4(room_rotA, ROOM, EX, EY, EZ, FX); TURN
	DOT3(WX, WY, WZ, WX, WY, WZ, WX); SQRT(WX, WX); MUL(WX, T, T)

	// T += |turn of B|·reachB
	AIM(const_StateSize, STATES, room_velB+32, ROOM)
	GATHER4(const_StateRot, UX, UY, UZ, N); LOAD4(room_rotB, ROOM, EX, EY, EZ, FX); TURN
	DOT3(WX, WY, WZ, WX, WY, WZ, WX); SQRT(WX, WX); MULADD(WX, B, T, T)

	// fresh if T + |centre of B − centre of A − offset| < slack
	GATHER4(const_StateCenter, UX, UY, UZ, N)
	SUB3M(UX, UY, UZ, room_movedA, ROOM, UX, UY, UZ)
	SUB3M(UX, UY, UZ, room_velA, ROOM, UX, UY, UZ)
	DOT3(UX, UY, UZ, UX, UY, UZ, UX); SQRT(UX, UX); ADD(T, UX, T)
	LTM(T, room_velA+96, ROOM, T)
	MASKBITS(T, P5); PSTORE8(P5, 0, OUT)

	POFFSET(8*Pair__size, PAIRS, PAIRS)
	POFFSET(1, OUT, OUT)
	LOOP(COUNT, block)
