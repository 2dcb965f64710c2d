package vocabulary

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
)

func TestMacrosMatchGo(t *testing.T) {
	lanestest.NeedAsm(t)
	r := rand.New(rand.NewPCG(1, 1))
	special := []float64{0, math.Copysign(0, -1), 1, math.NaN(), math.Inf(1), math.Inf(-1), 1e-42}
	float := func() float32 {
		if r.IntN(4) == 0 {
			return float32(special[r.IntN(len(special))])
		}
		return float32(r.NormFloat64())
	}
	quat := func() geom.Quat { return geom.Quat{X: float(), Y: float(), Z: float(), W: float()} }
	blocks, table := make([]block, 500), make([]geom.Quat, 20)
	for b := range blocks {
		for i, record := range r.Perm(len(table))[:lanes.Width] {
			blocks[b].a.Set(i, quat())
			blocks[b].b.Set(i, quat())
			blocks[b].index[i] = int32(record)
		}
	}
	gotBlocks, gotTable := lanestest.Clone(t, blocks), lanestest.Clone(t, table)
	lanestest.With(false, func() { exercise(blocks, table) })
	lanestest.With(true, func() { exercise(gotBlocks, gotTable) })
	lanestest.SameBits(t, "blocks", gotBlocks, blocks)
	lanestest.SameBits(t, "table", gotTable, table)
}
