package physics

import (
	"cmp"
	"slices"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/graph"
	"github.com/slate/slate/physics/internal/ids"
)

// maxPairs keeps the number of every manifold in 32 bits.
const maxPairs = 1 << 27

// pairSet holds, by number, the pairs of parts whose loose boxes overlap.
type pairSet struct {
	marks []contact.Pair // a multiple of 64
	infos []pairInfo
	edges graph.Edges // between their bodies
	known graph.Keys  // by their parts

	active   ids.Set // with an awake body, or due
	touching ids.Set // as the events have told it

	manifolds contact.Pool
	order     []int32 // for visiting a body's pairs in a fixed order
}

// pairInfo is what the kernels do not need of a pair. A mesh is always part A.
type pairInfo struct {
	partA, partB int32
	first        int32 // its manifolds, in the pool; a sensor has none
	count        uint8 // of manifolds in use; for a sensor, 1 while it is overlapped
	mesh, sensor bool
	due          bool // to be collided at the next step, even if both bodies are at rest
	cache        collide.Cache
}

func (s *pairSet) init(store *arena.Store) error {
	return cmp.Or(s.reserve(store, 1), s.manifolds.Init(store))
}

// reserve makes room for the numbers below n.
func (s *pairSet) reserve(store *arena.Store, n int) error {
	if n <= len(s.infos) {
		return nil
	}
	n = (n + 63) &^ 63
	r := reserved{store, cmp.Or(s.edges.Reserve(store, n), s.known.Reserve(store, n))}
	r.sets(n, &s.active, &s.touching)
	extend(&r, "contacts", &s.order, n)
	extend(&r, "contacts", &s.marks, n)
	extend(&r, "contacts", &s.infos, n)
	return r.err
}

// manifoldsOf returns the manifolds in use of a pair that is not a sensor's.
func (s *pairSet) manifoldsOf(info *pairInfo) []contact.Manifold {
	return s.manifolds.All[info.first:][:info.count]
}

// findPairs makes the pairs of the parts whose boxes changed.
func (w *World) findPairs(f *slate.Frame) {
	moved := w.parts.moved.List(f.Worker().Scratch())
	if len(moved) == 0 {
		return
	}
	// The last quarter of the limit is kept for standing on the ground, so that nothing falls through it.
	limit := cmp.Or(w.config.MaxContacts, int(min(16384+40*int64(w.parts.count)+1024*int64(w.parts.sensors), maxPairs)))
	if w.addPairs(f, moved, w.step.isNewPair, limit-limit/4) {
		w.parts.moved.Clear()
		return
	}
	w.stats.crowded++ // the parts stay marked, so the next step tries again
	w.broad.Forget()
	w.addPairs(f, moved, w.step.isNewSupport, limit)
	w.broad.Forget()
}

// addPairs makes the pairs that keep accepts, up to limit in all, and reports whether none was left out.
func (w *World) addPairs(f *slate.Frame, moved []int32, keep func(a, b int32) bool, limit int) bool {
	found, full := w.broad.Pairs(f, moved, keep, max(limit-w.pairs.edges.Len(), 0))
	for _, p := range found {
		if !w.addPair(p.A, p.B) {
			return false
		}
	}
	return !full
}

// isNewSupport is isNewPair for solid parts of which one is not dynamic.
func (w *World) isNewSupport(a, b int32) bool {
	pa, pb := &w.parts.all[a], &w.parts.all[b]
	return !pa.sensor && !pb.sensor && w.bodies.infos[pa.body].kind != w.bodies.infos[pb.body].kind && w.isNewPair(a, b)
}

func (w *World) isNewPair(a, b int32) bool { return !w.pairs.known.Has(a, b) && w.mayCollide(a, b) }

// mayCollide reports whether two parts should have a pair while they are near each other.
func (w *World) mayCollide(a, b int32) bool {
	pa, pb := &w.parts.all[a], &w.parts.all[b]
	if pa.body == pb.body || !pa.filter.meets(pb.filter) || pa.sensor && pb.sensor {
		return false
	}
	ia, ib := &w.bodies.infos[pa.body], &w.bodies.infos[pb.body]
	if ia.kind != Dynamic && ib.kind != Dynamic {
		if !pa.sensor && !pb.sensor || ia.kind == Static && ib.kind == Static || w.isMesh(pa) && w.isMesh(pb) {
			return false
		}
	}
	return !ia.aside && !ib.aside && !w.apart.keys.Has(pa.body, pb.body)
}

func (w *World) isMesh(p *part) bool { return w.shapes.at(p.shape).mesh != nil }

// addPair makes a pair of two parts, and reports whether there was memory for it.
func (w *World) addPair(a, b int32) bool {
	if w.isMesh(&w.parts.all[b]) {
		a, b = b, a
	}
	id := w.pairs.edges.Live.Free()
	if w.pairs.reserve(w.store, int(id)+1) != nil || w.linkPair(id, a, b) != nil {
		return false
	}
	w.pairs.infos[id].due = true
	w.pairs.active.Add(id)
	return true
}

// linkPair gives two parts the free pair id, stale and not touching.
func (w *World) linkPair(id, a, b int32) (err error) {
	s, pa, pb := &w.pairs, &w.parts.all[a], &w.parts.all[b]
	info := pairInfo{partA: a, partB: b, mesh: w.isMesh(pa), sensor: pa.sensor || pb.sensor}
	if !info.sensor {
		if info.first, err = s.manifolds.Get(info.mesh); err != nil {
			return err
		}
	}
	s.infos[id], s.marks[id] = info, contact.Pair{BodyA: pa.body, BodyB: pb.body, ReachA: pa.reach, ReachB: pb.reach}
	s.edges.Link(id, pa.body, pb.body)
	s.known.Add(a, b)
	return nil
}

// unlinkPair frees a pair's number, with no event.
func (s *pairSet) unlinkPair(id int32) {
	info := &s.infos[id]
	if !info.sensor {
		s.manifolds.Put(info.first, info.mesh)
	}
	s.edges.Unlink(id)
	s.known.Remove(info.partA, info.partB)
	s.active.Remove(id)
	s.touching.Remove(id)
}

// removePair ends a pair's touch, if any, and frees it.
func (w *World) removePair(id int32) {
	from := len(w.events.all)
	w.setTouching(id, false)
	w.describe(w.events.all[from:])
	w.pairs.unlinkPair(id)
}

// reviewPairs removes those of a body's pairs that may no longer collide, and makes the others due.
func (w *World) reviewPairs(id int32) {
	s := &w.pairs
	order := s.order[:0]
	for pair := range s.edges.Of(id) {
		order = append(order, pair)
	}
	slices.Sort(order)
	for _, pair := range order {
		info, mark := &s.infos[pair], &s.marks[pair]
		if !w.mayCollide(info.partA, info.partB) {
			w.removePair(pair)
			continue
		}
		info.due, mark.RecycleDistance = true, 0
		mark.ReachA, mark.ReachB = w.parts.all[info.partA].reach, w.parts.all[info.partB].reach
		s.active.Add(pair)
	}
}

// activatePair decides whether steps visit a pair.
func (w *World) activatePair(id int32) {
	a, b := w.pairs.edges.Bodies(id)
	w.pairs.active.Put(id, w.bodies.awake.Has(a) || w.bodies.awake.Has(b) || w.pairs.infos[id].due)
}
