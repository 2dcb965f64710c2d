//go:build slatecheck

package arena

import (
	"testing"

	"github.com/slate/slate/internal/systest"
	"github.com/slate/slate/mem"
)

func TestCheckedPoisonsWhatIsFreed(t *testing.T) {
	poisoned := func(how string, v int32) {
		t.Helper()
		if v != -1 {
			t.Errorf("after %s it reads %d", how, v)
		}
	}
	a := open(t, Config{Buffer: make([]byte, 1024)})
	kept, m := New[int32](a), a.Mark()
	rewound, hole, newest := New[int32](a), New[int32](a), New[int32](a)
	Delete(a, hole)
	poisoned("a free out of order", *hole)
	Delete(a, newest)
	poisoned("a free", *newest)
	a.Rewind(m)
	if poisoned("a rewind", *rewound); *kept != 0 {
		t.Error("a live value is poisoned")
	}
	a.Reset()
	poisoned("a reset", *kept)

	s := newStore(t, StoreConfig{})
	block := grow[int32](t, s, "", nil, 4)[:4]
	Release(s, block)
	poisoned("a release", block[3])
	p := newPool[int32](t, s)
	h, object, _ := p.Get()
	check(t, p.Put(h))
	poisoned("a put", *object)
}

func TestCheckedUseAfterResetFaults(t *testing.T) {
	if !mem.Mapped {
		t.Skip("regions are on the heap")
	}
	a := open(t, Config{})
	stale := New[int32](a)
	for resets := range quarantine {
		a.Reset()
		if *New[int32](a) = 1; systest.Recover(func() { *stale = 1 }) == nil {
			t.Fatalf("no fault after %d resets", resets+1)
		}
	}
}
