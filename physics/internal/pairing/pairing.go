// Package pairing is the stage that makes a pair of every two parts whose proxies have come to
// overlap, and that may collide. It reads the colliders, empties their set of moved parts, and adds
// to the pairs. The narrow phase finds those that have separated again.
package pairing

import (
	"cmp"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/graph"
	"github.com/slate/slate/physics/internal/parallel"
	"github.com/slate/slate/physics/internal/state"
)

// Stage is bound to one world's state.
type Stage struct {
	*state.Colliders
	Pairs *state.Pairs

	remove   func(pair int32)
	forecast state.Forecast

	found []broad.Pair
	made  []state.NewPair // of those, until they are attached

	// These are bound once, since a method value allocates.
	isNew, isNewSupport func(a, b int32) bool
	setJob, fillJob     func(w *slate.Worker, lo, hi int)
}

// Init binds the stage. remove ends a pair's touch, and frees it.
func (s *Stage) Init(colliders *state.Colliders, pairs *state.Pairs, remove func(pair int32)) {
	s.remove = remove
	s.Colliders, s.Pairs, s.isNew, s.isNewSupport = colliders, pairs, s.IsMissing, s.isMissingSupport
	s.setJob, s.fillJob = s.setPairs, s.fillPairs
	s.Broad.SetFetch(s.fetch)
}

// Run makes the pairs of the moved parts, up to limit in all, and reports whether none was left
// out. A limit of zero follows the number of parts. Attach must follow.
func (s *Stage) Run(f *slate.Frame, forecast state.Forecast, limit int) (complete bool) {
	s.forecast = forecast
	moved := s.Parts.Moved.List(f.Worker().Scratch())
	if len(moved) == 0 {
		return true
	}
	// The last quarter of the limit is kept for standing on the ground, so that nothing falls through it.
	limit = cmp.Or(limit, int(min(16384+40*int64(s.Parts.Count)+1024*int64(s.Parts.Sensors), check.MaxPairs)))
	if s.add(f, moved, s.isNew, limit-limit/4) {
		s.Parts.Moved.Clear()
		if check.Invariants {
			s.Attach()
			check.Must("pairs", s.Verify(moved))
		}
		return true
	}
	s.Attach()
	// The parts stay in the set, so the next step tries again.
	s.Broad.InvalidatePairs()
	supports, _ := s.Broad.Pairs(f, moved, s.isNewSupport, limit)
	s.Broad.InvalidatePairs()
	s.addSupports(f.Worker().Scratch(), supports, limit)
	return false
}

// addSupports makes pairs in which one part is not dynamic. Where there is no room, they replace pairs
// of dynamic bodies, first those that do not touch.
func (s *Stage) addSupports(scratch *arena.Arena, supports []broad.Pair, limit int) {
	var spare []int32
	for _, p := range supports {
		for s.Pairs.Edges.Len() >= limit || !s.Pairs.Add(s.Colliders, p.A, p.B) {
			if spare == nil {
				spare = s.listSpare(scratch)
			}
			// A mesh needs a longer run of manifolds than any of those would free.
			if len(spare) == 0 || s.Pairs.Edges.Len() < limit && (s.IsMesh(&s.Parts.All[p.A]) || s.IsMesh(&s.Parts.All[p.B])) {
				break
			}
			info := &s.Pairs.Infos[spare[0]]
			s.Parts.Moved.Add(info.PartA)
			s.Parts.Moved.Add(info.PartB)
			s.remove(spare[0])
			spare = spare[1:]
		}
	}
}

// listSpare lists the solid pairs of two dynamic bodies.
func (s *Stage) listSpare(scratch *arena.Arena) []int32 {
	list := arena.MakeRaw[int32](scratch, s.Pairs.Edges.Len()+1)[:0]
	for _, touching := range [2]bool{false, true} {
		for id := range s.Pairs.Edges.Live.All {
			a, b := s.Pairs.Edges.Bodies(id)
			if s.Pairs.Touching.Has(id) == touching && !s.Pairs.Infos[id].Sensor && s.Bodies.Infos[a].Kind == state.Dynamic && s.Bodies.Infos[b].Kind == state.Dynamic {
				list = append(list, id)
			}
		}
	}
	return list
}

