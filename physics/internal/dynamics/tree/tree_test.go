package tree

import (
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// forest is a random tree in each lane.
type forest struct {
	nodes  []Node
	blocks []Block
	rows   []Row
}

func newForest(t *testing.T, seed uint64, joints int) (f forest) {
	r := rand.New(rand.NewPCG(seed, 4))
	vec := func() geom.Vec3 { return geom.Vec3{X: r.Float32() - 0.5, Y: r.Float32() - 0.5, Z: r.Float32() - 0.5} }
	f.nodes = make([]Node, (joints+1)*lanes.Width)
	for i := range f.nodes {
		s := body.State{Rot: geom.AxisAngle(vec(), 2), Principal: geom.Identity(), Turns: geom.Vec3{X: 1, Y: 1, Z: 1}}
		if r.IntN(6) > 0 {
			s.InvMass, s.InvMoments = s.Turns.Scale(r.Float32()), vec().Abs().Scale(10)
		}
		s.Inertia = s.WorldInertia()
		f.nodes[i].SetMass(&s, 1, 1)
		f.nodes[i].Vel = lanes.Row{Lin: vec(), Ang: vec()}
	}
	for child := joints; child > 0; child-- {
		k := Block{First: int32(len(f.rows)), Count: 1 + r.Int32N(MaxRows)}
		f.rows = append(f.rows, make([]Row, k.Count)...)
		for i := range lanes.Width {
			k.Parent[i], k.Child[i] = int32(r.IntN(child)*lanes.Width+i), int32(child*lanes.Width+i)
			for n := range k.Count {
				row := &f.rows[k.First+n]
				row.Parent.set(i, sixOf(&lanes.Row{Lin: vec(), Ang: vec()}))
				row.Child.set(i, sixOf(&lanes.Row{Lin: vec(), Ang: vec()}))
				row.Target[i], row.Compliance[i] = vec().X, 0.01*float32(r.IntN(4))
			}
		}
		f.blocks = append(f.blocks, k)
	}
	return forest{lanestest.Clone(t, f.nodes), lanestest.Clone(t, f.blocks), lanestest.Clone(t, f.rows)}
}

func (f forest) solve() {
	Factor(f.nodes, f.blocks, f.rows)
	Solve(f.nodes, f.blocks, f.rows)
}

func TestOneSolveSatisfiesEveryRow(t *testing.T) {
	before, f := newForest(t, 1, 30), newForest(t, 1, 30)
	f.solve()
	velocity := func(n int32) six {
		return sixOf(&before.nodes[n].Vel).addScaled(before.nodes[n].respond(sixOf(&f.nodes[n].Impulse)), 1)
	}
	for _, k := range f.blocks {
		for _, r := range f.rows[k.First:][:k.Count] {
			for i := range lanes.Width {
				miss := velocity(k.Parent[i]).dot(r.Parent.at(i)) + velocity(k.Child[i]).dot(r.Child.at(i)) + r.Compliance[i]*r.Change[i] - r.Target[i]
				if on := r.Compliance[i] > 0; on && !(lanes.Abs(miss) < 1e-3) || !on && r.Change[i] != 0 {
					t.Fatalf("a row of compliance %v misses by %v, with a change of %v", r.Compliance[i], miss, r.Change[i])
				}
			}
		}
	}
}

func TestKernelsMatchTwins(t *testing.T) {
	lanestest.NeedAsm(t)
	for _, joints := range []int{1, 9, chunk + 2} {
		want, got := newForest(t, 2, joints), newForest(t, 2, joints)
		lanestest.With(false, want.solve)
		lanestest.With(true, got.solve)
		lanestest.SameBits(t, "nodes", got.nodes, want.nodes)
		lanestest.SameBits(t, "rows", got.rows, want.rows)
	}
}

func TestFramesHoldTheLocals(t *testing.T) { lanestest.FramesHold(t, unsafe.Sizeof(locals{})) }
