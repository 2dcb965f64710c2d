// Package vocabulary tests the macros of package lanes. It is also the smallest
// example of a kernel: a Go twin, one body, and an entry point for each architecture.
package vocabulary

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// block holds the operands and the result of each kind of macro.
type block struct {
	a, b                            lanes.Quat
	index                           lanes.Int
	quotient, root, min, max        lanes.Float
	minMemory, maxMemory, selected  lanes.Float
	signs, swapped, splat, integers lanes.Float
	product, gathered               lanes.Quat
	rotated, unrotated, cross       lanes.Vec3
	less, anyLess                   uint32
	_                               [6]uint32
}

// exercise fills in the results of each block, and overwrites the records it read with b.
func exercise(blocks []block, table []geom.Quat) {
	if lanes.Asm {
		exerciseAsm(&blocks[0], len(blocks), &table[0])
		return
	}
	for i := range blocks {
		exerciseBlock(&blocks[i], table)
	}
}

func exerciseBlock(k *block, table []geom.Quat) {
	for i := range lanes.Width {
		a, b := k.a.At(i), k.b.At(i)
		k.quotient[i], k.root[i] = a.X/b.X, geom.Sqrt(a.X)
		k.min[i], k.max[i] = lanes.Min(a.X, b.X), lanes.Max(a.X, b.X)
		k.minMemory[i], k.maxMemory[i] = k.min[i], k.max[i]
		k.selected[i] = b.Y
		if a.X < b.X {
			k.selected[i] = a.Y
			k.less |= 1 << i
			k.anyLess = 1
		}
		k.signs[i] = -lanes.Abs(a.X)
		k.swapped[i] = k.a.X[i^7]
		k.splat[i] = k.a.X[3] + 0.5
		k.integers[i] = float32(int32(math.Float32bits(a.X)<<3>>20) - k.index[i])
		k.product.Set(i, a.Mul(b))
		v := geom.Vec3{X: b.X, Y: b.Y, Z: b.Z}
		k.rotated.Set(i, a.Rotate(v))
		k.unrotated.Set(i, a.Unrotate(v))
		k.cross.Set(i, geom.Vec3{X: a.X, Y: a.Y, Z: a.Z}.Cross(v))
		k.gathered.Set(i, table[k.index[i]])
		table[k.index[i]] = b
	}
}
