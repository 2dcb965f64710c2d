package ids

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/slate/slate/arena"
)

func TestSetMatchesAMap(t *testing.T) {
	store := arena.NewStore(arena.StoreConfig{})
	defer store.Close()
	r, model := rand.New(rand.NewPCG(7, 7)), map[int32]bool{}
	var s Set
	for i := range 1500 {
		free := int32(1)
		for model[free] {
			free++
		}
		if got := s.Free(); got != free {
			t.Fatalf("the lowest free id is %d, want %d", got, free)
		}
		id := []int32{free, free, 1 + r.Int32N(200), 1 + r.Int32N(20000)}[r.IntN(4)]
		if err := s.Reserve(store, int(id)+1); err != nil {
			t.Fatal(err)
		}
		switch {
		case i == 900:
			s.Clear()
			clear(model)
		case model[id]:
			s.Remove(id)
			delete(model, id)
		case i%2 == 0:
			s.AddShared(id)
			model[id] = true
		default:
			s.Add(id)
			model[id] = true
		}
		if s.Has(id) != model[id] || s.Has(-1) || s.Count() != len(model) ||
			i%100 == 0 && !slices.Equal(slices.Collect(s.All), slices.Sorted(maps.Keys(model))) {
			t.Fatalf("after change %d, of %d, the set differs from the map", i, id)
		}
	}
}