// add makes the pairs that keep accepts, up to limit in all, and reports whether none was left out.
func (s *Stage) add(f *slate.Frame, moved []int32, keep func(a, b int32) bool, limit int) bool {
	found, full := s.Broad.Pairs(f, moved, keep, max(limit-s.Pairs.Edges.Len(), 0))
	const least, grain = 256, 64
	s.found, s.made = found, arena.MakeRaw[state.NewPair](f.Worker().Scratch(), len(found))
	f.For(len(found), parallel.GrainIf(len(found) >= least, grain), s.setJob)
	s.made = s.Pairs.Number(s.made)
	f.For(len(s.made), parallel.GrainIf(len(found) >= least, grain), s.fillJob)
	return !full && len(s.made) == len(found)
}

func (s *Stage) setPairs(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		s.made[i].Set(s.Colliders, s.found[i].A, s.found[i].B)
	}
}

func (s *Stage) fillPairs(_ *slate.Worker, lo, hi int) { s.Pairs.Fill(s.made[lo:hi]) }

// Attach completes the pairs that Run made, by entering them in their bodies' lists and among the known. That is
// work for one worker, which the others need not wait for before they collide the pairs.
func (s *Stage) Attach() {
	s.Pairs.Attach(s.made)
	s.made = nil
}

// fetch readies the cache for IsMissing.
func (s *Stage) fetch(pairs []broad.Pair) {
	var a, b [graph.FetchBatch]int32
	n := min(len(pairs), len(a))
	for i, p := range pairs[:n] {
		a[i], b[i] = p.A, p.B
	}
	lanes.Fetch(s.Parts.All, a[:n])
	lanes.Fetch(s.Parts.All, b[:n])
	s.Pairs.Known.Fetch(a[:n], b[:n])
}

// IsMissing reports whether two parts may collide and have no pair.
func (s *Stage) IsMissing(a, b int32) bool {
	return !s.Pairs.Known.Has(a, b) && s.MayCollide(a, b) && !s.passesBy(a, b)
}

// passesBy reports whether one of two parts moves by more than its size in this step, and the balls about them stay
// apart. Its box is mostly empty, and a pair would be freed at the next step without having touched.
func (s *Stage) passesBy(a, b int32) bool {
	pa, pb := &s.Parts.All[a], &s.Parts.All[b]
	sa, sb := &s.Bodies.States[pa.Body], &s.Bodies.States[pb.Body]
	fast := a
	if !s.isLongMove(pa, sa) {
		if fast = b; !s.isLongMove(pb, sb) {
			return false
		}
	}
	if enter, leave := state.OverlapOfBalls(pa, pb, sb.Center.Sub(sa.Center), s.forecast.Against(sa, sb)); enter <= leave {
		return false
	}
	s.Broad.Defer(fast)
	return true
}

// isLongMove also makes sure that the part's box will be renewed in this step.
func (s *Stage) isLongMove(p *state.Part, b *body.State) bool {
	size := 2 * (p.Reach + p.Radius)
	return b.BoundsMargin == 0 && b.Vel.Lin.LenSq()*s.forecast.Dt*s.forecast.Dt > size*size
}

// isMissingSupport is IsMissing for solid parts of which one is not dynamic.
func (s *Stage) isMissingSupport(a, b int32) bool {
	pa, pb := &s.Parts.All[a], &s.Parts.All[b]
	return !pa.Sensor && !pb.Sensor && s.Bodies.Infos[pa.Body].Kind != s.Bodies.Infos[pb.Body].Kind && s.IsMissing(a, b)
}

// Verify returns an error if any of some parts lacks a pair with one whose proxy it overlaps.
func (s *Stage) Verify(parts []int32) error {
	var r check.Report
	for _, a := range parts {
		s.Broad.Overlap(s.Broad.Box(a), broad.All, func(b int32) bool {
			r.Expect(!s.IsMissing(a, b), "parts that are near have a pair", a)
			return true
		})
	}
	return r.Err()
}
