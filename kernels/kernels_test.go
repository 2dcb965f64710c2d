package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/slate/slate/internal/lanes/lanestest"
)

// The most slices that a kernel takes: those of three Affines.
const maxSlices = 36

// A rack holds one buffer for each slice of a call, each ending at a guard page.
type rack [maxSlices][]float32

// margin is the floats of a buffer beyond what its slice can need, before and after it.
const margin = 16

func newRack(t *testing.T, n int) *rack {
	var r rack
	for i := range r {
		r[i] = lanestest.Guarded[float32](t, 4*n+margin)
	}
	return &r
}

// A trial is one way to call a kernel.
type trial struct {
	n       int
	gap     int // elements between a slice's end and its guard page; it differs by slice unless 0
	inPlace int
	short   int // if positive, the number of the one slice that lacks an element, counted from 1
	values  []float32
}

// bind fills the buffers from the trial's values and returns the call, with the memory that
// it must leave the same on every path: each slice and its surroundings.
func (r *rack) bind(k kernel, tr trial) (call func(), s *source, memory [][]float32) {
	s = &source{inPlace: tr.inPlace}
	s.make = func(size int) (unsafe.Pointer, int) {
		i, n := len(memory), tr.n
		buffer := r[i][len(r[i])-(n*size+3)/4-margin:]
		copy(buffer, tr.values[(i*131+n)%(len(tr.values)-len(buffer)):])
		memory = append(memory, buffer)
		if n == 0 {
			return nil, 0
		}
		back := n*size + tr.gap*(i+1)%8*min(size, 4)
		if i+1 == tr.short {
			n--
		}
		return unsafe.Add(unsafe.Pointer(&buffer[0]), 4*len(buffer)-back), n
	}
	return k.bind(s), s, memory
}

// compare runs a trial on the assembly and on the Go twin.
func compare(t *testing.T, k kernel, racks [2]*rack, tr trial) {
	wide, s, got := racks[0].bind(k, tr)
	if tr.inPlace > 0 && !s.aliased {
		return
	}
	plain, _, want := racks[1].bind(k, tr)
	lanestest.With(true, wide)
	lanestest.With(false, plain)
	for i := range got {
		if !slices.Equal(words(got[i]), words(want[i])) {
			what := fmt.Sprintf("length %d, gap %d, in place %d, slice %d", tr.n, tr.gap, tr.inPlace, i)
			lanestest.SameBits(t, what, got[i], want[i])
		}
	}
}

func words(floats []float32) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(floats))), len(floats))
}

func draw(n int, value func(*rand.Rand) float32) []float32 {
	rng := rand.New(rand.NewPCG(1, 2))
	values := make([]float32, n)
	for i := range values {
		values[i] = value(rng)
	}
	return values
}

func ordinary(rng *rand.Rand) float32 { return float32(rng.NormFloat64()) }

// Small whole numbers make zero, parallel, opposite and touching things common.
func coarse(rng *rand.Rand) float32 { return float32(rng.IntN(3) - 1) }

func extreme(rng *rand.Rand) float32 {
	odd := []float64{0, 0, 1, 1e-45, 1e-20, 1e-15, 1e-10, 1e-5, 1e19, 3e38, math.Inf(1), math.NaN()}
	return float32(math.Copysign(odd[rng.IntN(len(odd))], rng.NormFloat64()))
}

func TestLengthsAlignmentsAndAliasing(t *testing.T) {
	lanestest.NeedAsm(t)
	const longest = 67
	racks, values := [2]*rack{newRack(t, longest), newRack(t, longest)}, draw(4096, ordinary)
	stride, gaps := 1, 8
	if testing.Short() {
		stride, gaps = 8, 2
	}
	eachKernel(t, func(t *testing.T, k kernel) {
		for n := 0; n <= longest; n += stride {
			for gap := range gaps {
				for inPlace := range 3 {
					compare(t, k, racks, trial{n: n, gap: gap, inPlace: inPlace, values: values})
				}
			}
		}
	})
}

func TestDegenerateValuesAcrossChunks(t *testing.T) {
	lanestest.NeedAsm(t)
	n := 2*chunk + 21
	if testing.Short() {
		n = 301
	}
	racks := [2]*rack{newRack(t, n), newRack(t, n)}
	for _, value := range []func(*rand.Rand) float32{ordinary, coarse, extreme} {
		values := draw(5*n+4096, value)
		eachKernel(t, func(t *testing.T, k kernel) { compare(t, k, racks, trial{n: n, values: values}) })
	}
}

func TestMismatchPanicsBeforeWriting(t *testing.T) {
	r, values := newRack(t, 20), draw(4096, ordinary)
	eachKernel(t, func(t *testing.T, k kernel) {
		_, _, memory := r.bind(k, trial{n: 20, values: values})
		before := slices.Concat(memory...)
		for short := 1; short <= len(memory); short++ {
			call, _, _ := r.bind(k, trial{n: 20, short: short, values: values})
			if message := panicOf(call); !strings.Contains(message, k.name+" needs") || !strings.Contains(message, "19") {
				t.Fatalf("slice %d short: panic %q", short, message)
			}
			lanestest.SameBits(t, "memory", slices.Concat(memory...), before)
		}
	})
	got := panicOf(func() { Dot(make([]float32, 4), Make[Vec3s](4), Make[Vec3s](5)) })
	if want := "kernels: Dot needs slices of one length, but has dst [4], a [4 4 4], b [5 5 5]"; got != want {
		t.Errorf("panic %q, want %q", got, want)
	}
}

func panicOf(f func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	f()
	return
}

func TestNoAllocation(t *testing.T) {
	r, values := newRack(t, 20), draw(4096, ordinary)
	lanestest.EachPath(t, func(t *testing.T) {
		for _, k := range table {
			call, _, _ := r.bind(k, trial{n: 20, values: values})
			if allocs := testing.AllocsPerRun(3, call); allocs > 0 {
				t.Errorf("%s: %v allocations", k.name, allocs)
			}
		}
	})
}

func TestMakeAndSlice(t *testing.T) {
	all := Make[Transforms](5)
	part := Slice(all, 2, 4)
	part.Set(1, someTransform)
	if len(part.Rot.W) != 2 || all.At(3) != someTransform {
		t.Errorf("the slice has length %d, and element 3 is %v", len(part.Rot.W), all.At(3))
	}
	if cap(all.Pos.X) != 5 {
		t.Errorf("capacity %d would let append reach the next slice", cap(all.Pos.X))
	}
	for _, n := range []int{-1, math.MaxInt, math.MaxInt / 3} {
		if message := panicOf(func() { Make[Vec3s](n) }); !strings.Contains(message, "out of range") {
			t.Errorf("Make(%d): panic %q", n, message)
		}
	}
}
