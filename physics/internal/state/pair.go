package state

import (
	"cmp"
	"slices"

	"github.com/slate/slate/arena"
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
	Struck   ids.Set // with a hit; empty but while those are logged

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
	r.sets(n, &s.Active, &s.Touching, &s.Struck)
	extend(&r, "contacts", &s.order, n)
	extend(&r, "contacts", &s.CachedPoses, n)
	extend(&r, "contacts", &s.Infos, n)
	return r.err
}

// ManifoldsOf returns the manifolds in use of a pair that is not a sensor's.
func (s *Pairs) ManifoldsOf(info *PairInfo) []contact.Manifold {
	return s.Manifolds.All[info.First:][:info.Count]
}

// NewPair is a pair while it is made. That takes four calls, so that workers can share most of it: Set, Number, Fill and Attach.
type NewPair struct {
	ID, PartA, PartB, BodyA, BodyB, First int32
	ReachA, ReachB                        float32
	Mesh, Sensor                          bool
}

// Set reads what a pair needs of its two parts.
func (n *NewPair) Set(c *Colliders, a, b int32) {
	if c.IsMesh(&c.Parts.All[b]) {
		a, b = b, a
	}
	n.setInOrder(c, a, b)
}

func (n *NewPair) setInOrder(c *Colliders, a, b int32) {
	pa, pb := &c.Parts.All[a], &c.Parts.All[b]
	n.PartA, n.PartB, n.BodyA, n.BodyB, n.ReachA, n.ReachB = a, b, pa.Body, pb.Body, pa.Reach, pb.Reach
	n.First, n.Mesh, n.Sensor = 0, c.IsMesh(pa), pa.Sensor || pb.Sensor
}

// Number gives some pairs the lowest free numbers and makes them active. It returns those for which there was memory.
func (s *Pairs) Number(pairs []NewPair) []NewPair {
	for i := range pairs {
		n := &pairs[i]
		if n.ID = s.Edges.Live.Free(); s.Reserve(int(n.ID)+1) != nil || s.take(n) != nil {
			return pairs[:i]
		}
		s.Active.Add(n.ID)
	}
	return pairs
}

// take makes a pair's number live, and gives it room for its manifolds.
func (s *Pairs) take(n *NewPair) (err error) {
	if !n.Sensor {
		if n.First, err = s.Manifolds.Get(n.Mesh); err != nil {
			return err
		}
	}
	s.journal.Touch(PairSection, n.ID)
	s.Edges.Take(n.ID)
	return nil
}

// Fill writes the records of some pairs: dirty, stale and not touching. Workers may call it together.
func (s *Pairs) Fill(pairs []NewPair) {
	for i := range pairs {
		n := &pairs[i]
		info, cached := &s.Infos[n.ID], &s.CachedPoses[n.ID]
		*info, *cached = PairInfo{}, contact.Pair{}
		info.PartA, info.PartB, info.First, info.Mesh, info.Sensor, info.Dirty = n.PartA, n.PartB, n.First, n.Mesh, n.Sensor, true
		cached.BodyA, cached.BodyB, cached.ReachA, cached.ReachB = n.BodyA, n.BodyB, n.ReachA, n.ReachB
	}
}

// Attach enters some pairs in their bodies' lists and among the known, and touches nothing else.
func (s *Pairs) Attach(pairs []NewPair) {
	var numbers, a, b [graph.FetchBatch]int32
	var bodies [2 * graph.FetchBatch]int32
	for batch := range slices.Chunk(pairs, graph.FetchBatch) {
		for i := range batch {
			n := &batch[i]
			numbers[i], a[i], b[i], bodies[2*i], bodies[2*i+1] = n.ID, n.PartA, n.PartB, n.BodyA, n.BodyB
		}
		s.Known.Fetch(a[:len(batch)], b[:len(batch)])
		s.Edges.Fetch(numbers[:len(batch)])
		s.Edges.FetchLists(bodies[:2*len(batch)])
		for i := range batch {
			n := &batch[i]
			s.Edges.Attach(n.ID, n.BodyA, n.BodyB)
			s.Known.Add(n.PartA, n.PartB)
		}
	}
}

// Add makes a dirty pair of two parts, and reports whether there was memory for it.
func (s *Pairs) Add(c *Colliders, a, b int32) bool {
	var one [1]NewPair
	one[0].Set(c, a, b)
	made := s.Number(one[:])
	s.Fill(made)
	s.Attach(made)
	return len(made) > 0
}

// Link gives two parts the free pair id, stale and not touching.
func (s *Pairs) Link(c *Colliders, id, a, b int32) error {
	one := [1]NewPair{{ID: id}}
	one[0].setInOrder(c, a, b)
	if err := s.take(&one[0]); err != nil {
		return err
	}
	s.Fill(one[:])
	s.Infos[id].Dirty = false
	s.Edges.Attach(id, one[0].BodyA, one[0].BodyB)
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
	s.Edges.Unlink(id)
	s.Active.Remove(id)
	s.Touching.Remove(id)
	s.release(&s.Infos[id])
}

func (s *Pairs) release(info *PairInfo) {
	if !info.Sensor {
		s.Manifolds.Put(info.First, info.Mesh)
	}
	s.Known.Remove(info.PartA, info.PartB)
}

// Release gives back the keys and the room for manifolds of the pairs that CommitPairs has freed. Nothing
// else in a step reads those after the search for pairs, so it may run beside any later stage.
func (s *Pairs) Release(freed []int32) {
	var a, b [graph.FetchBatch]int32
	for batch := range slices.Chunk(freed, graph.FetchBatch) {
		for i, id := range batch {
			a[i], b[i] = s.Infos[id].PartA, s.Infos[id].PartB
		}
		s.Known.Fetch(a[:len(batch)], b[:len(batch)])
		for _, id := range batch {
			s.release(&s.Infos[id])
		}
	}
}

// Activate decides whether steps visit a pair.
func (s *Pairs) Activate(bodies *Bodies, id int32) {
	s.journal.Touch(PairSection, id)
	a, b := s.Edges.Bodies(id)
	s.Active.Put(id, bodies.Awake.Has(a) || bodies.Awake.Has(b) || s.Infos[id].Dirty)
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
