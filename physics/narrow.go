package physics

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collide"
	"github.com/slate/slate/physics/internal/contact"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/mesh"
)

// slackShare is how far, as a share of the smaller inner radius, touching parts may move
// before their manifolds are found again. A normal turns by about that many radians meanwhile.
const slackShare = 0.1

// pairWord is 64 neighbouring pairs, and what a worker found of them.
type pairWord struct {
	index   int32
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
	f.For(len(w.step.words), 4, w.step.collideWords)

	for _, word := range w.step.words {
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

func (w *World) collideWords(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		word := &w.step.words[i]
		marks := (*[64]contact.Pair)(w.pairs.marks[word.index*64:])
		for id := range ids.Bits(word.index*64, contact.Stale(marks, w.bodies.states, w.pairs.active.Word(word.index))) {
			info, bit := &w.pairs.infos[id], uint64(1)<<(id&63)
			before := info.count
			if before == 0 && !w.broad.Box(info.partA).Overlaps(w.broad.Box(info.partB)) {
				word.parted |= bit
			} else if w.collidePair(id); info.count != before || info.due {
				word.changed |= bit
			}
		}
	}
}

// collidePair finds a pair's manifolds, with the centre of its first body as the origin.
func (w *World) collidePair(id int32) {
	info, mark := &w.pairs.infos[id], &w.pairs.marks[id]
	a, b := &w.parts.all[info.partA], &w.parts.all[info.partB]
	mark.Mark(&w.bodies.states[mark.BodyA], &w.bodies.states[mark.BodyB], 0)
	jobs := [1]collide.Job{{
		A: w.shapes.at(a.shape).convex, B: w.shapes.at(b.shape).convex, Cache: &info.cache,
		PoseA: a.poseAt(geom.Vec3{}, mark.RotA), PoseB: b.poseAt(mark.Offset, mark.RotB),
	}}
	job := &jobs[0]
	if info.mesh {
		var found [mesh.MaxManifolds]collide.Manifold
		count, gap := w.shapes.at(a.shape).mesh.Collide(job.B, &job.PoseA, &job.PoseB, contact.Margin, &found)
		w.keepManifolds(id, found[:count], gap)
		return
	}
	collide.Pairs(jobs[:], contact.Margin)
	if job.Manifold.Count > 0 && !info.sensor && w.onSeam(job, info.partA, info.partB, w.bodies.states[mark.BodyA].Center) {
		job.Manifold.Count = 0
	}
	found := [1]collide.Manifold{job.Manifold}
	w.keepManifolds(id, found[:min(job.Manifold.Count, 1)], job.Gap-contact.Margin)
}

// keepManifolds stores what was found of a pair. If nothing was, it can move by gap before it touches.
func (w *World) keepManifolds(id int32, found []collide.Manifold, gap float32) {
	info, mark := &w.pairs.infos[id], &w.pairs.marks[id]
	if len(found) == 0 {
		info.count, mark.Slack = 0, lanes.Max(gap, 0)
		return
	}
	a, b := &w.parts.all[info.partA], &w.parts.all[info.partB]
	mark.Slack = min(min(a.inner, b.inner)*slackShare, collide.Lookahead)
	if info.sensor {
		sep := nearest(found)
		info.count, mark.Slack = 0, min(mark.Slack, lanes.Abs(sep))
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
