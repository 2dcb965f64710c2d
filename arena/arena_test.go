package arena

import (
	"bytes"
	"errors"
	"log/slog"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/slate/slate/internal/systest"
	"github.com/slate/slate/mem"
)

var silent = slog.New(slog.DiscardHandler)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, config Config) *Arena {
	t.Helper()
	if config.Logger == nil {
		config.Logger = silent
	}
	a, err := Open(config)
	check(t, err)
	t.Cleanup(func() { check(t, a.Close()) })
	return a
}

// refusal returns the error that f panics with, which must wrap want.
func refusal(t *testing.T, want error, f func()) error {
	t.Helper()
	value := systest.Recover(f)
	err, _ := value.(error)
	if !errors.Is(err, want) {
		t.Fatalf("panicked with %v, want %v", value, want)
	}
	return err
}

// A ledger is a Source of dirty, misaligned memory that knows what is lent.
type ledger struct {
	lent   map[*byte]int
	refuse bool
}

func (l *ledger) Alloc(size int) ([]byte, error) {
	if l.refuse {
		return nil, errors.New("no more")
	}
	if l.lent == nil {
		l.lent = map[*byte]int{}
	}
	b := bytes.Repeat([]byte{0xa5}, size+3)[3:]
	l.lent[&b[0]] = size
	return b, nil
}

func (l *ledger) Free(b []byte) {
	if l.lent[&b[0]] != len(b) {
		panic("freed what was not lent")
	}
	delete(l.lent, &b[0])
}

func refusesType[T any](t *testing.T, field string) {
	t.Helper()
	a, s := open(t, Config{}), NewStore(StoreConfig{})
	_, tried := TryMake[T](a, 1)
	_, grown := Grow[T](s, "", nil, 1)
	_, pooled := NewPool[T](s, "")
	for _, err := range []error{
		tried, grown, pooled,
		refusal(t, ErrPointers, func() { New[T](a) }),
		refusal(t, ErrPointers, func() { Of[T](a) }),
		refusal(t, ErrPointers, func() { NewRaw[T](a) }),
		refusal(t, ErrPointers, func() { Make[T](a, 0) }),
		refusal(t, ErrPointers, func() { MakeRaw[T](a, 1) }),
		refusal(t, ErrPointers, func() { NewList[T](a, 1) }),
	} {
		if !errors.Is(err, ErrPointers) || !strings.Contains(err.Error(), field+" has type") {
			t.Errorf("%v does not name %s", err, field)
		}
	}
	if a.Used() != 0 || s.Held() != 0 {
		t.Error("a refusal took memory")
	}
}

type nested[T any] struct {
	ID    int
	Inner [2]struct {
		Pad   [100]byte
		Field T
	}
}

func TestPointersAreRefused(t *testing.T) {
	const path = ".Inner[0].Field"
	refusesType[*int](t, "*int")
	refusesType[nested[*int]](t, path)
	refusesType[nested[[]byte]](t, path)
	refusesType[nested[string]](t, path)
	refusesType[nested[map[int]int]](t, path)
	refusesType[nested[func()]](t, path)
	refusesType[nested[error]](t, path)
	refusesType[nested[chan int]](t, path)
	refusesType[nested[unsafe.Pointer]](t, path)
	refusesType[nested[nested[time.Time]]](t, path+path+".loc")
}

func headerAgrees[T any](t *testing.T) {
	t.Helper()
	if _, part := findPointer(reflect.TypeFor[T]()); hasPointers[T]() != (part != nil) {
		t.Errorf("%v: the type header says %v", reflect.TypeFor[T](), hasPointers[T]())
	}
}

func TestTypeHeaderAgreesWithReflect(t *testing.T) {
	headerAgrees[byte](t)
	headerAgrees[struct{}](t)
	headerAgrees[[0]*int](t)
	headerAgrees[nested[uintptr]](t)
	headerAgrees[nested[complex128]](t)
	headerAgrees[nested[Handle]](t)
	headerAgrees[[1 << 20]nested[*int]](t)
	headerAgrees[Mark](t)
}

