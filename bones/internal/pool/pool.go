// Package pool hands out runs of records from one flat array, by index, and takes them back for reuse.
package pool

import (
	"math/bits"

	"github.com/slate/slate/arena"
)

// maxRecords leaves room for an index to be multiplied by 16.
const maxRecords = 1 << 27

// Pool is an array of pointer-free records in a store. Growing moves it, so hold indices, not slices.
type Pool[T any] struct {
	Items   []T
	store   *arena.Store
	purpose string
	free    [][]int32 // by size class
}

// New returns an empty pool whose memory the store counts under purpose.
func New[T any](store *arena.Store, purpose string) Pool[T] {
	return Pool[T]{store: store, purpose: purpose}
}

// classOf rounds a positive count up to one of eight sizes in each doubling.
func classOf(n int) (class, size int) {
	shift := max(bits.Len(uint(n-1))-4, 0)
	steps := (n-1)>>shift + 1
	// Kernels read the same record of eight runs at once. An odd size keeps those out of one cache set.
	return shift*8 + steps - 1, steps<<shift | min(shift, 1)
}

// Size returns how many records a run of n takes up.
func Size(n int) int {
	if n == 0 {
		return 0
	}
	_, size := classOf(n)
	return size
}

// Reserve makes sure that the next Take of n records cannot fail.
func (p *Pool[T]) Reserve(n int) error {
	if n == 0 {
		return nil
	}
	class, size := classOf(n)
	if class < len(p.free) && len(p.free[class]) > 0 {
		return nil
	}
	return p.Fit(len(p.Items) + size)
}

// Fit makes room for runs whose sizes add up to total.
func (p *Pool[T]) Fit(total int) (err error) {
	if total > maxRecords {
		return arena.ErrLimit
	}
	if total > cap(p.Items) {
		p.Items, err = arena.Grow(p.store, p.purpose, p.Items, total)
	}
	return err
}

// Cover makes the first total records usable, in a pool that hands out no runs but follows another's.
func (p *Pool[T]) Cover(total int) error {
	err := p.Fit(total)
	if err == nil {
		p.Items = p.Items[:max(total, len(p.Items))]
	}
	return err
}

// Take returns the first index of a run of n records, with whatever they last held.
func (p *Pool[T]) Take(n int) int32 {
	if n == 0 {
		return 0
	}
	class, size := classOf(n)
	if class < len(p.free) {
		if free := p.free[class]; len(free) > 0 {
			p.free[class] = free[:len(free)-1]
			return free[len(free)-1]
		}
	}
	at := len(p.Items)
	p.Items = p.Items[:at+size]
	return int32(at)
}

// Give returns a run of n records.
func (p *Pool[T]) Give(at int32, n int) {
	if n == 0 {
		return
	}
	class, _ := classOf(n)
	for class >= len(p.free) {
		p.free = append(p.free, nil)
	}
	p.free[class] = append(p.free[class], at)
}

// Run returns the n records from at.
func (p *Pool[T]) Run(at int32, n int) []T { return p.Items[at:][:n] }

// Clear takes back every run, and keeps the memory.
func (p *Pool[T]) Clear() {
	p.Items = p.Items[:0]
	for class := range p.free {
		p.free[class] = p.free[class][:0]
	}
}
