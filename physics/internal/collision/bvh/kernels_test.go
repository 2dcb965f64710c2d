package bvh

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
)

// coarseBox has few distinct coordinates, so that boxes often just touch.
func coarseBox(r *rand.Rand) geom.Bounds {
	v := func(n int) geom.Vec3 {
		return geom.Vec3{X: float32(r.IntN(n)), Y: float32(r.IntN(n)), Z: float32(r.IntN(n))}.Scale(0.3)
	}
	lo := v(8).Sub(v(4))
	return geom.Bounds{Min: lo, Max: lo.Add(v(8))}
}

func randomNodes(t *testing.T, r *rand.Rand, n int) Nodes {
	nodes := Nodes(lanestest.Guarded[Node](t, n))
	for i := range nodes {
		nodes[i].Reset(0)
		for lane := range 1 + r.IntN(Width) {
			nodes[i].SetBox(lane, coarseBox(r))
			nodes[i].Child[lane] = NodeRef(r.Int32N(int32(n)))
			if lane > 0 && r.IntN(2) == 0 {
				nodes[i].Child[lane] = ItemRef(r.Int32())
			}
		}
	}
	return nodes
}

func TestNodeKernelsMatchTheirTwins(t *testing.T) {
	lanestest.NeedAsm(t)
	r := rand.New(rand.NewPCG(1, 2))
	nodes := randomNodes(t, r, 500)
	for i := range nodes {
		n := &nodes[i]
		var bounds [2]geom.Bounds
		lanestest.With(true, func() { bounds[0] = n.Bounds() })
		lanestest.With(false, func() { bounds[1] = n.Bounds() })
		lanestest.SameBits(t, "bounds", bounds[:1], bounds[1:])

		var costs [2]lanes.Float
		box := coarseBox(r)
		lanestest.With(true, func() { n.Costs(&box, 0.3, &costs[0]) })
		lanestest.With(false, func() { n.Costs(&box, 0.3, &costs[1]) })
		lanestest.SameBits(t, "costs", costs[:1], costs[1:])

		v := BoxQuery{Box: coarseBox(r), Reach: float32(r.IntN(2)) * 0.3, Gaps: lanes.Float{9, 9, 9, 9, 0.4, 0.4, 0.4, 0.4}}
		twin := v
		if got, want := nearAsm(n, &v), nearGo(n, &twin); got != want {
			t.Fatalf("near: lanes %08b, want %08b", got, want)
		}
		lanestest.SameBits(t, "gaps", v.Gaps[:], twin.Gaps[:])

		var p Path
		var enter [2]lanes.Float
		p.Aim(coarseBox(r), coarseBox(r).Min, r.Float32())
		if got, want := crossAsm(n, &p, &enter[0]), crossGo(n, &p, &enter[1]); got != want {
			t.Fatalf("cross: lanes %08b, want %08b", got, want)
		}
		lanestest.SameBits(t, "enter", enter[:1], enter[1:])
	}
}

func TestDescendMatchesItsTwin(t *testing.T) {
	lanestest.NeedAsm(t)
	r := rand.New(rand.NewPCG(3, 4))
	nodes := randomNodes(t, r, 6)
	nodePairs := func(n int) NodePairs { return NodePairs{lanestest.Guarded[Slot](t, n), lanestest.Guarded[Slot](t, n)} }
	for n := range 40 {
		in := nodePairs(n)
		for i := range n {
			in.From[i], in.To[i] = SlotOf(r.Int32N(6), r.IntN(Width)), SlotOf(r.Int32N(6), 0)
		}
		filter := []Filter{Later(), Only(AllLanes), Only(r.Uint32())}[n%3]
		var inner, items [2]NodePairs
		for i, asm := range []bool{true, false} {
			inner[i], items[i] = nodePairs(Width*n), nodePairs(Width*n)
			lanestest.With(asm, func() { nodes.Descend(in, &filter, &inner[i], &items[i]) })
		}
		for _, m := range [][2]NodePairs{inner, items} {
			if !slices.Equal(m[0].From, m[1].From) || !slices.Equal(m[0].To, m[1].To) {
				t.Fatalf("%d nodePairs gave %v, want %v", n, m[0], m[1])
			}
		}
	}
}

// Centres that double in distance are the worst case for halving space.
func TestSplitBoundsTheDepth(t *testing.T) {
	var items []Item
	for x := float32(1e-30); x < 1e30; x *= 2 {
		for axis := range 3 {
			for range 3 {
				var it Item
				it.Center[axis] = x
				items = append(items, it)
			}
		}
	}
	var deepest func(items []Item, depth int) int
	deepest = func(items []Item, depth int) (most int) {
		if len(items) <= Width {
			return depth + 1
		}
		var cuts [Width + 1]int32
		for i := range Split(items, depth, &cuts) {
			if cuts[i] == cuts[i+1] {
				t.Fatalf("an empty run in %v", cuts)
			}
			most = max(most, deepest(items[cuts[i]:cuts[i+1]], depth+1))
		}
		return most
	}
	if depth := deepest(items, 0); depth > spatialDepth+4 {
		t.Errorf("%d items lie %d deep", len(items), depth)
	}
}
