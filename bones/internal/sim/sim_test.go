package sim

import (
	"testing"

	"github.com/slate/slate/bones/internal/batch"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/state/statetest"
)

func TestStepMovesOnlyDueCharactersAndResetUndoesIt(t *testing.T) {
	s, runtime := statetest.New(t, 2)
	var batches batch.Set
	stepper, moving, hidden := NewStepper(s, 1), &s.Characters[0], &s.Characters[1]
	Rest(s, moving, None)
	Rest(s, hidden, None)
	hidden.Hidden = true
	batches.Update(s)
	s.Advance(1.0/60, 60, 8, &stepper.Schedule)
	stepper.Due = batches.AppendDue(nil, stepper.Passes)
	f, err := runtime.Begin()
	if err != nil {
		t.Fatal(err)
	}
	stepper.Nearby.Update(f, false)
	stepper.Run(f)
	if err := f.End(); err != nil {
		t.Fatal(err)
	}
	height := func(c *state.Character) float32 { return s.Points.Items[c.Points].Pos.Y }
	if height(moving) > -0.01 || height(hidden) != 0 {
		t.Errorf("the first tips are at heights %v and %v, want only the first to fall", height(moving), height(hidden))
	}
	if Reset(s, moving); height(moving) != 0 {
		t.Errorf("after a reset the tip is at %v", height(moving))
	}
}
