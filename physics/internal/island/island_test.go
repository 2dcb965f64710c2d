package island

import (
	"slices"
	"testing"

	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/state/statetest"
	"github.com/slate/slate/physics/internal/tolerance"
)

func TestOnlyAnIslandThatHasRestedAsAWholeSleeps(t *testing.T) {
	w := statetest.New(t)
	a, b, alone := w.Cube(state.Dynamic, 0, 0, 0), w.Cube(state.Dynamic, 0, 1, 0), w.Cube(state.Dynamic, 9, 0, 0)
	w.Touch(a, b)
	var planner Planner
	planner.Init(&w.Data)
	planner.Build(w.Frame, statetest.Dt)
	w.OK(Verify(&w.Plan, &w.Bodies, &w.Pairs))
	for _, id := range w.Bodies.Stepped {
		s := &w.Bodies.States[id]
		s.WasCenter, s.WasRot, s.Rest = s.Center, s.Rot, tolerance.SleepTime
	}
	sleepers := func(moving uint8) []int32 {
		return Sleepers(w.Frame.Worker().Scratch(), &w.Data, []body.Report{{Moving: moving}}, statetest.Dt)
	}
	if got := sleepers(1 << 1); !slices.Equal(got, []int32{alone}) {
		t.Errorf("with the second body moving, %v sleep", got)
	}
	if got := sleepers(0); !slices.Equal(got, []int32{a, b, alone}) {
		t.Errorf("with none moving, %v sleep", got)
	}
	w.Settings.Gravity.Y = -10
	if got := sleepers(0); len(got) != 0 {
		t.Errorf("%v sleep while they fall", got)
	}
	if w.Sleep([]int32{alone}); Verify(&w.Plan, &w.Bodies, &w.Pairs) == nil {
		t.Error("Verify misses that the plan has a sleeping body")
	}
}
