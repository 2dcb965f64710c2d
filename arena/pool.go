package arena

import (
	"fmt"
	"math"
	"math/bits"
	"unsafe"
)

// A Handle names an object of a [Pool] until it is put back. It holds no
// pointer, and so may be kept in arenas. The zero Handle names nothing.
type Handle struct{ index, generation uint32 }

// A slot's generation is odd while it holds an object.
type slot[T any] struct {
	value      T
	generation uint32
	next       uint32 // 1 + the index of the next vacant slot, or 0
}

// Page k of a pool has firstPage<<k slots, so that few pages serve any size.
const (
	firstPage = 16
	poolPages = 27
)

// A Pool holds objects of one type. They never move, and getting, finding and
// putting one take constant time. It is for one goroutine at a time, though
// any number may call At and Len together.
type Pool[T any] struct {
	store   *Store
	purpose string
	pages   [poolPages + 2]*slot[T]
	made    uint32 // slots ever used
	vacant  uint32 // 1 + the index of the first vacant slot, or 0
	live    int
}

// NewPool returns an empty pool, whose memory s counts under purpose and frees
// when it closes.
func NewPool[T any](s *Store, purpose string) (*Pool[T], error) {
	if err := checkPlain[T](); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, fmt.Errorf("arena: store is %w", ErrClosed)
	}
	p := &Pool[T]{store: s, purpose: purpose}
	s.onClose = append(s.onClose, func() { *p = Pool[T]{store: s} })
	return p, nil
}

// locate returns the page of an index and its place there.
func locate(index uint32) (page int, offset uintptr) {
	n := uint64(index) + firstPage
	top := bits.Len64(n) - 1
	return top - bits.TrailingZeros(firstPage), uintptr(n &^ (1 << (top & 63)))
}

func (p *Pool[T]) slot(index uint32) *slot[T] {
	page, offset := locate(index)
	return (*slot[T])(unsafe.Add(unsafe.Pointer(p.pages[page]), offset*unsafe.Sizeof(slot[T]{})))
}

// Get returns a zeroed object and its handle. It fails only if the store cannot grow.
func (p *Pool[T]) Get() (Handle, *T, error) {
	if p.vacant-1 >= p.made {
		return p.getNew()
	}
	index := p.vacant - 1
	s := p.slot(index)
	p.vacant = s.next
	p.live++
	s.generation++
	*(*[1]T)(unsafe.Pointer(&s.value)) = [1]T{} // as in Typed.New
	return Handle{index, s.generation}, &s.value, nil
}

func (p *Pool[T]) getNew() (Handle, *T, error) {
	if page, offset := locate(p.made); offset == 0 {
		if page == poolPages {
			return Handle{}, nil, fmt.Errorf("arena: the pool of %s has %d slots: %w", p.purpose, p.made, ErrLimit)
		}
		slots, err := Grow[slot[T]](p.store, p.purpose, nil, firstPage<<page)
		if err != nil {
			return Handle{}, nil, err
		}
		p.pages[page] = unsafe.SliceData(slots)
	}
	s := p.slot(p.made)
	s.generation = 1
	p.made++
	p.live++
	return Handle{p.made - 1, 1}, &s.value, nil
}

// At returns the object of h, or nil if it has been put back.
func (p *Pool[T]) At(h Handle) *T {
	if h.index < p.made {
		if s := p.slot(h.index); s.generation == h.generation && h.generation&1 != 0 {
			return &s.value
		}
	}
	return nil
}

var errStaleHandle = fmt.Errorf("arena: the handle is %w", ErrStale)

// Put gives back the object of h, or returns an error wrapping [ErrStale] if
// that has been done.
func (p *Pool[T]) Put(h Handle) error {
	if h.index >= p.made {
		return errStaleHandle
	}
	s := p.slot(h.index)
	if s.generation != h.generation || h.generation&1 == 0 {
		return errStaleHandle
	}
	if checked {
		poison(bytesOf(unsafe.Slice(&s.value, 1)))
	}
	p.live--
	s.generation++
	// A slot that has used up its generations is never handed out again.
	if h.generation != math.MaxUint32 {
		s.next, p.vacant = p.vacant, h.index+1
	}
	return nil
}

// Len returns the number of objects.
func (p *Pool[T]) Len() int { return p.live }

// All yields each object and its handle, for use in a range loop. Objects may
// be put back meanwhile.
func (p *Pool[T]) All(yield func(Handle, *T) bool) {
	for index := uint32(0); index < p.made; index++ {
		if s := p.slot(index); s.generation&1 != 0 && !yield(Handle{index, s.generation}, &s.value) {
			return
		}
	}
}
