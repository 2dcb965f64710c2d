package state_test

import (
	"testing"

	"github.com/slate/slate/bones/internal/state/statetest"
	"github.com/slate/slate/geom"
)

func TestSlotsAndRigsAreReleasedWithTheirCharacters(t *testing.T) {
	s, _ := statetest.New(t, 2)
	r, nodes := s.RigOf(&s.Characters[0]), s.Characters[0].Nodes
	s.Remove(&s.Characters[0])
	c, err := s.Add(r, geom.Transform{})
	if err != nil || c.Slot != 0 || c.Generation != 2 || c.Nodes != nodes {
		t.Fatalf("got %+v and %v, want the freed slot and records in their second generation", c, err)
	}
	s.Remove(&s.Characters[0])
	if s.Remove(&s.Characters[1]); s.Rigs.Count() != 0 {
		t.Error("a rig with no user is still known")
	}
}
