package arena

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"github.com/slate/slate/mem"
)

// Blocks of up to 16 KiB are cut from slabs, in classes of line<<class bytes.
// A larger block has a chunk to itself.
const (
	classes  = 9
	maxSmall = line << (classes - 1)
	minSlab  = 32 << 10
	maxSlab  = 1 << 20
)

// StoreConfig describes a store. The zero value maps ordinary memory.
type StoreConfig struct {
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
	// With room for the books of a world's arrays, their growth makes no garbage.
	s := &Store{config: config, blocks: make(map[uintptr]block, 96), slabs: make([]chunk, 0, 8)}
	const shelf = 16
	shelves := make([][]byte, classes*shelf)
	for class := range s.free {
		s.free[class] = shelves[class*shelf:][:0:shelf]
	}
	return s
}

// Grow returns a block with old's length and contents and room for at least
// capacity items, aligned to 64 bytes. If old has the room, that is old.
// Otherwise the capacity doubles if the limit allows, the new room is zeroed
// and old is released. Old is nil or a block of s, of any length.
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
	if 2*len(old) <= room {
		size = max(size, 2*len(old))
	} else {
		// Near the limit, leave half of what remains to the other blocks.
		size += (room - size) / 2 / item * item
	}
	b, err := s.take(size)
	if err != nil {
		return nil, fmt.Errorf("%w (for %s)", err, purpose)
	}
	b.purpose = purpose
	s.blocks[address(b.memory)] = b
	s.bytes += size
	move(b.memory, old)
	s.drop(previous)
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

// take returns a zeroed block.
func (s *Store) take(size int) (block, error) {
	if size <= maxSmall {
		memory, err := s.cut(classOf(size))
		clear(memory)
		return block{size: size, memory: memory}, err
	}
	// Arrays that are walked side by side would fight over the same cache
	// sets if all began on a page.
	s.stagger = (s.stagger + 5*line) % (4 << 10)
	c, err := s.newChunk(roundUp(s.stagger+size, line))
	if err != nil {
		return block{}, err
	}
	if c.source != nil {
		zero(c.memory)
	}
	return block{size: size, memory: c.memory[s.stagger:], own: s.record(c)}, nil
}

// record returns a lasting copy of c. Records are made in batches and reused.
func (s *Store) record(c chunk) *chunk {
	if len(s.records) == 0 {
		batch := make([]chunk, 32)
		s.records = slices.Grow(s.records, len(batch))
		for i := range batch {
			s.records = append(s.records, &batch[i])
		}
	}
	last := len(s.records) - 1
	record := s.records[last]
	*record, s.records = c, s.records[:last]
	return record
}

func classOf(size int) int { return bits.Len(uint(size-1) / line) }

// cut returns memory of a class: freed before, half of a larger one, or new.
func (s *Store) cut(class int) ([]byte, error) {
	size := line << class
	for from := class; from < classes; from++ {
		if last := len(s.free[from]) - 1; last >= 0 {
			memory := s.free[from][last]
			s.free[from] = s.free[from][:last]
			s.shelve(memory[size:])
			return memory[:size], nil
		}
	}
	if len(s.rest) < size {
		slab, err := s.newChunk(min(minSlab<<min(len(s.slabs)/4, 5), maxSlab))
		if err != nil {
			return nil, err
		}
		s.shelve(s.rest)
		s.slabs, s.rest = append(s.slabs, slab), slab.memory
	}
	memory := s.rest[:size]
	s.rest = s.rest[size:]
	return memory, nil
}

// shelve puts at most maxSmall bytes on the free lists.
func (s *Store) shelve(memory []byte) {
	for len(memory) >= line {
		class := bits.Len(uint(len(memory))/line) - 1
		s.free[class] = append(s.free[class], memory[:line<<class])
		memory = memory[line<<class:]
	}
}

func (s *Store) newChunk(size int) (c chunk, err error) {
	if s.config.Source != nil {
		c, err = sourceChunk(s.config.Source, size)
	} else {
		config := s.config.Memory
		if size < mem.HugePageSize {
			config.Pages = mem.Ordinary
		}
		c, err = mapChunk(size, config)
	}
	s.held += len(c.memory)
	return c, err
}

func (s *Store) drop(b block) {
	if b.size == 0 {
		return
	}
	delete(s.blocks, address(b.memory))
	s.bytes -= b.size
	if checked {
		poison(b.memory[:b.size])
	}
	if b.own == nil {
		s.shelve(b.memory)
		return
	}
	s.held -= len(b.own.memory)
	b.own.free()
	*b.own, s.records = chunk{}, append(s.records, b.own)
}

// Bytes returns the total capacity of the live blocks.
func (s *Store) Bytes() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bytes
}

// Held returns the bytes that s has from its source: [Store.Bytes], with
// rounding and the small blocks that wait to be used again.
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
