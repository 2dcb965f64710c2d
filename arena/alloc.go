package arena

import (
	"fmt"
	"unsafe"
)

// nothing is where empty blocks point.
var nothing struct {
	_ [0]uint64
}

// Alloc returns n bytes, aligned to 16 and not zeroed.
func (a *Arena) Alloc(n int) []byte {
	return unsafe.Slice((*byte)(a.bump(uintptr(n), (*Arena).bumpFull)), n)
}

// bump is the fast path. The slow one comes in as a parameter because the
// compiler charges less for such a call, which lets Alloc inline.
func (a *Arena) bump(n uintptr, full func(*Arena, uintptr) unsafe.Pointer) (p unsafe.Pointer) {
	if n >= a.end-a.pos {
		return full(a, n)
	}
	p = unsafe.Add(a.base, a.pos)
	a.pos += (n + unit - 1) &^ (unit - 1)
	return
}

func (a *Arena) bumpFull(n uintptr) unsafe.Pointer {
	return must(a.place(int(n), 1, unit, true))
}

// AllocAligned is like [Arena.Alloc], for an alignment that is a power of two up to 2 MiB.
func (a *Arena) AllocAligned(n, align int) []byte {
	return unsafe.Slice((*byte)(must(a.place(n, 1, align, true))), n)
}

// TryAlloc is like [Arena.AllocAligned], but returns an error where that would
// panic, and where a strict arena would spill.
func (a *Arena) TryAlloc(n, align int) ([]byte, error) {
	p, err := a.place(n, 1, align, !a.config.Strict)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(p), n), nil
}

// place is the general path: it takes room for n items of size bytes.
func (a *Arena) place(n int, size uintptr, align int, maySpill bool) (unsafe.Pointer, error) {
	if align <= 0 || align > maxAlign || align&(align-1) != 0 {
		return nil, fmt.Errorf("arena: alignment %d is not a power of two up to %d: %w", align, maxAlign, ErrSize)
	}
	if err := checkCount(n, size); err != nil {
		return nil, err
	}
	if a.closed {
		return nil, fmt.Errorf("arena: %w", ErrClosed)
	}
	bytes := uintptr(n) * size
	if bytes == 0 {
		return unsafe.Pointer(&nothing), nil
	}
	if p := a.take(bytes, uintptr(align)); p != nil {
		return p, nil
	}
	if !maySpill {
		return nil, fmt.Errorf("arena: %d bytes are asked for and %d of %d are in use: %w", bytes, a.Used(), len(a.primary), ErrFull)
	}
	if err := a.spill(int(bytes) + max(align-line, 0)); err != nil {
		return nil, err
	}
	return a.take(bytes, uintptr(align)), nil
}

func checkCount(n int, size uintptr) error {
	if n < 0 || size > 0 && uintptr(n) > maxBlock/size {
		return fmt.Errorf("arena: %d items of %d bytes are not from 0 to %d bytes: %w", n, size, maxBlock, ErrSize)
	}
	return nil
}

// A gap ends the padding before an aligned block. It lets Free step back over it.
type gap struct{ start, previous uintptr }

// take returns from 1 to maxBlock bytes of the segment in use, or nil if they do not fit.
func (a *Arena) take(bytes, align uintptr) unsafe.Pointer {
	start := a.pos + -(uintptr(a.base)+a.pos)&(align-1)
	if start+bytes > a.end {
		return nil
	}
	if start != a.pos {
		*(*gap)(unsafe.Add(a.base, start-unit)) = gap{a.pos, a.gap}
		a.gap = start
	}
	a.pos = start + roundUp(bytes, unit)
	return unsafe.Add(a.base, start)
}

func must(p unsafe.Pointer, err error) unsafe.Pointer {
	if err != nil {
		panic(err)
	}
	return p
}

