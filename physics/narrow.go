package physics

import (
	"math/bits"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/ids"
)

// slackShare is how far, as a share of the smaller inner radius, touching parts may move
// before their manifolds are found again. A normal turns by about that many radians meanwhile.
const slackShare = 0.1

// leastSlack, in metres, spares parts that rest edge to edge, with no gap and no contact, from being
// collided in every step.
const leastSlack = 5e-4

// leastShared is the work, in words checked and pairs collided, that repays waking another worker.
const leastShared = 128

// pairWord is 64 neighbouring pairs, and what a worker found of them.
type pairWord struct {
	index   int32
	stale   int32  // how many had moved
	changed uint64 // were due, or have another count of manifolds
	parted  uint64 // have boxes that no longer overlap
}

// updateContacts collides the active pairs that have moved, then acts on the changes in order.
func (w *World) updateContacts(f *slate.Frame) {
	words := arena.NewList[pairWord](f.Worker().Scratch(), 64)
	for i := range w.pairs.active.Words {
		words.Append(pairWord{index: i})
	}
	w.step.words = words.Items()
	grain := 8
	if len(w.step.words)+w.step.stale < leastShared {
		grain = leastShared
	}
	f.For(len(w.step.words), grain, w.step.collideWords)

	from := len(w.events.all)
	w.step.stale = 0
	for _, word := range w.step.words {
		w.step.stale += int(word.stale)
		for id := range ids.Bits(word.index*64, word.parted) {
			w.removePair(id)
		}
		for id := range ids.Bits(word.index*64, word.changed) {
			info := &w.pairs.infos[id]
			w.setTouching(id, info.count > 0)
			if info.due {
				info.due = false
				w.activatePair(id)
			}
			if info.count > 0 && !info.sensor {
				w.plan.Valid = false
			}
		}
	}
	w.describeSince(f, from)
}

// setTouching publishes a change in whether a pair touches. A new contact wakes its bodies.
func (w *World) setTouching(id int32, touching bool) {
	if w.pairs.touching.Has(id) == touching {
		return
	}
	w.pairs.touching.Put(id, touching)
	w.emitTouch(id, touching)
	if !w.pairs.infos[id].sensor {
		w.plan.Valid = false
		if touching {
			w.wakeSleepers(w.pairs.edges.Bodies(id))
		}
	}
}

// narrowBatch is stale pairs on their way through a worker. Each stage first asks for all the
// records that it needs, since waiting for them one by one takes longer than colliding them.
type narrowBatch struct {
	stale, queued pairList
	jobs          [collide.BatchSize]collide.Job // of the queued
}

// pairList is some pairs, and the place in step.words of each.
type pairList struct {
	ids, words [collide.BatchSize]int32
	n          int
}

// add appends a pair and reports whether the list is full.
func (l *pairList) add(id, word int32) bool {
	l.ids[l.n], l.words[l.n] = id, word
	l.n++
	return l.n == len(l.ids)
}

func (w *World) collideWords(_ *slate.Worker, lo, hi int) {
	var b narrowBatch
	for i := lo; i < hi; i++ {
		index := w.step.words[i].index
		marks := (*[64]contact.Pair)(w.pairs.marks[index*64:])
		stale := contact.Stale(marks, w.bodies.states, w.pairs.active.Word(index))
		w.step.words[i].stale = int32(bits.OnesCount64(stale))
		for id := range ids.Bits(index*64, stale) {
			if b.stale.add(id, int32(i)) {
				w.sortStale(&b)
			}
		}
	}
	w.sortStale(&b)
	w.collideQueued(&b)
}

// sortStale deals with the stale pairs that have parted, are far apart or have a mesh, and queues
// the others. A pair is collided with the centre of its first body as the origin.
func (w *World) sortStale(b *narrowBatch) {
	stale := b.stale.ids[:b.stale.n]
	b.stale.n = 0
	w.fetchPairs(stale)
	for k, id := range stale {
		info, mark, word := &w.pairs.infos[id], &w.pairs.marks[id], b.stale.words[k]
		if info.count == 0 && !w.broad.Box(info.partA).Overlaps(w.broad.Box(info.partB)) {
			w.step.words[word].parted |= 1 << (id & 63)
			continue
		}
		partA, partB := &w.parts.all[info.partA], &w.parts.all[info.partB]
		mark.Mark(&w.bodies.states[mark.BodyA], &w.bodies.states[mark.BodyB], 0)
		distance, lead := mark.Offset.Len(), w.lead(info, mark)
		if gap := distance - (partA.reach + partA.radius + partB.reach + partB.radius + contact.Margin + lead); gap > 0 {
			info.cache.Aim(mark.Offset.Scale(1 / distance))
			w.keepManifolds(id, word, nil, gap)
			continue
		}
		job := &b.jobs[b.queued.n]
		job.A, job.B, job.Cache = w.shapes.at(partA.shape).convex, w.shapes.at(partB.shape).convex, &info.cache
		job.PoseA, job.PoseB = partA.poseAt(geom.Vec3{}, mark.RotA), partB.poseAt(mark.Offset, mark.RotB)
		if info.mesh {
			w.collideMesh(id, word, job)
		} else if b.queued.add(id, word) {
			w.collideQueued(b)
		}
	}
}

