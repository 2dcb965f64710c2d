// The body of supportAsm.

pair:
	PLOAD32(0, LIST, WORD32)
	PINDEX(2*Support__size, PAIRS, WORD32, DIR)
	PSET(2, SIDES)
side:
	PLOAD(Support_blocks, DIR, BLOCK)
	PLOAD(Support_blocks+8, DIR, COUNT)
#include "farthest.h"

	// A NaN may have picked the padding.
	SPLAT(Support_last, DIR, DOT)
	IGT(INDEX, DOT, MASK)
	SELECT(MASK, DOT, INDEX, INDEX)
	STORE1(INDEX, Support_Index, DIR)

	// The vector is 96·(index/8) + 4·(index%8) = 64·(index/8) + 4·index bytes in.
	SHR(INDEX, 3, DOT)
	SHL(DOT, 6, DOT)
	SHL(INDEX, 2, INDEX)
	IADD(DOT, INDEX, DOT)
	STORE1(DOT, Support_offset, DIR)
	PLOAD32(Support_offset, DIR, WORD32)
	PLOAD(Support_blocks, DIR, BLOCK)
	PADD(BLOCK, WORD32, BLOCK)
	PLOAD32(0, BLOCK, WORD32)
	PSTORE32(WORD32, Support_Found, DIR)
	PLOAD32(32, BLOCK, WORD32)
	PSTORE32(WORD32, Support_Found+4, DIR)
	PLOAD32(64, BLOCK, WORD32)
	PSTORE32(WORD32, Support_Found+8, DIR)

	POFFSET(Support__size, DIR, DIR)
	LOOP(SIDES, side)
	POFFSET(4, LIST, LIST)
	LOOP(LISTED, pair)
