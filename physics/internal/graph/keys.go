package graph

import (
	"math/bits"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/ids"
)

// Keys is a multiset of unordered pairs of positive numbers: a hash table with linear probing.
type Keys struct {
	slots []uint64 // a power of two of them, at most half in use; zero is empty
	count int
}

func key(a, b int32) uint64 { return uint64(min(a, b))<<32 | uint64(max(a, b)) }

// home is Fibonacci hashing.
func (k *Keys) home(key uint64) int {
	return int(key * 0x9e3779b97f4a7c15 >> (bits.LeadingZeros64(uint64(len(k.slots))) + 1))
}

// Len returns the number of pairs, with repeats.
func (k *Keys) Len() int { return k.count }

// Reserve makes room for n pairs in all.
func (k *Keys) Reserve(store *arena.Store, n int) error {
	if 2*n <= len(k.slots) {
		return nil
	}
	slots, err := ids.Extend[uint64](store, "pair table", nil, max(16, 1<<bits.Len(uint(2*n-1))))
	if err != nil {
		return err
	}
	old := k.slots
	k.slots = slots
	for _, key := range old {
		if key != 0 {
			k.slots[k.find(key, 0)] = key
		}
	}
	arena.Release(store, old)
	return nil
}

// find returns the first slot on key's path that holds want or is empty.
func (k *Keys) find(key, want uint64) int {
	i := k.home(key)
	for k.slots[i] != want && k.slots[i] != 0 {
		i = (i + 1) & (len(k.slots) - 1)
	}
	return i
}

// Has reports whether the pair is in.
func (k *Keys) Has(a, b int32) bool {
	key := key(a, b)
	return k.count > 0 && k.slots[k.find(key, key)] != 0
}

// Add puts the pair in once more.
func (k *Keys) Add(a, b int32) {
	key := key(a, b)
	k.slots[k.find(key, 0)] = key
	k.count++
}

// Remove takes the pair, which is in, out once.
func (k *Keys) Remove(a, b int32) {
	key, mask := key(a, b), len(k.slots)-1
	hole := k.find(key, key)
	// Later keys whose path crosses the hole move back into it.
	for i := (hole + 1) & mask; k.slots[i] != 0; i = (i + 1) & mask {
		if (i-k.home(k.slots[i]))&mask >= (i-hole)&mask {
			k.slots[hole], hole = k.slots[i], i
		}
	}
	k.slots[hole] = 0
	k.count--
}

// Fetch readies the cache for calls about some pairs. It overwrites a.
func (k *Keys) Fetch(a, b []int32) {
	if len(k.slots) == 0 {
		return
	}
	for i := range a {
		a[i] = int32(k.home(key(a[i], b[i])))
	}
	lanes.Fetch(k.slots, a)
}
