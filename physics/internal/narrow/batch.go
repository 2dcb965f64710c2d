package narrow

import (
	"math/bits"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/lanes"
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
	ids, words [collide.BatchSize]int32 // stale pairs, and the place of each in Stage.changes
	stale      int

	// Convex pairs stay queued until their sweeps have ended.
	jobs   [collide.BatchSize]collide.Job
	sweeps [collide.BatchSize]sweep
	queued int

	mesh mesh.Collider
}

func (n *Stage) collideWords(_ *slate.Worker, lo, hi int) {
	var b batch
	for i := lo; i < hi; i++ {
		index := n.changes[i].Word
		cachedPoses := (*[64]contact.Pair)(n.Pairs.CachedPoses[index*64:])
		stale := contact.Stale(cachedPoses, n.Bodies.States, n.Pairs.Active.Word(index), &n.lookahead)
		n.words[i].Collided = int32(bits.OnesCount64(stale))
		for id := range ids.Bits(index*64, stale) {
			b.ids[b.stale], b.words[b.stale] = id, int32(i)
			if b.stale++; b.stale == len(b.ids) {
				n.triage(&b)
			}
		}
	}
	for n.triage(&b); b.queued > 0; {
		n.collideQueued(&b)
	}
	n.Pairs.FindRoutine(&n.Bodies, n.changes[lo:hi])
}

// triage deals with the stale pairs that have separated, are far apart or have a mesh, and queues
// the others. A pair is collided with the centre of its first body as the origin.
func (n *Stage) triage(b *batch) {
	stale := b.ids[:b.stale]
	b.stale = 0
	n.fetchPairs(stale)
	for k, id := range stale {
		info := &n.Pairs.Infos[id]
		if info.Count == 0 && !n.Broad.Box(info.PartA).Overlaps(n.Broad.Box(info.PartB)) {
			n.changes[b.words[k]].Separated |= 1 << (id & 63)
			continue
		}
		s, job := &b.sweeps[b.queued], &b.jobs[b.queued]
		n.begin(s, id, b.words[k])
		offCentre := s.partA.IsOffCentre() || s.partB.IsOffCentre()
		if offCentre || info.Mesh {
			if n.addTurns(s); offCentre && n.isFreshByParts(s) {
				n.words[s.word].Collided--
				continue
			}
		}
		if info.Mesh {
			lanes.Fetch(n.Pairs.Manifolds.All, []int32{info.First})
			n.collideMesh(s, &b.mesh)
			continue
		}
		s.before.Offset, s.before.RotA, s.before.RotB = s.cached.Offset, s.cached.RotA, s.cached.RotB
		s.cached.Cache(s.bodyA, s.bodyB, 0)
		distance := s.cached.Offset.Len()
		s.gap, s.end = distance-(s.partA.Reach+s.partA.Radius+s.partB.Reach+s.partB.Radius), 1
		if s.gap > tolerance.ContactMargin {
			if s.time, s.end = state.OverlapOfBalls(s.partA, s.partB, s.cached.Offset, s.move); s.time > s.end {
				info.Cache.Aim(s.cached.Offset.Scale(1 / distance))
				s.travel, s.slow = 0, false
				n.storeGap(s, s.gap)
				continue
			}
			if info.Sensor {
				s.time = 0
			}
		}
		if !offCentre {
			n.addTurns(s)
		}
		if info.Count > 0 {
			lanes.Fetch(n.Pairs.Manifolds.All, []int32{info.First})
		}
		job.A, job.B, job.Cache = n.Shapes.At(s.partA.Shape).Convex(), n.Shapes.At(s.partB.Shape).Convex(), &info.Cache
		job.PoseA, job.PoseB = s.partsAt(s.time)
		job.Reach = lanes.Max(s.travel-tolerance.Lookahead, 0)
		// Any two faces may meet in more than four points, which matters once they are about to rest.
		rocks := s.travel < tolerance.RockSpeed*n.forecast.Dt
		if job.Holds = 0; info.Count > 0 && !info.Sensor && (rocks || collide.KeepsLoadedPoints(job.A) || collide.KeepsLoadedPoints(job.B)) {
			job.Holds = n.Pairs.ManifoldsOf(info)[0].Loaded(&job.Held)
		}
		for b.queued++; b.queued == len(b.jobs); {
			n.collideQueued(b)
		}
	}
}

// fetchPairs readies the cache for work on some pairs.
func (n *Stage) fetchPairs(pairs []int32) {
	lanes.Fetch(n.Pairs.Infos, pairs)
	var parts [2 * collide.BatchSize]int32
	for k, id := range pairs {
		info := &n.Pairs.Infos[id]
		parts[2*k], parts[2*k+1] = info.PartA, info.PartB
	}
	n.Broad.Fetch(parts[:2*len(pairs)])
	lanes.Fetch(n.Parts.All, parts[:2*len(pairs)])
}

// collideQueued collides each queued pair once, and keeps those whose sweeps go on.
func (n *Stage) collideQueued(b *batch) {
	jobs := b.jobs[:b.queued]
	b.queued = 0
	collide.Pairs(jobs, tolerance.ContactMargin)
	for k := range jobs {
		if n.advance(&b.sweeps[k], &jobs[k]) {
			b.jobs[b.queued], b.sweeps[b.queued] = jobs[k], b.sweeps[k]
			b.queued++
		}
	}
}
