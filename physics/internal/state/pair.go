package state

import (
	"cmp"
	"slices"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/graph"
	"github.com/slate/slate/physics/internal/ids"
)

// Pairs holds, by number, the pairs of parts whose loose boxes overlap.
type Pairs struct {
	CachedPoses []contact.Pair // a multiple of 64
	Infos       []PairInfo
	Edges       graph.Edges // between their bodies
	Known       graph.Keys  // by their parts

	Active   ids.Set // with an awake body, or dirty
	Touching ids.Set // as the events have told it

	Manifolds contact.Pool

	store   *arena.Store
	journal *Journal
	order   []int32 // for visiting a body's pairs in a fixed order
}

// PairInfo is what the kernels do not need of a pair. A mesh is always part A.
type PairInfo struct {
	PartA, PartB int32
	First        int32 // its manifolds, in the pool; a sensor has none
	Count        uint8 // of manifolds in use; for a sensor, 1 while it is overlapped
	Mesh, Sensor bool
	Dirty        bool // to be collided at the next step, even if both bodies are at rest
	Cache        collide.Cache
}

func (s *Pairs) init(store *arena.Store, journal *Journal) error {
	s.store, s.journal = store, journal
	return cmp.Or(s.Reserve(1), s.Manifolds.Init(store))
}

// Reserve makes room for the numbers below n.
func (s *Pairs) Reserve(n int) error {
	if n <= len(s.Infos) {
		return nil
	}
	n = (n + 63) &^ 63
	r := reservation{s.store, cmp.Or(s.Edges.Reserve(s.store, n), s.Known.Reserve(s.store, n), s.journal.reserve(s.store, PairSection, n))}
	r.sets(n, &s.Active, &s.Touching)
	extend(&r, "contacts", &s.order, n)
	extend(&r, "contacts", &s.CachedPoses, n)
	extend(&r, "contacts", &s.Infos, n)
	return r.err
}

// ManifoldsOf returns the manifolds in use of a pair that is not a sensor's.
func (s *Pairs) ManifoldsOf(info *PairInfo) []contact.Manifold {
	return s.Manifolds.All[info.First:][:info.Count]
}

// Add makes a dirty pair of two parts, and reports whether there was memory for it.
func (s *Pairs) Add(c *Colliders, a, b int32) bool {
	if c.IsMesh(&c.Parts.All[b]) {
		a, b = b, a
	}
	id := s.Edges.Live.Free()
	if s.Reserve(int(id)+1) != nil || s.Link(c, id, a, b) != nil {
		return false
	}
	s.Infos[id].Dirty = true
	s.Active.Add(id)
	return true
}

// FetchBatch is the most pairs that are fetched at once.
const FetchBatch = 32

// FetchNew readies the cache for adding some pairs, in order.
func (s *Pairs) FetchNew(c *Colliders, pairs []broad.Pair) {
	var a, b, free [FetchBatch]int32
	for i, p := range pairs {
		a[i], b[i] = p.A, p.B
	}
	n := len(pairs)
	lanes.Fetch(c.Parts.All, a[:n])
	lanes.Fetch(c.Parts.All, b[:n])
	s.Known.Fetch(a[:n], b[:n])
	numbers := s.Edges.Live.NextFree(free[:n])
	lanes.Fetch(s.Infos, numbers)
	lanes.Fetch(s.CachedPoses, numbers)
	s.Edges.Fetch(numbers)
}

// Link gives two parts the free pair id, stale and not touching.
func (s *Pairs) Link(c *Colliders, id, a, b int32) (err error) {
	pa, pb := &c.Parts.All[a], &c.Parts.All[b]
	info := PairInfo{PartA: a, PartB: b, Mesh: c.IsMesh(pa), Sensor: pa.Sensor || pb.Sensor}
	if !info.Sensor {
		if info.First, err = s.Manifolds.Get(info.Mesh); err != nil {
			return err
		}
	}
	s.journal.Touch(PairSection, id)
	s.Infos[id], s.CachedPoses[id] = info, contact.Pair{BodyA: pa.Body, BodyB: pb.Body, ReachA: pa.Reach, ReachB: pb.Reach}
	s.Edges.Link(id, pa.Body, pb.Body)
	s.Known.Add(a, b)
	return nil
}

// IsLinked reports whether a live pair is what Link would make of two parts.
func (s *Pairs) IsLinked(c *Colliders, id, a, b int32) bool {
	info, pa, pb := &s.Infos[id], &c.Parts.All[a], &c.Parts.All[b]
	bodyA, bodyB := s.Edges.Bodies(id)
	return info.PartA == a && info.PartB == b && bodyA == pa.Body && bodyB == pb.Body &&
		info.Sensor == (pa.Sensor || pb.Sensor) && info.Mesh == c.IsMesh(pa)
}

