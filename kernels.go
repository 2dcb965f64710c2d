package slate

import (
	"slices"

	"github.com/slate/slate/internal/clock"
	"github.com/slate/slate/internal/lanes"
)

// cycles reads a counter that ticks at a constant rate.
func cycles() uint64 {
	if lanes.Asm {
		return cyclesAsm()
	}
	return uint64(clock.Now())
}

// A block is two cache lines.
type block [4]lanes.Int

// blocksPerCall is 256 KiB, some tens of µs in which a kernel cannot be preempted.
const blocksPerCall = 2048

// fill sets every word of blocks.
func fill(blocks []block, word int32) {
	for part := range slices.Chunk(blocks, blocksPerCall) {
		fillPart(part, word)
	}
}

//go:noinline
func fillPart(blocks []block, word int32) {
	if lanes.Asm {
		fillAsm(&blocks[0], len(blocks), word)
		return
	}
	row := lanes.Int{word, word, word, word, word, word, word, word}
	for i := range blocks {
		blocks[i] = block{row, row, row, row}
	}
}

// fold returns the exclusive or of all rows, so reading every word.
func fold(blocks []block) (result lanes.Int) {
	for part := range slices.Chunk(blocks, blocksPerCall) {
		foldPart(part, &result)
	}
	return result
}

//go:noinline
func foldPart(blocks []block, result *lanes.Int) {
	if lanes.Asm {
		foldAsm(&blocks[0], len(blocks), result)
		return
	}
	for i := range blocks {
		b := &blocks[i]
		for lane := range lanes.Width {
			result[lane] ^= b[0][lane] ^ b[1][lane] ^ b[2][lane] ^ b[3][lane]
		}
	}
}

// chains are enough independent products and sums to keep every arithmetic unit busy.
type chains struct {
	products, sums [7]lanes.Float
	operand        lanes.Float
}

const (
	arithmeticRounds = 4096
	arithmeticFlops  = arithmeticRounds * 14 * lanes.Width
)

// arithmetic multiplies each product by the operand, and adds it to each sum,
// arithmeticRounds times.
//
//go:noinline
func arithmetic(c *chains) {
	if lanes.Asm {
		arithmeticAsm(c, arithmeticRounds)
		return
	}
	for range arithmeticRounds {
		for row := range c.products {
			for lane, x := range c.operand {
				c.products[row][lane] *= x
				c.sums[row][lane] += x
			}
		}
	}
}
