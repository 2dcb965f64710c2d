package state_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/state/statetest"
)

func TestABodyTakesTheLowestFreeNumberAndANewGeneration(t *testing.T) {
	w := statetest.New(t)
	first, _ := w.Cube(state.Dynamic, 0, 0, 0), w.Cube(state.Dynamic, 5, 0, 0)
	old := w.Bodies.Handle(first)
	w.RemoveBody(first)
	if again := w.Cube(state.Static, 0, 0, 0); again != first || w.Bodies.Has(old) || !w.Bodies.Has(w.Bodies.Handle(again)) {
		t.Errorf("got number %d for %d, and the old handle is live: %v", again, first, w.Bodies.Has(old))
	}
	w.OK(w.Verify())
}

func TestWakingSpreadsThroughContactsButNotThroughTheGround(t *testing.T) {
	w := statetest.New(t)
	ground, lower, upper, beside := w.Cube(state.Static, 0, 0, 0), w.Cube(state.Dynamic, 0, 1, 0), w.Cube(state.Dynamic, 0, 2, 0), w.Cube(state.Dynamic, 1, 0, 0)
	w.Touch(ground, lower)
	w.Touch(lower, upper)
	w.Touch(ground, beside)
	w.Sleep([]int32{lower, upper, beside})
	w.Wake(upper)
	if awake := &w.Bodies.Awake; !awake.Has(lower) || awake.Has(beside) || w.Pairs.Active.Count() != 2 {
		t.Errorf("lower is awake: %v; beside: %v; %d pairs are active", awake.Has(lower), awake.Has(beside), w.Pairs.Active.Count())
	}
	w.OK(w.Verify())
}

func TestRemovingABodyEndsItsTouches(t *testing.T) {
	w := statetest.New(t)
	a, b := w.Cube(state.Static, 0, 0, 0), w.Cube(state.Dynamic, 0, 1, 0)
	w.Touch(a, b)
	w.Kinds()
	w.RemoveBody(b)
	if kinds := w.Kinds(); !slices.Equal(kinds, []state.EventKind{state.ContactBegin, state.ContactEnd}) || w.Pairs.Edges.Len() != 0 {
		t.Errorf("the events are %v, and %d pairs are left", kinds, w.Pairs.Edges.Len())
	}
}

func TestVerifyNamesWhatIsWrong(t *testing.T) {
	w := statetest.New(t)
	w.Bodies.Awake.Add(w.Cube(state.Static, 0, 0, 0))
	if err := w.Verify(); err == nil || !strings.Contains(err.Error(), "an awake body can move") {
		t.Errorf("got %v for an awake static body", err)
	}
}