func TestAlignment(t *testing.T) {
	for skew := range 17 {
		a := open(t, Config{Buffer: make([]byte, 4000)[skew:], Source: &ledger{}})
		for round := range 10 {
			for i, c := range []struct{ address, align uintptr }{
				{address(Make[byte](a, 1)), 16},
				{address(Make[[3]byte](a, round+1)), 16},
				{uintptr(unsafe.Pointer(New[int64](a))), 16},
				{uintptr(unsafe.Pointer(New[[64]byte](a))), 64},
				{address(a.Alloc(5)), 16},
				{uintptr(unsafe.Pointer(Of[[64]byte](a).New())), 64},
				{address(MakeRaw[[24]float32](a, 2)), 32},
				{uintptr(unsafe.Pointer(NewRaw[[128]byte](a))), 64},
				{address(a.AllocAligned(7, 1<<(2*round))), 1 << (2 * round)},
			} {
				if c.address%c.align != 0 {
					t.Fatalf("skew %d, round %d: result %d is at %#x", skew, round, i, c.address)
				}
			}
		}
	}
}

func TestBadSizes(t *testing.T) {
	a, s := open(t, Config{Size: 4096}), NewStore(StoreConfig{})
	a.Alloc(1)
	before := a.Stats()
	for _, n := range []int{-1, -16, math.MinInt, math.MaxInt, math.MaxInt - 14, math.MaxInt/8 + 2, maxBlock + 1} {
		refusal(t, ErrSize, func() { Make[[16]byte](a, n) })
		refusal(t, ErrSize, func() { NewList[int64](a, n) })
		_, tried := TryMake[int64](a, n)
		_, grown := Grow[int64](s, "", nil, n)
		if !errors.Is(tried, ErrSize) || !errors.Is(grown, ErrSize) {
			t.Errorf("%d: %v, %v", n, tried, grown)
		}
		if n < 0 || n > maxBlock {
			refusal(t, ErrSize, func() { a.Alloc(n) })
			refusal(t, ErrSize, func() { a.AllocAligned(n, 64) })
		}
	}
	refusal(t, ErrSize, func() { Make[struct{}](a, -1) })
	for _, align := range []int{0, -8, 24, 2 * maxAlign} {
		refusal(t, ErrSize, func() { a.AllocAligned(1, align) })
	}
	if len(Make[struct{}](a, 9)) != 9 || len(a.Alloc(0)) != 0 || Make[int](a, 0) == nil || New[struct{}](a) == nil {
		t.Error("empty blocks are wrong")
	}
	if a.Stats() != before || s.Held() != 0 {
		t.Errorf("the arena went from %+v to %+v", before, a.Stats())
	}
}

func TestAppendNeverReachesANeighbour(t *testing.T) {
	a := open(t, Config{})
	list := NewList[byte](a, 16)
	list.Append(1)
	for i, s := range [][]byte{a.Alloc(3), a.AllocAligned(16, 64), Make[byte](a, 16), MakeRaw[byte](a, 0), list.Items()} {
		if cap(s) != len(s) {
			t.Errorf("result %d has length %d and capacity %d", i, len(s), cap(s))
		}
	}
}

func TestStaleMarks(t *testing.T) {
	a := open(t, Config{Size: 1024})
	old := a.Mark()
	a.Reset()
	low := a.Mark()
	a.Alloc(100)
	high := a.Mark()
	a.Alloc(5000)
	spilled := a.Mark()
	a.Rewind(low)
	a.Alloc(5000) // in the same chunk as before
	for _, m := range []Mark{{}, old, high, spilled, open(t, Config{}).Mark()} {
		refusal(t, ErrStale, func() { a.Rewind(m) })
	}
	if a.Used() != 5008 {
		t.Errorf("%d bytes in use", a.Used())
	}
}

func TestRewindAndResetGiveBackOverflow(t *testing.T) {
	source := &ledger{}
	a := open(t, Config{Size: 1024, Source: source})
	kept := Make[int32](a, 4)
	kept[3] = 7
	m := a.Mark()
	for range 20 {
		a.Alloc(50 << 10)
	}
	if len(source.lent) < 3 || len(source.lent) != a.Stats().Chunks {
		t.Fatalf("%d chunks lent: %+v", len(source.lent), a.Stats())
	}
	if a.Rewind(m); len(source.lent) != 0 || a.Used() != 16 || kept[3] != 7 {
		t.Errorf("after the rewind %d chunks are lent: %+v", len(source.lent), a.Stats())
	}
	a.Alloc(2000)
	source.refuse = true
	a.Alloc(1 << 20)[1<<20-1] = 1
	if a.Reset(); len(source.lent) != 0 || a.Used() != 0 || a.Stats().Overflows != 1 || a.spare.memory != nil {
		t.Errorf("after the reset %d chunks are lent: %+v", len(source.lent), a.Stats())
	}
}

