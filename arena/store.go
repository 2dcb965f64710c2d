package arena

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/slate/slate/mem"
)

// largeBlock is the size in bytes from which a block grows by a tenth at a
// time, where a smaller one doubles.
const largeBlock = 256 << 10

// StoreConfig describes a store. The zero value maps ordinary memory.
type StoreConfig struct {
	_ struct{}

	// Source supplies the memory. With nil it is mapped, as Memory says.
	// Only blocks that fill a huge page are put on huge pages.
	Source Source
	Memory mem.Config
}

// A Store holds long-lived blocks, freed one by one and counted by purpose. It
// takes no memory until it is asked for some, and is safe for concurrent use.
type Store struct {
	mu      sync.Mutex
	config  StoreConfig
	blocks  map[uintptr]block // by address
	slabs   []chunk
	rest    []byte   // of the newest slab
	records []*chunk // not in use
	free    [classes][][]byte
	bytes   int // in blocks
	held    int // in chunks
	limit   int
	stagger int
	onClose []func()
	closed  bool
}

type block struct {
	purpose string
	size    int
	memory  []byte // at least size bytes
	own     *chunk // nil if cut from a slab
}

// NewStore returns an empty store.
func NewStore(config StoreConfig) *Store {
	// With room for the records of a world's arrays, their growth makes no garbage.
	s := &Store{config: config, blocks: make(map[uintptr]block, 96), slabs: make([]chunk, 0, 8)}
	s.addRecords()
	const shelf = 16
	shelves := make([][]byte, classes*shelf)
	for class := range s.free {
		s.free[class] = shelves[class*shelf:][:0:shelf]
	}
	return s
}

// Grow returns a block with old's length and contents and room for at least
// capacity items, aligned to 64 bytes. If old has the room, that is old.
// Otherwise the capacity doubles, or from 256 KiB on grows by a tenth, if the
// limit allows. The new room is zeroed, and old must not be used again. Old is
// nil or a block of s, of any length.
// After an error Grow returns old, and nothing has changed.
func Grow[T any](s *Store, purpose string, old []T, capacity int) ([]T, error) {
	if uint(capacity) <= uint(cap(old)) {
		return old, nil
	}
	size := unsafe.Sizeof(*new(T))
	if err := checkPlain[T](); err != nil {
		return old, err
	}
	if err := checkCount(capacity, size); err != nil {
		return old, err
	}
	if size == 0 {
		return make([]T, len(old), capacity), nil
	}
	memory, err := s.grow(purpose, bytesOf(old), capacity*int(size), int(size))
	if err != nil {
		return old, err
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), len(memory)/int(size))[:len(old)], nil
}

// grow replaces old by a block of at least size bytes and of whole items.
func (s *Store) grow(purpose string, old []byte, size, item int) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, fmt.Errorf("arena: store is %w", ErrClosed)
	}
	previous := s.find(old)
	room := maxBlock
	if s.limit > 0 {
		room = min(room, s.limit-s.bytes+previous.size)
	}
	if size > room {
		return nil, fmt.Errorf("arena: %d bytes for %s, beside %d in use, pass the limit of %d: %w",
			size, purpose, s.bytes-previous.size, s.limit, ErrLimit)
	}
	next := 2 * len(old)
	if len(old) >= largeBlock {
		next = len(old) + len(old)/item/10*item
	}
	if next <= room {
		size = max(size, next)
	} else {
		// Near the limit, leave half of what remains to the other blocks.
		size += (room - size) / 2 / item * item
	}
	b := previous
	if s.extend(&b, size) {
		zero(b.memory[len(old):previous.size]) // if the caller cut old's capacity
		s.bytes -= previous.size
	} else {
		var err error
		if b, err = s.take(size, room); err != nil {
			return nil, fmt.Errorf("%w (for %s)", err, purpose)
		}
		move(b.memory, old)
		s.drop(previous)
	}
	b.purpose, b.size = purpose, size
	s.blocks[address(b.memory)] = b
	s.bytes += size
	return b.memory[:size], nil
}

// Release frees a block of s. It does nothing for nil, or once s is closed.
func Release[T any](s *Store, block []T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.drop(s.find(bytesOf(block)))
	}
}

// find returns the block that starts where memory does, or none for no memory.
func (s *Store) find(memory []byte) block {
	if len(memory) == 0 {
		return block{}
	}
	b, ok := s.blocks[address(memory)]
	if !ok || len(memory) > b.size {
		panic(fmt.Errorf("arena: the slice is not a live block of this store: %w", ErrStale))
	}
	return b
}

// Bytes returns the total capacity of the live blocks.
func (s *Store) Bytes() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bytes
}

// Held returns the bytes that s has from its source: [Store.Bytes], with
// rounding, room for growth and the small blocks that wait to be used again.
func (s *Store) Held() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held
}

// ByPurpose returns [Store.Bytes] for each purpose.
func (s *Store) ByPurpose() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	sums := map[string]int{}
	for _, b := range s.blocks {
		sums[b.purpose] += b.size
	}
	return sums
}

// SetLimit makes growth that takes [Store.Bytes] past bytes fail with
// [ErrLimit]. Zero or less lifts the limit.
func (s *Store) SetLimit(bytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limit = bytes
}

// Close frees every block and empties the store's pools. Closing again does nothing.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, empty := range s.onClose {
		empty()
	}
	for _, b := range s.blocks {
		s.drop(b)
	}
	for i := range s.slabs {
		s.slabs[i].free()
	}
	s.blocks, s.slabs, s.rest, s.records, s.onClose = nil, nil, nil, nil, nil
	s.free, s.held, s.closed = [classes][][]byte{}, 0, true
	return nil
}
