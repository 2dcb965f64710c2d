package tree

import (
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
)

var random = rand.New(rand.NewPCG(1, 2))

func randomVec() geom.Vec3 {
	return geom.Vec3{X: random.Float32() - 0.5, Y: random.Float32() - 0.5, Z: random.Float32() - 0.5}
}

func randomSimilarity() Similarity {
	return Similarity{randomVec(), random.Float32() - 2, geom.AxisAngle(randomVec(), 2)}
}

// forked returns a placement with one root, node 1, under which hang the lines 2 to 4, 5 to 7 and 8 to 9.
func forked() *Tree {
	t := &Tree{
		Skeleton: &Skeleton{Parent: []int32{0, 0, 1, 2, 3, 1, 5, 6, 1, 8}, End: []int32{10, 10, 5, 5, 5, 8, 8, 8, 10, 10}},
		State:    &State{Count: 10}, Nodes: make([]Node, 10), Poses: make([]Pose, 10), Frame: 1, Time: 1,
	}
	t.Root.Current = randomSimilarity()
	for n := range t.Nodes {
		t.Nodes[n].Local = randomSimilarity()
	}
	t.InvalidateAll()
	return t
}

func TestOnlyChangedSubtreesAreComputed(t *testing.T) {
	tree := forked()
	computes := func(last int32, want int) {
		t.Helper()
		if got := tree.RefreshTo(last); got != want {
			t.Errorf("up to node %d, %d transforms were computed, want %d", last, got, want)
		}
	}
	computes(9, 10)
	computes(9, 0)
	tree.Move(8, randomVec(), geom.Identity())
	tree.Move(3, randomVec(), geom.Identity())
	computes(2, 0)
	computes(3, 1)
	computes(9, 3)
	tree.Move(3, tree.Poses[3].Current.Pos, geom.Identity())
	computes(9, 0)
}

func TestAnyOrderOfWritesAndReadsIsRight(t *testing.T) {
	tree := forked()
	var walk func(n int32) Similarity
	walk = func(n int32) Similarity {
		if n == 0 {
			return tree.Root.Current
		}
		return new(walk(tree.Parent[n])).Mul(&tree.Nodes[n].Local)
	}
	for range 5000 {
		switch n := random.Int32N(10); {
		case random.IntN(2) == 0:
			if tree.RefreshTo(n); tree.Nodes[n].World != walk(n) {
				t.Fatalf("node %d is out of date", n)
			}
		case n == 0:
			tree.Root.Current = randomSimilarity()
			tree.InvalidateAll()
		default:
			tree.Move(n, randomVec(), randomSimilarity().Rot)
		}
	}
}

func TestMatrixKernelsMatchTheirTwins(t *testing.T) {
	lanestest.NeedAsm(t)
	tree := &Tree{State: new(State), Nodes: lanestest.Guarded[Node](t, 20)}
	for n := range tree.Nodes {
		tree.Nodes[n].World = randomSimilarity()
	}
	lengths := []int{chunk, chunk + 3, chunk + 11}
	for n := range 68 {
		lengths = append(lengths, n)
	}
	for _, n := range lengths {
		nodes, right := lanestest.Guarded[int32](t, n), lanestest.Guarded[geom.Affine](t, n)
		for i := range n {
			nodes[i], right[i] = random.Int32N(20), geom.NewAffine(randomVec(), randomSimilarity().Rot, randomVec())
		}
		got, want := lanestest.Guarded[geom.Affine](t, n), make([]geom.Affine, n)
		lanestest.With(false, func() { tree.WorldMatrices(nodes, want) })
		lanestest.With(true, func() { tree.WorldMatrices(nodes, got) })
		lanestest.SameBits(t, "matrices", got, want)
		lanestest.With(false, func() { Multiply(want, right, want) })
		lanestest.With(true, func() { Multiply(got, right, got) })
		lanestest.SameBits(t, "products", got, want)
	}
}
