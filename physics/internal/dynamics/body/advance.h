// The body of Advance. A register holds one body's row, and the count is in P4.

	SPLAT(Clock_h, CLOCK, S)

body:
	// delta += vel·h
	LOAD(Motion_Delta, MOTIONS, UX)
	MULADDM(S, Motion_Vel, MOTIONS, UX, UX)
	STORE(UX, Motion_Delta, MOTIONS)
	POFFSET(Motion__size, MOTIONS, MOTIONS)
	LOOP(P4, body)
