package nearby

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/slate/slate/geom"
)

func TestTreeFindsWhatAScanDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	box := func() geom.Bounds {
		p := geom.Vec3{X: random.Float32(), Y: random.Float32(), Z: random.Float32()}
		return geom.Bounds{Min: p, Max: p}.Expand(0.2 * random.Float32())
	}
	var tree boxTree
	for round := range 400 {
		if round%10 == 0 {
			tree.resize(random.IntN(1 + round/4))
		}
		for range len(tree.boxes) / 2 {
			tree.set(random.Int32N(int32(len(tree.boxes))), []geom.Bounds{box(), box(), box(), nowhere, everywhere}[random.IntN(5)])
		}
		tree.update()
		var want []int32
		query := box()
		for i, b := range tree.boxes {
			if b.Overlaps(query) {
				want = append(want, int32(i))
			}
		}
		if got := tree.query(query, nil); !slices.Equal(got, want) {
			t.Fatalf("round %d: found %v, want %v", round, got, want)
		}
	}
}
