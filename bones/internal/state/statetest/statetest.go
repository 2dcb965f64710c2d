// Package statetest makes small states for the tests of the stages.
package statetest

import (
	"errors"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/geom"
)

// Strand returns a rig in which a spring of three bones, each 0.1 long, sticks out along +X under gravity.
func Strand(t testing.TB) *rig.Rig {
	def := rigdef.Rig{Springs: make([]rigdef.Spring, 1)}
	for n := range 4 {
		def.Nodes = append(def.Nodes, rigdef.Node{Parent: n - 1, Pos: geom.Vec3{X: 0.1}})
		params := rigdef.JointParams{Drag: 0.5, GravityPower: 1, GravityDir: geom.Vec3{Y: -1}}
		def.Springs[0].Joints = append(def.Springs[0].Joints, rigdef.Joint{Node: n, Params: params})
	}
	r, err := rig.New(def)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// New returns a state with count strands, the nth at n metres along +Z, and a runtime of one worker.
func New(t testing.TB, count int) (*state.State, *slate.Runtime) {
	runtime, err := slate.New(slate.Config{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	s, r := new(state.State), Strand(t)
	s.Open(runtime.NewStore(), state.Config{Rate: 60, MaxSteps: 8, MaxCharacters: 1000}, 1)
	t.Cleanup(func() {
		if err := errors.Join(s.Store.Close(), runtime.Close()); err != nil {
			t.Error(err)
		}
	})
	for n := range count {
		c, err := s.Add(r, geom.Transform{Pos: geom.Vec3{Z: float32(n)}})
		if err != nil {
			t.Fatal(err)
		}
		c.DistanceInterval = 1
	}
	return s, runtime
}
