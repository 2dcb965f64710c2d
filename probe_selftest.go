package slate

import (
	"errors"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/kernels"
)

// selfTest compares the kernels in use with scalar Go, on each kind of instruction.
func selfTest() error {
	blocks := make([]block, 3)
	fill(blocks, 5)
	blocks[2][3][1] ^= 9
	if blocks[1][2][7] != 5 || fold(blocks) != (lanes.Int{1: 9}) {
		return errors.New("filling and reading memory disagree")
	}

	const n = 2*lanes.Width + 3 // whole blocks and a tail
	v, moved := kernels.Make[kernels.Vec3s](n), kernels.Make[kernels.Vec3s](n)
	q, blend := kernels.Make[kernels.Quats](n), kernels.Make[kernels.Quats](n)
	for i := range n {
		x := float32(i - 7)
		v.Set(i, geom.Vec3{X: x, Y: 0.3, Z: 1 / (x + 0.5)})
		q.Set(i, geom.Quat{X: 0.1, Y: x, Z: -0.7, W: 2}.Normalize())
	}
	kernels.Rotate(moved, q, v)
	kernels.Normalize(moved, moved)
	kernels.MulQuats(blend, q, q)
	kernels.Nlerp(blend, q, blend, 0.3)
	for i := range n {
		r := q.At(i)
		if got, want := moved.At(i), r.Rotate(v.At(i)).Normalize(); got != want {
			return fmt.Errorf("rotating and normalising gives %v, not %v", got, want)
		}
		if got, want := blend.At(i), r.Nlerp(r.Mul(r), 0.3); got != want {
			return fmt.Errorf("multiplying and blending gives %v, not %v", got, want)
		}
	}
	return nil
}