// fetchPairs readies the cache for work on some pairs.
func (w *World) fetchPairs(pairs []int32) {
	lanes.Fetch(w.pairs.infos, pairs)
	var parts [2 * collide.BatchSize]int32
	var manifolds [collide.BatchSize]int32
	touching := 0
	for k, id := range pairs {
		info := &w.pairs.infos[id]
		parts[2*k], parts[2*k+1], manifolds[touching] = info.partA, info.partB, info.first
		touching += int(min(info.count, 1))
	}
	w.broad.Fetch(parts[:2*len(pairs)])
	lanes.Fetch(w.parts.all, parts[:2*len(pairs)])
	lanes.Fetch(w.pairs.manifolds.All, manifolds[:touching])
}

func (w *World) collideMesh(id, word int32, job *collide.Job) {
	var found mesh.Contacts
	info := &w.pairs.infos[id]
	surface := w.shapes.at(w.parts.all[info.partA].shape).mesh
	count, gap := surface.Collide(job.B, &job.PoseA, &job.PoseB, contact.Margin, &found)
	manifolds := found.Manifolds[:count]
	if !info.sensor {
		manifolds = w.passRims(&found, count, info.partA, info.partB)
	}
	if move, _, ok := w.landing(info, &w.pairs.marks[id]); ok {
		if gap -= move.Len(); gap < 0 {
			manifolds = w.landOnMesh(info, surface, job, move, manifolds)
		}
	}
	w.keepManifolds(id, word, manifolds, gap)
}

func (w *World) collideQueued(b *narrowBatch) {
	jobs := b.jobs[:b.queued.n]
	b.queued.n = 0
	if len(jobs) > 0 {
		collide.Pairs(jobs, contact.Margin)
	}
	for k := range jobs {
		id, word, job := b.queued.ids[k], b.queued.words[k], &jobs[k]
		lands := false
		if job.Manifold.Count == 0 {
			if move, isA, ok := w.landing(&w.pairs.infos[id], &w.pairs.marks[id]); ok {
				lands = land(job, move, isA)
			} else {
				w.foresee(id, jobs[k:k+1])
			}
		}
		if !lands && (job.Manifold.Count == 0 || w.passesBy(id, job) || w.onSeam(id, job)) {
			w.keepManifolds(id, word, nil, job.Gap-contact.Margin)
		} else {
			w.partConcentric(id, &job.Manifold)
			w.keepManifolds(id, word, []collide.Manifold{job.Manifold}, 0)
		}
	}
}

// keepManifolds stores what was found of a pair, and notes a change in its word. If nothing was
// found, it can move by gap before it touches.
func (w *World) keepManifolds(id, word int32, found []collide.Manifold, gap float32) {
	info := &w.pairs.infos[id]
	before := info.count
	if len(found) == 0 {
		info.count, w.pairs.marks[id].RecycleDistance = 0, lanes.Max(gap, leastSlack)
	} else {
		w.keepTouch(info, &w.pairs.marks[id], found)
	}
	if info.count != before || info.due {
		w.step.words[word].changed |= 1 << (id & 63)
	}
}

func (w *World) keepTouch(info *pairInfo, mark *contact.Pair, found []collide.Manifold) {
	a, b := &w.parts.all[info.partA], &w.parts.all[info.partB]
	mark.RecycleDistance = min(min(a.inner, b.inner)*slackShare, collide.Lookahead)
	if info.sensor {
		sep := nearest(found)
		info.count, mark.RecycleDistance = 0, min(mark.RecycleDistance, lanes.Abs(sep))
		if sep < 0 {
			info.count = 1
		}
		return
	}
	surface := contact.Surface{
		Friction:    geom.Sqrt(a.material.Friction * b.material.Friction),
		Restitution: max(a.material.Restitution, b.material.Restitution),
		Rolling:     max(a.material.RollingResistance, b.material.RollingResistance) * max(a.radius, b.radius),
	}
	w.pairs.manifolds.Replace(info.first, int(info.count), found, mark, surface)
	info.count = uint8(len(found))
}

// nearest returns the least separation in some manifolds.
func nearest(found []collide.Manifold) float32 {
	sep := float32(maxFloat)
	for i := range found {
		sep = lanes.Min(found[i].Nearest(), sep)
	}
	return sep
}
