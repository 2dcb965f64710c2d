package arena

import (
	"errors"
	"maps"
	"math"
	"testing"

	"github.com/slate/slate/internal/systest"
	"github.com/slate/slate/mem"
)

func newStore(t testing.TB, config StoreConfig) *Store {
	s := NewStore(config)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func grow[T any](t testing.TB, s *Store, purpose string, old []T, capacity int) []T {
	t.Helper()
	block, err := Grow(s, purpose, old, capacity)
	check(t, err)
	return block
}

func TestStoreCountsByPurpose(t *testing.T) {
	source := &ledger{}
	s := newStore(t, StoreConfig{Source: source})
	bodies := grow[int64](t, s, "bodies", nil, 10)
	bodies = grow(t, s, "bodies", bodies, 11)
	grow[byte](t, s, "tree", nil, 100)
	big := grow[byte](t, s, "tree", nil, 1<<20)
	if got := s.ByPurpose(); cap(bodies) != 20 || !maps.Equal(got, map[string]int{"bodies": 160, "tree": 100 + 1<<20}) {
		t.Errorf("got %v", got)
	}
	if Release(s, big); s.Bytes() != 260 || s.Held() != minSlab || len(source.lent) != 1 {
		t.Errorf("%d bytes in %d, %d chunks", s.Bytes(), s.Held(), len(source.lent))
	}
	refusal(t, ErrStale, func() { Release(s, big) })
	refusal(t, ErrStale, func() { Release(s, bodies[1:2]) })
	refusal(t, ErrStale, func() { _, _ = Grow(s, "", make([]int64, 1), 2) })

	source.refuse = true
	if got, err := Grow(s, "bodies", bodies, 1<<20); err == nil || address(got) != address(bodies) || s.Bytes() != 260 {
		t.Errorf("with the source dry: %v", err)
	}
	check(t, s.Close())
	Release(s, bodies)
	if _, err := Grow(s, "", bodies, 99); !errors.Is(err, ErrClosed) || len(source.lent) != 0 || s.Bytes() != 0 {
		t.Errorf("closed: %v, %d chunks", err, len(source.lent))
	}
}

func TestStoreLimit(t *testing.T) {
	s := newStore(t, StoreConfig{})
	s.SetLimit(1000)
	var block []int32
	for n := 1; n <= 250; n++ {
		if block = grow(t, s, "", block, n); s.Bytes() > 1000 {
			t.Fatalf("%d bytes for %d items", s.Bytes(), n)
		}
	}
	if _, err := Grow(s, "", block, 251); !errors.Is(err, ErrLimit) {
		t.Errorf("got %v", err)
	}
	s.SetLimit(0)
	grow(t, s, "", block, 251)
}

func TestLargeBlocksGrowByTenthsAndSeldomMove(t *testing.T) {
	top := 12 << 20
	if testing.Short() {
		top = 3 << 20
	}
	for _, config := range []StoreConfig{{Memory: mem.Config{Pages: mem.Transparent}}, {Source: &ledger{}}} {
		s := newStore(t, config)
		block, moves := grow[byte](t, s, "", nil, largeBlock), 0
		for mark := byte(1); cap(block) < top; mark++ {
			old := block[:cap(block)]
			old[0], old[len(old)-1] = mark, mark
			if block = grow(t, s, "", old, len(old)+1); address(block) != address(old) {
				moves++
			}
			if cap(block) != len(old)+len(old)/10 || s.Bytes() != cap(block) || s.Held() < s.Bytes() || s.Held() > 3*s.Bytes() ||
				block[0] != mark || block[len(old)-1] != mark || !isZero(block[len(old):cap(block)]) {
				t.Fatalf("%d bytes grow to %d: %d in %d", len(old), cap(block), s.Bytes(), s.Held())
			}
		}
		if Release(s, block); moves > 6 || mem.Mapped && config.Source == nil && moves > 3 || s.Held() != 0 {
			t.Errorf("%d moves, and %d bytes still held", moves, s.Held())
		}
	}
}

func TestStoreReusesSmallBlocks(t *testing.T) {
	s := newStore(t, StoreConfig{})
	for i := range 2000 {
		Release(s, grow[byte](t, s, "", nil, 1+i*997%maxSmall))
	}
	if s.Held() > 4*minSlab {
		t.Errorf("%d bytes held", s.Held())
	}
}

func TestGrowthMakesNoGarbage(t *testing.T) {
	if !mem.Mapped || testing.CoverMode() != "" {
		t.Skip("regions or their records are on the heap")
	}
	if n := systest.Allocations(func() func() {
		s, arrays := newStore(t, StoreConfig{}), make([][]byte, 10)
		size := 8 << 10
		return func() {
			for range 3 {
				for i := range arrays {
					arrays[i] = grow(t, s, "", arrays[i], size)
				}
				size *= 2
			}
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func newPool[T any](t testing.TB, s *Store) *Pool[T] {
	t.Helper()
	p, err := NewPool[T](s, "pool")
	check(t, err)
	return p
}

func TestPoolRefusesStaleHandles(t *testing.T) {
	s := newStore(t, StoreConfig{})
	p := newPool[int](t, s)
	first, _, err := p.Get()
	check(t, err)
	check(t, p.Put(first))
	stale := func(h Handle) {
		t.Helper()
		if live := p.Len(); p.At(h) != nil || !errors.Is(p.Put(h), ErrStale) || p.Len() != live {
			t.Fatalf("%v is accepted", h)
		}
	}
	stale(first)
	stale(Handle{0, 2}) // the vacant slot's own generation
	second, _, _ := p.Get()
	for _, h := range []Handle{first, {}, {1, 1}, {math.MaxUint32, 1}} {
		stale(h)
	}

	second.generation, p.slot(0).generation = math.MaxUint32, math.MaxUint32
	check(t, p.Put(second))
	third, _, _ := p.Get()
	if stale(Handle{}); third.index == second.index {
		t.Error("a slot's generations wrapped around")
	}

	check(t, s.Close())
	stale(third)
	if _, _, err := p.Get(); !errors.Is(err, ErrClosed) {
		t.Errorf("closed: %v", err)
	}
}
