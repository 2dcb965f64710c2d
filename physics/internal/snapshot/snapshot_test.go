package snapshot

import (
	"errors"
	"testing"

	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/state/statetest"
)

func TestAStateSurvivesASnapshot(t *testing.T) {
	from, to := statetest.New(t), statetest.New(t)
	from.Touch(from.Cube(state.Static, 0, 0, 0), from.Cube(state.Dynamic, 0, 1, 0))
	from.Kinds()
	from.Events.Publish()
	var source, c Codec
	empty := c.Hash(&to.Data)
	if err := c.Restore(source.Save(nil, &from.Data, false), &to.Data); !errors.Is(err, ErrUnusable) || c.Hash(&to.Data) != empty {
		t.Errorf("without its shapes the snapshot gave %v, or changed the state", err)
	}
	to.OK(c.Restore(source.Save(nil, &from.Data, true), &to.Data))
	to.OK(to.Verify())
	if c.Hash(&to.Data) != source.Hash(&from.Data) || c.Hash(&to.Data) == empty || to.Pairs.Touching.Count() != 1 {
		t.Error("the restored state is not the saved one")
	}
}
