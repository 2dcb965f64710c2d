// Package graph holds what ties bodies together: contacts, joints and ignored pairs.
package graph

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/ids"
)

// Edges is a set of numbered edges between bodies, with a list of its edges for each body.
// No edge has the number 0. The order of a list is an accident of history: nothing that
// depends on it may outlive a call.
type Edges struct {
	Live  ids.Set
	count int
	first []int32 // for each body, an end
	ends  []end   // those of edge i are 2i and 2i + 1
}

type end struct{ body, next, prev int32 }

// ReserveBodies makes room for the bodies below n.
func (e *Edges) ReserveBodies(store *arena.Store, n int) (err error) {
	e.first, err = ids.Extend(store, "edges", e.first, n)
	return err
}

// Reserve makes room for the edges below n.
func (e *Edges) Reserve(store *arena.Store, n int) (err error) {
	if err = e.Live.Reserve(store, n); err == nil {
		e.ends, err = ids.Extend(store, "edges", e.ends, 2*n)
	}
	return err
}

// Len returns the number of edges.
func (e *Edges) Len() int { return e.count }

// Link adds the edge id, which is free and reserved, between a and b.
func (e *Edges) Link(id, a, b int32) {
	e.Take(id)
	e.Attach(id, a, b)
}

// Take is the first half of Link: it makes the edge live.
func (e *Edges) Take(id int32) {
	e.Live.Add(id)
	e.count++
}

// Attach is the second half: it gives the edge its bodies.
func (e *Edges) Attach(id, a, b int32) {
	for side, body := range [2]int32{a, b} {
		at, next := 2*id+int32(side), e.first[body]
		e.ends[at] = end{body: body, next: next}
		e.ends[next].prev, e.first[body] = at, at
	}
}

// Unlink removes the edge id.
func (e *Edges) Unlink(id int32) {
	for at := 2 * id; at < 2*id+2; at++ {
		x := e.ends[at]
		if x.prev == 0 {
			e.first[x.body] = x.next
		} else {
			e.ends[x.prev].next = x.next
		}
		e.ends[x.next].prev = x.prev
	}
	e.Live.Remove(id)
	e.count--
}

// Bodies returns the two bodies of an edge.
func (e *Edges) Bodies(id int32) (a, b int32) { return e.ends[2*id].body, e.ends[2*id+1].body }

// Of yields each edge of body, and the body at its other end. The edge being visited may be unlinked.
func (e *Edges) Of(body int32) iter.Seq2[int32, int32] {
	return func(yield func(id, other int32) bool) {
		for at, next := e.first[body], int32(0); at != 0; at = next {
			next = e.ends[at].next
			if !yield(at>>1, e.ends[at^1].body) {
				return
			}
		}
	}
}

// Fetch readies the cache for calls about some edges.
func (e *Edges) Fetch(edges []int32) {
	lanes.Fetch(unsafe.Slice((*[2]end)(unsafe.Pointer(unsafe.SliceData(e.ends))), len(e.ends)/2), edges)
}

// FetchBatch is the most edges or keys that are fetched at once.
const FetchBatch = 32

// UnlinkAll is Unlink for many edges, whose waits for memory overlap.
func (e *Edges) UnlinkAll(edges []int32) {
	for batch := range slices.Chunk(edges, FetchBatch) {
		var neighbours [FetchBatch * 4]int32
		for i, id := range batch {
			a, b := &e.ends[2*id], &e.ends[2*id+1]
			*(*[4]int32)(neighbours[4*i:]) = [4]int32{a.next, a.prev, b.next, b.prev}
		}
		lanes.Fetch(e.ends, neighbours[:4*len(batch)])
		for _, id := range batch {
			e.Unlink(id)
		}
	}
}

// FetchLists readies the cache for attaching edges to some bodies. It overwrites them.
func (e *Edges) FetchLists(bodies []int32) {
	for i, body := range bodies {
		bodies[i] = e.first[body]
	}
	lanes.Fetch(e.ends, bodies)
}
