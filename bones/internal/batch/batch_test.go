package batch

import (
	"testing"

	"github.com/slate/slate/bones/internal/clock"
	"github.com/slate/slate/bones/internal/state/statetest"
)

func TestBatchesStayFullAndHoldOnlyActiveCharacters(t *testing.T) {
	s, _ := statetest.New(t, MaxCharacters+2)
	var set Set
	update := func(batches int) {
		t.Helper()
		set.Update(s)
		set.checkInvariants(s)
		if due := set.AppendDue(nil, []clock.Pass{{Time: 1, Share: 1}}); len(due) != batches || len(due[0].Members) != MaxCharacters {
			t.Fatalf("%d batches are due, the first with %d members; want %d and a full one", len(due), len(due[0].Members), batches)
		}
	}
	hide := func(slot int, hidden bool) {
		s.Characters[slot].Hidden = hidden
		s.MarkChanged(&s.Characters[slot])
	}
	update(2)
	hide(0, true)
	hide(1, true)
	update(1)
	hide(0, false)
	update(1) // it is resuming
	update(2)
}