func TestRewindingAtTheBrimMapsOnce(t *testing.T) {
	a := open(t, Config{Size: 64})
	for range 100 {
		m := a.Mark()
		a.Alloc(100)
		a.Rewind(m)
	}
	if got := a.Stats().Chunks; got != 1 {
		t.Errorf("%d chunks", got)
	}
}

func TestFreeInStackOrder(t *testing.T) {
	a := open(t, Config{Size: 8192})
	first, second, third := a.Alloc(3), New[[64]byte](a), a.AllocAligned(1, 1024)
	last := Make[int32](a, 5000) // spills
	if used := a.Used(); Delete(a, second) || Free(a, make([]byte, 16)) || Free[byte](a, nil) || a.Used() != used {
		t.Error("freed what is not the newest")
	}
	if !Free(a, last) || Free(a, last) || !Free(a, third) || !Delete(a, second) || !Free(a, first[:0]) || a.Used() != 0 {
		t.Errorf("%d bytes are left", a.Used())
	}
}

func TestOverflowWarnsOnceWithASizeThatWorks(t *testing.T) {
	var log bytes.Buffer
	frame := func(a *Arena) {
		for range 100 {
			a.Alloc(1000)
		}
		a.Reset()
	}
	a := open(t, Config{Size: 4096, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	for range 10 {
		frame(a)
	}
	s := a.Stats()
	if s.Overflows != 10 || s.Peak != 100800 || s.Last != s.Peak || s.Capacity != 4096 || s.Recommended() != 122880 {
		t.Errorf("%+v recommends %d", s, s.Recommended())
	}
	if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), "recommended="+strconv.Itoa(s.Recommended())) {
		t.Errorf("logged %q", log.String())
	}
	a.warner.last = a.warner.last.Add(-warnEvery)
	if frame(a); strings.Count(log.String(), "\n") != 2 {
		t.Errorf("later logged %q", log.String())
	}
	a = open(t, Config{Size: s.Recommended()})
	if frame(a); a.Stats().Overflows != 0 {
		t.Error("the recommended size overflows")
	}
}

func TestStrict(t *testing.T) {
	a := open(t, Config{Size: 1024, Strict: true})
	_, err := a.TryAlloc(1024, 16)
	check(t, err)
	if _, err := TryMake[byte](a, 1); !errors.Is(err, ErrFull) || a.Err() != nil || a.Stats().Chunks != 0 {
		t.Errorf("TryMake: %v", err)
	}
	if Make[byte](a, 1)[0] = 1; !errors.Is(a.Err(), ErrFull) {
		t.Errorf("after Make: %v", a.Err())
	}
	a.Reset()
	check(t, a.Err())
}

