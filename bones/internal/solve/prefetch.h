// The body of prefetchAsm: ask for P1 cache lines from P0 on.

next:
	PREFETCH(0, P0)
	POFFSET(const_line, P0, P0)
	LOOP(P1, next)
