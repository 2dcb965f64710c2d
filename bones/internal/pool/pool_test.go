package pool

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/arena"
)

func TestSizesWasteLittleAndAreOneToAClass(t *testing.T) {
	sizes := map[int]int{}
	for n := 1; n < 5000; n++ {
		class, size := classOf(n)
		if known, ok := sizes[class]; size < n || size > n+n/8+1 || ok && known != size || n > 16 && size%2 == 0 {
			t.Fatalf("%d records get class %d of size %d", n, class, size)
		}
		sizes[class] = size
	}
}

func TestRunsNeverOverlapAndAreReused(t *testing.T) {
	store := arena.NewStore(arena.StoreConfig{})
	defer store.Close()
	p, random := New[int](store, "test"), rand.New(rand.NewPCG(1, 2))
	type run struct {
		at int32
		n  int
	}
	var runs [20]run
	for round := range 5000 {
		id := round % len(runs)
		r := &runs[id]
		for _, owner := range p.Run(r.at, r.n) {
			if owner != id {
				t.Fatalf("run %d was overwritten by run %d", id, owner)
			}
		}
		p.Give(r.at, r.n)
		r.n = 13 * random.IntN(4)
		if err := p.Reserve(r.n); err != nil {
			t.Fatal(err)
		}
		r.at = p.Take(r.n)
		for i := range p.Run(r.at, r.n) {
			p.Items[int(r.at)+i] = id
		}
	}
	if most := len(runs) * (Size(13) + Size(26) + Size(39)); len(p.Items) > most {
		t.Errorf("the pool has %d records, over %d", len(p.Items), most)
	}
	if err := p.Fit(maxRecords + 1); !errors.Is(err, arena.ErrLimit) {
		t.Errorf("got %v for too many records", err)
	}
}