// Unlink frees a pair's number, with no event.
func (s *Pairs) Unlink(id int32) {
	s.journal.Touch(PairSection, id)
	info := &s.Infos[id]
	if !info.Sensor {
		s.Manifolds.Put(info.First, info.Mesh)
	}
	s.Edges.Unlink(id)
	s.Known.Remove(info.PartA, info.PartB)
	s.Active.Remove(id)
	s.Touching.Remove(id)
}

// Activate decides whether steps visit a pair.
func (s *Pairs) Activate(bodies *Bodies, id int32) {
	s.journal.Touch(PairSection, id)
	a, b := s.Edges.Bodies(id)
	s.Active.Put(id, bodies.Awake.Has(a) || bodies.Awake.Has(b) || s.Infos[id].Dirty)
}

// PairChanges is what the narrow phase found of 64 neighbouring pairs.
type PairChanges struct {
	Word      int32  // their numbers, over 64
	Recounted uint64 // were dirty, or have another count of manifolds
	Separated uint64 // have boxes that no longer overlap
	Foreseen  uint64 // began to touch by a sweep, and are still beyond the contact margin
	Crossing  uint64 // have a sensor, and move enough to cross it within the step
}

// CommitPairs frees the separated pairs, logs the touches that began and ended, and wakes what was
// touched. The events that it logs for live pairs are left for Describe.
func (d *Data) CommitPairs(changes []PairChanges) {
	for _, c := range changes {
		for id := range ids.Bits(c.Word*64, c.Separated) {
			d.RemovePair(id)
		}
		for id := range ids.Bits(c.Word*64, c.Recounted) {
			info := &d.Pairs.Infos[id]
			if touching := info.Count > 0; touching != d.Pairs.Touching.Has(id) && c.Foreseen>>(id&63)&1 == 0 {
				d.logTouch(id, touching)
			}
			d.setTouching(id, info.Count > 0)
			if info.Dirty {
				info.Dirty = false
				d.Pairs.Activate(&d.Bodies, id)
			}
			if info.Count > 0 && !info.Sensor {
				d.Plan.Valid = false
			}
		}
	}
	d.forgetPlaced()
}

// ConfirmTouches follows the solver. A foreseen touch that has pushed is logged as begun, and any other is withdrawn.
func (d *Data) ConfirmTouches(changes []PairChanges) {
	for _, c := range changes {
		for id := range ids.Bits(c.Word*64, c.Foreseen) {
			info := &d.Pairs.Infos[id]
			if slices.ContainsFunc(d.Pairs.ManifoldsOf(info), func(m contact.Manifold) bool { return m.Forces.Approach > 0 }) {
				d.logTouch(id, true)
			} else {
				info.Count = 0
				d.setTouching(id, false)
			}
		}
	}
}

// CrossSensor logs that a part has passed through a sensor within the step. The next step ends the touch.
func (d *Data) CrossSensor(id int32) {
	info := &d.Pairs.Infos[id]
	info.Count, info.Dirty, d.Pairs.CachedPoses[id].RecycleDistance = 1, true, 0
	d.setTouching(id, true)
	d.logTouch(id, true)
}

// setTouching notes whether a pair touches, and reports whether that is a change.
func (d *Data) setTouching(id int32, touching bool) bool {
	if d.Pairs.Touching.Has(id) == touching {
		return false
	}
	if d.Pairs.Touching.Put(id, touching); !d.Pairs.Infos[id].Sensor {
		d.Plan.Valid = false
		a, b := d.Pairs.Edges.Bodies(id)
		d.wakeAtTouch(a, b, touching)
	}
	return true
}

func (d *Data) logTouch(id int32, touching bool) {
	d.Events.LogPair(touchKind(d.Pairs.Infos[id].Sensor, touching), id)
}

// RemovePair ends a pair's touch, if any, and frees it.
func (d *Data) RemovePair(id int32) {
	d.Journal.Touch(PairSection, id)
	if from := len(d.Events.All); d.setTouching(id, false) {
		d.logTouch(id, false)
		Describe(d.Events.All[from:], &d.Colliders, &d.Pairs)
	}
	d.Pairs.Unlink(id)
}

// refilterPairs removes those of a body's pairs that may no longer collide, and makes the others dirty.
func (d *Data) refilterPairs(id int32) {
	s := &d.Pairs
	order := s.order[:0]
	for pair := range s.Edges.Of(id) {
		order = append(order, pair)
	}
	slices.Sort(order)
	for _, pair := range order {
		info, cached := &s.Infos[pair], &s.CachedPoses[pair]
		if !d.MayCollide(info.PartA, info.PartB) {
			d.RemovePair(pair)
			continue
		}
		d.Journal.Touch(PairSection, pair)
		info.Dirty, cached.RecycleDistance = true, 0
		cached.ReachA, cached.ReachB = d.Parts.All[info.PartA].Reach, d.Parts.All[info.PartB].Reach
		s.Active.Add(pair)
	}
}