// MakeRaw returns n values of T with unspecified contents. They are aligned to
// 16 bytes, or to 32 or 64 if T's size is a multiple of that. The capacity is
// n, so appending moves the slice to the Go heap.
func MakeRaw[T any](a *Arena, n int) []T {
	if hasPointers[T]() {
		panic(checkPlain[T]())
	}
	size := unsafe.Sizeof(*new(T))
	if size > 0 && uintptr(n)-1 < maxBlock/max(size, 1) {
		if p := a.take(uintptr(n)*size, alignment(size)); p != nil {
			return unsafe.Slice((*T)(p), n)
		}
	}
	return unsafe.Slice((*T)(must(a.place(n, size, int(alignment(size)), true))), n)
}

// alignment is the largest power of two from a unit to a line that divides size.
func alignment(size uintptr) uintptr { return min(max(size&-size, unit), line) }

// Make is like [MakeRaw], with the values zeroed.
func Make[T any](a *Arena, n int) []T {
	s := MakeRaw[T](a, n)
	zero(bytesOf(s))
	return s
}

// TryMake is like [Make], but returns an error where that would panic, and
// where a strict arena would spill.
func TryMake[T any](a *Arena, n int) ([]T, error) {
	if err := checkPlain[T](); err != nil {
		return nil, err
	}
	size := unsafe.Sizeof(*new(T))
	p, err := a.place(n, size, int(alignment(size)), !a.config.Strict)
	if err != nil {
		return nil, err
	}
	s := unsafe.Slice((*T)(p), n)
	zero(bytesOf(s))
	return s, nil
}

// NewRaw returns one T with unspecified contents, aligned as by [MakeRaw].
func NewRaw[T any](a *Arena) *T { return &MakeRaw[T](a, 1)[0] }

// New returns one zeroed T, aligned as by [MakeRaw]. In a hot loop, [Of] is faster.
func New[T any](a *Arena) *T {
	if hasPointers[T]() {
		panic(checkPlain[T]())
	}
	size := unsafe.Sizeof(*new(T))
	return Typed[T]{shape{a, roundUp(size, unit), alignment(size) - 1}}.New()
}

// Typed allocates values of one type, which has been checked once, so that its
// method inlines. It stays valid across resets.
type Typed[T any] struct{ shape shape }

// A shape is an arena with the size, in whole units, and the alignment less
// one of what is taken from it.
type shape struct {
	arena      *Arena
	size, mask uintptr
}

// Of returns an allocator of T in a.
func Of[T any](a *Arena) Typed[T] {
	if hasPointers[T]() {
		panic(checkPlain[T]())
	}
	size := unsafe.Sizeof(*new(T))
	return Typed[T]{shape{a, roundUp(size, unit), alignment(size) - 1}}
}

// New returns one zeroed T, aligned as by [MakeRaw].
func (t Typed[T]) New() (p *T) {
	p = (*T)(t.shape.bump(shape.bumpFull))
	*(*[1]T)(unsafe.Pointer(p)) = [1]T{} // a large T in a variable would go to the heap
	return
}

// bump is [Arena.bump] for a shape. Segments start on a line, so an aligned
// offset is an aligned address.
func (s shape) bump(full func(shape) unsafe.Pointer) unsafe.Pointer {
	pos := s.arena.pos
	if pos+s.size >= s.arena.end || pos&s.mask != 0 {
		return full(s)
	}
	s.arena.pos += s.size
	return unsafe.Add(s.arena.base, pos)
}

func (s shape) bumpFull() unsafe.Pointer {
	return must(s.arena.place(1, s.size, int(s.mask+1), true))
}

// bytesOf returns the memory of s, up to its capacity.
func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(cap(s))*unsafe.Sizeof(*new(T)))
}

// stride bounds the bytes that are cleared or copied at a go. Neither can be
// preempted, and so either would hold up the collector.
const stride = 256 << 10

func zero(b []byte) {
	for ; len(b) > stride; b = b[stride:] {
		clear(b[:stride])
		allowPreemption()
	}
	clear(b)
}

func move(dst, src []byte) {
	for ; len(src) > stride; dst, src = dst[stride:], src[stride:] {
		copy(dst, src[:stride])
		allowPreemption()
	}
	copy(dst, src)
}

// allowPreemption has a stack check, as it calls on, and that is where the
// scheduler can stop a goroutine.
//
//go:noinline
func allowPreemption() { leaf() }

//go:noinline
func leaf() {}
