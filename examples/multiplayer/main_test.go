package main

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/slate/slate"
)

func TestMain(m *testing.M) {
	if os.Getenv(joinVariable) != "" {
		main()
		return
	}
	m.Run()
}

func TestAllClientsConverge(t *testing.T) {
	if testing.Short() {
		t.Skip("plays for some seconds, and starts a process")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	rt := must(slate.New(slate.Config{Workers: 1}))
	defer rt.Close()
	o, err := match(ctx, rt)
	if err != nil {
		t.Fatal(err)
	}
	for i, off := range o.errors {
		if !(off < 0.002) {
			t.Errorf("client %d is off by %v m", i+1, off)
		}
	}
	if o.shots == 0 || 4*o.hits < 3*o.shots || o.plainHits >= o.hits {
		t.Errorf("%d of %d shots hit, and %d without compensation", o.hits, o.shots, o.plainHits)
	}
	start := newGame(rt)
	defer start.Close()
	moved := 0
	for id, pos := range start.positions() {
		if o.positions[id].Sub(pos).Len() > 1 {
			moved++
		}
	}
	if added := len(o.positions) - len(start.positions()); moved != seats || added != crates {
		t.Errorf("%d players moved, and %d crates fell", moved, added)
	}
}
