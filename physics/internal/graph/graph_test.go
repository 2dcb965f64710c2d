package graph

import (
	"errors"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/arena"
)

func TestEdgesAndKeysMatchAMap(t *testing.T) {
	const bodies = 20
	store := arena.NewStore(arena.StoreConfig{})
	defer store.Close()
	r, model := rand.New(rand.NewPCG(8, 8)), map[int32][2]int32{}
	var edges Edges
	var keys Keys
	for range 2000 {
		id, a := 1+r.Int32N(120), 1+r.Int32N(bodies-1)
		b := 1 + (a+r.Int32N(bodies-2))%(bodies-1)
		if err := errors.Join(edges.ReserveBodies(store, bodies), edges.Reserve(store, int(id)+1), keys.Reserve(store, keys.Len()+1)); err != nil {
			t.Fatal(err)
		}
		if ends, ok := model[id]; ok {
			a, b = ends[0], ends[1]
			edges.Unlink(id)
			keys.Remove(b, a)
			delete(model, id)
		} else {
			edges.Link(id, a, b)
			keys.Add(a, b)
			model[id] = [2]int32{a, b}
		}
		want, joined := map[int32]int32{}, false
		for id, ends := range model {
			if ends[0] == a || ends[1] == a {
				want[id] = ends[0] + ends[1] - a
				joined = joined || want[id] == b
			}
			if !keys.Has(ends[0], ends[1]) {
				t.Fatalf("the keys lost %v", ends)
			}
		}
		if got := maps.Collect(edges.Of(a)); !maps.Equal(got, want) || keys.Has(a, b) != joined || edges.Len() != len(model) {
			t.Fatalf("body %d has the edges %v, want %v, or the keys are wrong", a, got, want)
		}
	}
}
