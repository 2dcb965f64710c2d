// Package statetest builds small states for the stages' tests.
package statetest

import (
	"errors"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/state"
)

// World is a state, and an open frame in which to run stages on it.
type World struct {
	state.Data
	Frame *slate.Frame
	t     testing.TB
}

// Dt is the length of the tests' steps, in seconds.
const Dt = float32(1) / 60

// New returns an empty world with no gravity, which ends with the test.
func New(t testing.TB) *World {
	w := &World{t: t}
	rt, err := slate.New(slate.Config{})
	w.OK(err)
	settings := state.Settings{HitSpeed: 1, Bounds: geom.Bounds{}.Expand(1000)}
	w.OK(w.Init(rt.NewStore(), rt.Workers(), settings, state.Limits{Bodies: check.MaxCount, Joints: check.MaxCount}))
	w.Frame, err = rt.Begin()
	w.OK(err)
	t.Cleanup(func() { w.OK(errors.Join(w.Frame.End(), w.Store.Close(), rt.Close())) })
	return w
}

// OK ends the test on an error.
func (w *World) OK(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Cube adds a body of one cube of 1 m, and returns its number, which is also its part's.
func (w *World) Cube(kind state.Kind, x, y, z float32) int32 {
	cube, err := collider.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})
	w.OK(errors.Join(err, w.RoomForBodies(1, 1)))
	def := state.BodyDef{Kind: kind, Pose: geom.Transform{Pos: geom.Vec3{X: x, Y: y, Z: z}, Rot: geom.Identity()}}
	def.Dynamics.GravityScale = 1
	return w.AddBody(&def, []state.PartDef{{Shape: cube, Local: geom.Transform{Rot: geom.Identity()}, Material: state.Material{Density: 1}}})
}

// Touch gives two parts a pair with one point of contact, and returns its number.
func (w *World) Touch(a, b int32) int32 {
	s := &w.Pairs
	id := s.Edges.Live.Free()
	if !s.Add(&w.Colliders, a, b) {
		w.t.Fatal("no room for a pair")
	}
	info := &s.Infos[id]
	s.Manifolds.Replace(info.First, 0, []collide.Manifold{{Normal: geom.Vec3{Y: 1}, Count: 1}}, &s.CachedPoses[id])
	info.Count = 1
	w.CommitPairs(w.Frame.Worker().Scratch(), []state.PairChanges{{Word: id / 64, Recounted: 1 << (id % 64)}})
	return id
}

// Kinds describes the logged events, and returns their kinds.
func (w *World) Kinds() (kinds []state.EventKind) {
	state.Describe(w.Events.All, &w.Colliders, &w.Pairs)
	for _, e := range w.Events.All {
		kinds = append(kinds, e.Kind)
	}
	return kinds
}