func TestSizesItself(t *testing.T) {
	var log bytes.Buffer
	a := open(t, Config{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	frames := func(n, size int) {
		for range n {
			a.Alloc(size)
			a.Reset()
		}
	}
	frames(3, 200<<10)
	if frames(2*shrinkFrames, 100); a.Stats().Overflows != 1 || a.Stats().Capacity < 200<<10 || log.Len() > 0 {
		t.Fatalf("after a short spell of low use: %+v, logged %q", a.Stats(), log.String())
	}
	// The first stretch began with large frames; the second has only small ones.
	for _, shrunk := range []bool{false, true} {
		a.usage.since = a.usage.since.Add(-shrinkTime)
		if frames(shrinkFrames, 100); (a.Stats().Capacity <= 64<<10) != shrunk {
			t.Errorf("after a long stretch: %+v", a.Stats())
		}
	}
}

func TestBuffersCanBeSwapped(t *testing.T) {
	a := open(t, Config{})
	for _, buffer := range [][]byte{make([]byte, 500), make([]byte, 9000)} {
		check(t, a.SetBuffer(buffer))
		if b := a.Alloc(400); address(b)-address(buffer) >= line || a.Stats().Capacity > len(buffer) {
			t.Errorf("not on the buffer: %+v", a.Stats())
		}
	}
	check(t, a.SetBuffer([]byte{}))
	a.Alloc(1)[0] = 1
}

func TestBadConfigs(t *testing.T) {
	for _, config := range []Config{{Size: -1}, {Size: math.MaxInt}, {Size: 1, Buffer: []byte{0}}, {Strict: true}} {
		if _, err := Open(config); !errors.Is(err, ErrConfig) {
			t.Errorf("%+v: %v", config, err)
		}
	}
}

func TestUseAfterClose(t *testing.T) {
	a := open(t, Config{})
	m, b, list := a.Mark(), a.Alloc(1), NewList[int](a, 0)
	check(t, a.Close())
	a.Reset()
	refusal(t, ErrClosed, func() { a.Alloc(1) })
	refusal(t, ErrClosed, func() { New[int](a) })
	refusal(t, ErrClosed, func() { list.Append(1) })
	refusal(t, ErrStale, func() { a.Rewind(m) })
	if Free(a, b) || !errors.Is(a.SetBuffer(make([]byte, 99)), ErrClosed) {
		t.Error("a closed arena still works")
	}
}

func TestListGrows(t *testing.T) {
	a := open(t, Config{Size: 4096})
	lists := [2]List[int32]{NewList[int32](a, 0), NewList[int32](a, 3)}
	for i := range int32(512) {
		lists[1].Append(i)
	}
	if a.Used() != 512*4 {
		t.Errorf("the newest list did not grow in place: %d bytes", a.Used())
	}
	lists[1].Truncate(0)
	for i := range int32(6000) {
		lists[i%2].Append(i)
	}
	for k, list := range lists {
		for i, v := range list.Items() {
			if int(v) != 2*i+k || list.Len() != 3000 {
				t.Fatalf("list %d has %d at %d", k, v, i)
			}
		}
	}
}

func TestSpillingAndGrowingMakeNoGarbage(t *testing.T) {
	if checked || !mem.Mapped || testing.CoverMode() != "" {
		t.Skip("regions or their records are on the heap")
	}
	a, blocks := open(t, Config{}), 1
	if n := testing.AllocsPerRun(4, func() {
		for range blocks {
			a.Alloc(40 << 10)
		}
		a.Reset()
		blocks *= 3
	}); n != 0 || a.Stats().Overflows != 5 {
		t.Errorf("%v allocations a frame: %+v", n, a.Stats())
	}
}

func TestWarmFrameMakesNoGarbage(t *testing.T) {
	if checked {
		t.Skip("a checked reset maps a region")
	}
	a := open(t, Config{})
	if n := testing.AllocsPerRun(10, func() {
		defer a.Reset()
		defer a.Rewind(a.Mark())
		list := NewList[[64]byte](a, 1)
		for range 1000 {
			list.Append(*New[[64]byte](a))
		}
		Free(a, Make[int](a, 10))
	}); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

// The compiler puts a temporary of this size on the heap.
type large [256 << 10]byte

func TestLargeObjectsMakeNoGarbage(t *testing.T) {
	a, s := open(t, Config{Buffer: make([]byte, 1<<20)}), NewStore(StoreConfig{})
	defer s.Close()
	pool, err := NewPool[large](s, "")
	check(t, err)
	if n := testing.AllocsPerRun(3, func() {
		defer a.Rewind(a.Mark())
		h, pooled, err := pool.Get()
		check(t, err)
		for _, p := range [...]*large{New[large](a), Of[large](a).New(), pooled} {
			if p[len(p)-1]++; p[len(p)-1] != 1 {
				t.Error("an object is not zeroed")
			}
		}
		check(t, pool.Put(h))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestLittleUsedArenaKeepsItsHugePage(t *testing.T) {
	if checked {
		t.Skip("every reset moves the arena")
	}
	a := open(t, Config{Memory: mem.Config{Pages: mem.Huge}})
	a.Alloc(1)[0] = 7
	a.Reset()
	a.usage.since = time.Now().Add(-2 * shrinkTime)
	if a.fit(); a.Alloc(1)[0] != 7 {
		t.Error("it was mapped again, at the same size")
	}
}
