package snapshot

import (
	"errors"
	"testing"

	"github.com/slate/slate/bones/internal/state/statetest"
	"github.com/slate/slate/bones/internal/valid"
)

func TestSnapshotNeedsItsRigsAndRestoresTheHash(t *testing.T) {
	full, _ := statetest.New(t, 3)
	empty, _ := statetest.New(t, 0)
	full.Remove(&full.Characters[1])
	from, to := Codec{State: full}, Codec{State: empty}
	before := to.Hash()
	if err := to.Restore(from.Save(nil, false)); !errors.Is(err, valid.ErrSnapshot) || to.Hash() != before {
		t.Errorf("without rigs: got %v, want ErrSnapshot and no change", err)
	}
	if err := to.Restore(from.Save(nil, true)); err != nil || to.Hash() != from.Hash() {
		t.Errorf("with rigs: got %v, want the same hash", err)
	}
}
