// The body of seekAsm.

pair:
	PLOAD32(0, LIST, WORD32)
	PINDEX(2*Seek__size, PAIRS, WORD32, DIR)
	PSET(2, SIDES)
side:
	PLOAD(Seek_blocks, DIR, BLOCK)
	PLOAD(Seek_blocks+8, DIR, COUNT)
#include "farthest.h"

	// A NaN may have picked the padding.
	SPLAT(Seek_last, DIR, DOT)
	IGT(INDEX, DOT, MASK)
	SELECT(MASK, DOT, INDEX, INDEX)
	STORE1(INDEX, Seek_Index, DIR)

	// The vector is 96·(index/8) + 4·(index%8) = 64·(index/8) + 4·index bytes in.
	SHR(INDEX, 3, DOT)
	SHL(DOT, 6, DOT)
	SHL(INDEX, 2, INDEX)
	IADD(DOT, INDEX, DOT)
	STORE1(DOT, Seek_offset, DIR)
	PLOAD32(Seek_offset, DIR, WORD32)
	PLOAD(Seek_blocks, DIR, BLOCK)
	PADD(BLOCK, WORD32, BLOCK)
	PLOAD32(0, BLOCK, WORD32)
	PSTORE32(WORD32, Seek_Found, DIR)
	PLOAD32(32, BLOCK, WORD32)
	PSTORE32(WORD32, Seek_Found+4, DIR)
	PLOAD32(64, BLOCK, WORD32)
	PSTORE32(WORD32, Seek_Found+8, DIR)

	POFFSET(Seek__size, DIR, DIR)
	LOOP(SIDES, side)
	POFFSET(4, LIST, LIST)
	LOOP(LISTED, pair)
