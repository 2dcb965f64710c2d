package arena

import (
	"math/bits"
	"slices"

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

// reserveFactor is how far a block of a huge page or more can grow in place.
// The addresses for that cost no memory.
const reserveFactor = 16

// take returns a zeroed block, which will not grow past limit bytes.
func (s *Store) take(size, limit int) (block, error) {
	if size <= maxSmall {
		memory, err := s.cut(classOf(size))
		clear(memory)
		return block{size: size, memory: memory}, err
	}
	// Arrays that are walked side by side would compete for the same cache
	// sets if all began on a page.
	s.stagger = (s.stagger + 5*line) % (4 << 10)
	c, ok := s.reserveChunk(s.stagger + size)
	var err error
	if !ok && size >= largeBlock {
		// With room to double, growing by tenths copies no more than doubling does.
		c, err = s.newChunk(roundUp(s.stagger+min(2*size, limit), line))
		ok = err == nil
	}
	if !ok {
		if c, err = s.newChunk(roundUp(s.stagger+size, line)); err != nil {
			return block{}, err
		}
	}
	if c.source != nil {
		zero(c.memory)
	}
	return block{size: size, memory: c.memory[s.stagger:], own: s.record(c)}, nil
}

// reserveChunk returns size bytes at the start of a far larger reservation, if
// the block and the store's kind of memory suit that and the system agrees.
func (s *Store) reserveChunk(size int) (c chunk, ok bool) {
	if size < mem.HugePageSize || size > maxBlock/reserveFactor ||
		!mem.Mapped || s.config.Source != nil || s.config.Memory.Pages == mem.Huge {
		return c, false
	}
	region, err := mem.Reserve(reserveFactor*size, s.config.Memory)
	if err != nil {
		return c, false
	}
	c.region = *region
	if ok = s.commit(&c, size); !ok {
		c.free()
	}
	return c, ok
}

// commit extends c within its region to size bytes or more, in whole huge pages.
func (s *Store) commit(c *chunk, size int) bool {
	have, want := len(c.memory), roundUp(size, mem.HugePageSize)
	if want > len(c.region.Bytes()) || c.region.Commit(have, want-have) != nil {
		return false
	}
	c.memory = c.region.Bytes()[:want]
	s.held += want - have
	return true
}

// extend makes room for size bytes in a block without moving it, if it can.
func (s *Store) extend(b *block, size int) bool {
	if b.own == nil || size <= b.size {
		return false
	}
	start := len(b.own.memory) - len(b.memory)
	if size > len(b.memory) && !s.commit(b.own, start+size) {
		return false
	}
	b.memory = b.own.memory[start:]
	return true
}

// record returns a lasting copy of c. Records are made in batches and reused.
func (s *Store) record(c chunk) *chunk {
	if len(s.records) == 0 {
		s.addRecords()
	}
	last := len(s.records) - 1
	record := s.records[last]
	*record, s.records = c, s.records[:last]
	return record
}

func (s *Store) addRecords() {
	batch := make([]chunk, 32)
	s.records = slices.Grow(s.records, len(batch))
	for i := range batch {
		s.records = append(s.records, &batch[i])
	}
}

func classOf(size int) int { return bits.Len(uint(size-1) / line) }

// cut returns memory of a class: freed before, half of a larger one, or new.
func (s *Store) cut(class int) ([]byte, error) {
	size := line << class
	for from := class; from < classes; from++ {
		if last := len(s.free[from]) - 1; last >= 0 {
			memory := s.free[from][last]
			s.free[from] = s.free[from][:last]
			s.addFree(memory[size:])
			return memory[:size], nil
		}
	}
	if len(s.rest) < size {
		slab, err := s.newChunk(min(minSlab<<min(len(s.slabs)/4, 5), maxSlab))
		if err != nil {
			return nil, err
		}
		s.addFree(s.rest)
		s.slabs, s.rest = append(s.slabs, slab), slab.memory
	}
	memory := s.rest[:size]
	s.rest = s.rest[size:]
	return memory, nil
}

// addFree puts at most maxSmall bytes on the free lists.
func (s *Store) addFree(memory []byte) {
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
		s.addFree(b.memory)
		return
	}
	s.held -= len(b.own.memory)
	b.own.free()
	*b.own, s.records = chunk{}, append(s.records, b.own)
}
