// The body of Accelerate. A register holds one body's row, and the count is in P4.

body:
	LOAD(Motion_Vel, MOTIONS, UX)
	SUBM(UX, Drive_Free, DRIVES, S)
	MULM(UX, Drive_Damp, DRIVES, UX)
	ADDM(UX, Drive_Gain, DRIVES, UX)
	STORE(UX, Drive_Free, DRIVES)
	ADD(UX, S, UX)
	STORE(UX, Motion_Vel, MOTIONS)
	POFFSET(Motion__size, MOTIONS, MOTIONS)
	POFFSET(Drive__size, DRIVES, DRIVES)
	LOOP(P4, body)
