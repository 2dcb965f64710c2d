package ccd

import (
	"slices"
	"testing"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/state/statetest"
)

// moved runs the stage as if the solver had moved one body along x.
func moved(w *statetest.World, id int32, x float32) (lost []int32) {
	s := &w.Bodies.States[id]
	s.WasCenter, s.WasRot, s.Center.X = s.Center, s.Rot, x
	var c Stage
	c.Init(&w.Colliders, &w.Pairs, &w.Settings, 1)
	c.Cover(w.Frame, state.Forecast{Dt: statetest.Dt}, statetest.Dt)
	bodies := slices.Repeat([]int32{id}, lanes.Width)
	lost = c.Run(w.Frame, nil, bodies, []body.Report{{NeedsBounds: 0xff}}, false)
	w.OK(c.Verify(bodies))
	return lost
}

func TestACentroidThatPassedThroughAWallIsPutBeforeIt(t *testing.T) {
	w := statetest.New(t)
	w.Cube(state.Static, 5, 0, 0)
	cube := w.Cube(state.Dynamic, 0, 0, 0)
	lost := moved(w, cube, 10)
	if x := w.Bodies.States[cube].Center.X; len(lost) != 0 || x != 4.25 {
		t.Errorf("the cube is at %v, and %v are lost", x, lost)
	}
}

func TestABodyThatLeavesTheBoundsGoesBackAndIsListed(t *testing.T) {
	w := statetest.New(t)
	cube := w.Cube(state.Dynamic, 999, 0, 0)
	if lost := moved(w, cube, 1001); !slices.Equal(lost, []int32{cube}) || w.Bodies.States[cube].Center.X != 999 {
		t.Errorf("the cube is at %v, and %v are lost", w.Bodies.States[cube].Center, lost)
	}
}
