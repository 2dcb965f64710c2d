package narrow

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/tolerance"
)

// recycleDistance returns how far a touching pair may move before its manifolds are found again.
func recycleDistance(s *sweep) float32 {
	return lanes.Min(lanes.Min(s.partA.Inner, s.partB.Inner)*tolerance.RecycleShare, tolerance.Lookahead)
}

// storeGap notes that a pair does not touch, and is at least gap apart.
func (n *Stage) storeGap(s *sweep, gap float32) {
	if s.cached.RecycleDistance = lanes.Max(gap-tolerance.ContactMargin, 0); s.slow {
		s.cached.RecycleDistance = lanes.Max(s.cached.RecycleDistance, tolerance.MinRecycleDistance)
	}
	n.noteCrossing(s, gap)
	n.recount(s, 0)
}

// noteCrossing notes a pair with a sensor that could begin and end a touch within the step.
func (n *Stage) noteCrossing(s *sweep, gap float32) {
	if s.info.Sensor && s.travel > gap+lanes.Min(s.partA.Inner, s.partB.Inner) && s.info.Count == 0 {
		n.changes[s.word].Crossing |= 1 << (s.id & 63)
	}
}

func (n *Stage) recount(s *sweep, count int) {
	if uint8(count) != s.info.Count || s.info.Dirty {
		n.changes[s.word].Recounted |= 1 << (s.id & 63)
	}
	s.info.Count = uint8(count)
}

// storeTouch stores the manifolds that were found at the sweep's time.
func (n *Stage) storeTouch(s *sweep, found []collide.Manifold, recycle float32) {
	if s.info.Sensor {
		n.storeOverlap(s, nearest(found), recycle)
		return
	}
	at, began := s.cached, s.info.Count == 0
	if s.time > 0 {
		later := *s.cached
		s.bodiesAt(s.time, &later)
		at = &later
	}
	if s.partA.OneWay || s.partB.OneWay {
		if found = keepOneWay(s, found, at); len(found) == 0 {
			n.storeGap(s, 0)
			return
		}
	}
	if n.isSuspect(s, found, at) {
		n.words[s.word].suspects |= 1 << (s.id & 63)
	}
	n.Pairs.Manifolds.Replace(s.info.First, int(s.info.Count), found, at)
	n.setSurfaces(s, found)
	n.recount(s, len(found))
	if s.cached.RecycleDistance = recycle; s.time == 0 && !began {
		return
	}
	ofA, ofB := lanes.Row{Ang: s.turnA.Scale(s.time)}, lanes.Row{Lin: s.move.Scale(s.time), Ang: s.turnB.Scale(s.time)}
	manifolds, sep := n.Pairs.ManifoldsOf(s.info), float32(check.MaxFloat)
	for i := range manifolds {
		if s.time > 0 {
			manifolds[i].TakeBack(&ofA, &ofB)
		}
		sep = lanes.Min(manifolds[i].Nearest(), sep)
	}
	// The manifold of an impact is recycled from the poses before it.
	if s.cached.RecycleDistance = lanes.Max(recycle-float32(s.travel*s.time), 0); sep > tolerance.ContactMargin {
		if s.cached.RecycleDistance = 0; began {
			n.changes[s.word].Foreseen |= 1 << (s.id & 63)
		}
	}
}

// storeOverlap notes whether a pair with a sensor overlaps.
func (n *Stage) storeOverlap(s *sweep, sep, recycle float32) {
	if s.cached.RecycleDistance = lanes.Min(recycle, lanes.Abs(sep)); sep < 0 {
		n.recount(s, 1)
		return
	}
	n.noteCrossing(s, sep)
	n.recount(s, 0)
}

// nearest returns the least separation in some manifolds.
func nearest(found []collide.Manifold) float32 {
	sep := float32(check.MaxFloat)
	for i := range found {
		sep = lanes.Min(found[i].Nearest(), sep)
	}
	return sep
}
