// The body of Accelerate. A register holds one body's row, and the count is in P4.

body:
	LOAD(Motion_Vel, MOTIONS, UX)
	SUBM(UX, Integrator_Free, INTEGRATORS, S)
	MULM(UX, Integrator_Damp, INTEGRATORS, UX)
	ADDM(UX, Integrator_Increment, INTEGRATORS, UX)
	STORE(UX, Integrator_Free, INTEGRATORS)
	ADD(UX, S, UX)
	STORE(UX, Motion_Vel, MOTIONS)
	POFFSET(Motion__size, MOTIONS, MOTIONS)
	POFFSET(Integrator__size, INTEGRATORS, INTEGRATORS)
	LOOP(P4, body)
