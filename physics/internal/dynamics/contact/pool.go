package contact

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Pool gives each pair room for all the manifolds it can have, so that workers never allocate:
// one, or a run of mesh.MaxManifolds. Room is not written until the pair touches.
type Pool struct {
	All           []Manifold // the first is for empty lanes
	store         *arena.Store
	singles, runs freeList
}

// freeList is the free room of one size. Its capacity holds all that was ever given out.
type freeList struct {
	free []int32
	made int
}

// Init readies an empty pool.
func (p *Pool) Init(store *arena.Store) (err error) {
	p.store = store
	if p.All, err = ids.Extend(store, "manifolds", p.All, 1); err == nil {
		p.All[0] = Manifold{Normal: geom.Vec3{Y: 1}, Sep: [4]float32{unused, unused, unused, unused}}
	}
	return err
}

func (p *Pool) freeList(run bool) (s *freeList, size int) {
	if run {
		return &p.runs, mesh.MaxManifolds
	}
	return &p.singles, 1
}

// Reserve makes sure that so many singles or runs in all can be out at once.
func (p *Pool) Reserve(run bool, n int) (err error) {
	s, size := p.freeList(run)
	if n <= s.made {
		return nil
	}
	first := len(p.All)
	if s.free, err = arena.Grow(p.store, "manifolds", s.free, n); err != nil {
		return err
	}
	if p.All, err = ids.Extend(p.store, "manifolds", p.All, first+(n-s.made)*size); err != nil {
		return err
	}
	for at := len(p.All) - size; at >= first; at -= size {
		s.free = append(s.free, int32(at))
	}
	s.made = n
	return nil
}

// Get returns the first manifold of a single or a run.
func (p *Pool) Get(run bool) (first int32, err error) {
	s, _ := p.freeList(run)
	if len(s.free) == 0 {
		if err := p.Reserve(run, s.made+1); err != nil {
			return 0, err
		}
	}
	first, s.free = s.free[len(s.free)-1], s.free[:len(s.free)-1]
	return first, nil
}

// Put gives back what Get returned.
func (p *Pool) Put(first int32, run bool) {
	s, _ := p.freeList(run)
	s.free = append(s.free, first)
}

// Surface is the material of a contact.
type Surface struct {
	Friction, Restitution, Rolling float32
	Belt                           geom.Vec3 // the velocity of B's surface over B, less that of A's over A
}

// SetSurface completes a manifold that was set.
func (m *Manifold) SetSurface(s *Surface) {
	if m.Friction, m.Restitution, m.Rolling, m.BeltT, m.BeltB = s.Friction, s.Restitution, s.Rolling, 0, 0; s.Belt != (geom.Vec3{}) {
		t, b := tangents(m.Normal)
		m.BeltT, m.BeltB = s.Belt.Dot(t), s.Belt.Dot(b)
	}
}

// Replace puts found in place of the count manifolds of a pair that start at first. Each
// inherits from the old one with the nearest normal that suits no other better, and is left for SetSurface.
func (p *Pool) Replace(first int32, count int, found []collide.Manifold, pair *Pair) {
	all := p.All[first:]
	switch count {
	case 0:
		replace(all, nil, found, pair)
	case 1: // the usual case, with a sixth of the copying
		old := [1]Manifold{all[0]}
		replace(all, old[:], found, pair)
	default:
		var old [mesh.MaxManifolds]Manifold
		replace(all, old[:copy(old[:], all[:count])], found, pair)
	}
}

func replace(all, old []Manifold, found []collide.Manifold, pair *Pair) {
	for i := range found {
		var previous *Manifold
		best := float32(tolerance.SameFace)
		for j := range old {
			if dot := old[j].Normal.Dot(found[i].Normal); dot > best && old[j].Count > 0 && !anyNearer(found[i+1:], old[j].Normal, dot) {
				previous, best = &old[j], dot
			}
		}
		m := &all[i]
		m.Set(&found[i], pair, previous)
		if previous != nil {
			previous.Count = 0
		}
	}
}

// anyNearer reports whether a manifold's normal is nearer to another than the given cosine.
func anyNearer(found []collide.Manifold, normal geom.Vec3, cos float32) bool {
	for i := range found {
		if found[i].Normal.Dot(normal) > cos {
			return true
		}
	}
	return false
}
