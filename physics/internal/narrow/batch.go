package narrow

import (
	"math/bits"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// batch is stale pairs on their way through a worker. Each stage first asks for all the
// records that it needs, since waiting for them one by one takes longer than colliding them.
type batch struct {
	stale, queued pairList
	jobs          [collide.BatchSize]collide.Job // of the queued
}

// pairList is some pairs, and the place in Stage.changes of each.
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

func (n *Stage) collideWords(_ *slate.Worker, lo, hi int) {
	var b batch
	for i := lo; i < hi; i++ {
		index := n.changes[i].Word
		cachedPoses := (*[64]contact.Pair)(n.Pairs.CachedPoses[index*64:])
		stale := contact.Stale(cachedPoses, n.Bodies.States, n.Pairs.Active.Word(index))
		n.stale[i] = int32(bits.OnesCount64(stale))
		for id := range ids.Bits(index*64, stale) {
			if b.stale.add(id, int32(i)) {
				n.triage(&b)
			}
		}
	}
	n.triage(&b)
	n.collideQueued(&b)
}

// triage deals with the stale pairs that have separated, are far apart or have a mesh, and queues
// the others. A pair is collided with the centre of its first body as the origin.
func (n *Stage) triage(b *batch) {
	stale := b.stale.ids[:b.stale.n]
	b.stale.n = 0
	n.fetchPairs(stale)
	for k, id := range stale {
		info, cached, word := &n.Pairs.Infos[id], &n.Pairs.CachedPoses[id], b.stale.words[k]
		if info.Count == 0 && !n.Broad.Box(info.PartA).Overlaps(n.Broad.Box(info.PartB)) {
			n.changes[word].Separated |= 1 << (id & 63)
			continue
		}
		partA, partB := &n.Parts.All[info.PartA], &n.Parts.All[info.PartB]
		cached.Cache(&n.Bodies.States[cached.BodyA], &n.Bodies.States[cached.BodyB], 0)
		distance, lead := cached.Offset.Len(), n.lead(info, cached)
		if gap := distance - (partA.Reach + partA.Radius + partB.Reach + partB.Radius + tolerance.ContactMargin + lead); gap > 0 {
			info.Cache.Aim(cached.Offset.Scale(1 / distance))
			n.storeManifolds(id, word, nil, gap)
			continue
		}
		job := &b.jobs[b.queued.n]
		job.A, job.B, job.Cache = n.Shapes.At(partA.Shape).Convex(), n.Shapes.At(partB.Shape).Convex(), &info.Cache
		job.PoseA, job.PoseB = partA.PoseAt(geom.Vec3{}, cached.RotA), partB.PoseAt(cached.Offset, cached.RotB)
		if info.Mesh {
			n.collideMesh(id, word, job)
		} else if b.queued.add(id, word) {
			n.collideQueued(b)
		}
	}
}

// fetchPairs readies the cache for work on some pairs.
func (n *Stage) fetchPairs(pairs []int32) {
	lanes.Fetch(n.Pairs.Infos, pairs)
	var parts [2 * collide.BatchSize]int32
	var manifolds [collide.BatchSize]int32
	touching := 0
	for k, id := range pairs {
		info := &n.Pairs.Infos[id]
		parts[2*k], parts[2*k+1], manifolds[touching] = info.PartA, info.PartB, info.First
		touching += int(min(info.Count, 1))
	}
	n.Broad.Fetch(parts[:2*len(pairs)])
	lanes.Fetch(n.Parts.All, parts[:2*len(pairs)])
	lanes.Fetch(n.Pairs.Manifolds.All, manifolds[:touching])
}

func (n *Stage) collideMesh(id, word int32, job *collide.Job) {
	var found mesh.Contacts
	info := &n.Pairs.Infos[id]
	surface := n.Shapes.At(n.Parts.All[info.PartA].Shape).Mesh()
	count, gap := surface.Collide(job.B, &job.PoseA, &job.PoseB, tolerance.ContactMargin, &found)
	manifolds := found.Manifolds[:count]
	if !info.Sensor {
		manifolds = n.passRims(&found, count, info.PartA, info.PartB)
	}
	if move, _, ok := n.landing(info, &n.Pairs.CachedPoses[id]); ok {
		if gap -= move.Len(); gap < 0 {
			manifolds = n.landOnMesh(info, surface, job, move, manifolds)
		}
	}
	n.storeManifolds(id, word, manifolds, gap)
}

func (n *Stage) collideQueued(b *batch) {
	jobs := b.jobs[:b.queued.n]
	b.queued.n = 0
	if len(jobs) > 0 {
		collide.Pairs(jobs, tolerance.ContactMargin)
	}
	for k := range jobs {
		id, word, job := b.queued.ids[k], b.queued.words[k], &jobs[k]
		lands := false
		if job.Manifold.Count == 0 {
			if move, isA, ok := n.landing(&n.Pairs.Infos[id], &n.Pairs.CachedPoses[id]); ok {
				lands = land(job, move, isA)
			} else {
				n.foresee(id, jobs[k:k+1])
			}
		}
		if !lands && (job.Manifold.Count == 0 || n.passesBy(id, job) || n.onSeam(id, job)) {
			n.storeManifolds(id, word, nil, job.Gap-tolerance.ContactMargin)
		} else {
			n.separateConcentric(id, &job.Manifold)
			n.storeManifolds(id, word, []collide.Manifold{job.Manifold}, 0)
		}
	}
}

// storeManifolds stores what was found of a pair, and notes a change in its word. If nothing was
// found, it can move by gap before it touches.
func (n *Stage) storeManifolds(id, word int32, found []collide.Manifold, gap float32) {
	info := &n.Pairs.Infos[id]
	before := info.Count
	if len(found) == 0 {
		info.Count, n.Pairs.CachedPoses[id].RecycleDistance = 0, lanes.Max(gap, tolerance.MinRecycleDistance)
	} else {
		n.storeTouch(info, &n.Pairs.CachedPoses[id], found)
	}
	if info.Count != before || info.Dirty {
		n.changes[word].Recounted |= 1 << (id & 63)
	}
}

func (n *Stage) storeTouch(info *state.PairInfo, cached *contact.Pair, found []collide.Manifold) {
	a, b := &n.Parts.All[info.PartA], &n.Parts.All[info.PartB]
	cached.RecycleDistance = min(min(a.Inner, b.Inner)*tolerance.RecycleShare, tolerance.Lookahead)
	if info.Sensor {
		sep := nearest(found)
		info.Count, cached.RecycleDistance = 0, min(cached.RecycleDistance, lanes.Abs(sep))
		if sep < 0 {
			info.Count = 1
		}
		return
	}
	surface := contact.Surface{
		Friction:    geom.Sqrt(a.Material.Friction * b.Material.Friction),
		Restitution: max(a.Material.Restitution, b.Material.Restitution),
		Rolling:     max(a.Material.RollingResistance, b.Material.RollingResistance) * max(a.RollingRadius(), b.RollingRadius()),
	}
	n.Pairs.Manifolds.Replace(info.First, int(info.Count), found, cached, surface)
	info.Count = uint8(len(found))
}

// nearest returns the least separation in some manifolds.
func nearest(found []collide.Manifold) float32 {
	sep := float32(check.MaxFloat)
	for i := range found {
		sep = lanes.Min(found[i].Nearest(), sep)
	}
	return sep
}
