package island

import (
	"math/bits"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/parallel"
)

// leastShared is the fewest constraints worth sharing among workers, and grain the fewest to hand to one.
const leastShared, grain = 768, 128

// run is the touching pairs among 64 neighbouring ones, which are read together so that their waits for memory overlap.
type run struct {
	word  int32
	first int32 // of its touches
	start int32 // its number of manifolds, and then the place of its first constraint
}

// touch is a touching pair, with the manifolds that are solved: none for a sensor, or under a character.
type touch struct{ pair, first, count, a, b int32 }

// constraints lists the active joints and the manifolds of the active pairs. The caller meanwhile lists the bodies.
func (p *Planner) constraints(f *slate.Frame) []plan.Constraint {
	scratch, pairs := f.Worker().Scratch(), &p.d.Pairs
	runs, touches := arena.NewList[run](scratch, 64), 0
	for i := range pairs.Active.Words {
		runs.Append(run{word: i, first: int32(touches)})
		touches += bits.OnesCount64(p.touching(i))
	}
	runs.Append(run{first: int32(touches)}) // so that each has an end
	p.runs, p.touches, p.joints = runs.Items(), arena.MakeRaw[touch](scratch, touches), p.d.Joints.Active.List(scratch)
	runGrain := parallel.GrainIf(touches >= leastShared, max(grain*len(p.runs)/(touches+1), 1))
	f.ForBeside(p.bodyTask, len(p.runs)-1, runGrain, p.countJob)
	total := int32(len(p.joints))
	for i := range p.runs {
		r := &p.runs[i]
		r.start, total = total, total+r.start
	}
	p.list = arena.MakeRaw[plan.Constraint](scratch, int(total))
	f.For(len(p.joints), parallel.GrainIf(len(p.joints) >= leastShared, grain), p.jointJob)
	f.For(len(p.runs)-1, runGrain, p.pairJob)
	return p.list
}

func (p *Planner) touching(word int32) uint64 {
	return p.d.Pairs.Active.Word(word) & p.d.Pairs.Touching.Word(word)
}

func (p *Planner) listJoints(_ *slate.Worker, lo, hi int) {
	joints := &p.d.Joints
	for n := lo; n < hi; n++ {
		id, c := p.joints[n], &p.list[n]
		c.A, c.B = joints.Edges.Bodies(id)
		c.Item, c.Pair, c.Kind = id, 0, uint8(joints.All[id].Class())
	}
}

func (p *Planner) countManifolds(_ *slate.Worker, lo, hi int) {
	infos, edges, characters := p.d.Pairs.Infos, &p.d.Pairs.Edges, p.d.Characters.Count > 0
	var room [2][64]int32
	next := p.fetchRun(lo, room[lo&1][:0])
	for n := lo; n < hi; n++ {
		pairs, touches, count := next, p.touches[p.runs[n].first:], int32(0)
		if n+1 < hi {
			next = p.fetchRun(n+1, room[(n+1)&1][:0])
		}
		for i, id := range pairs {
			info, t := &infos[id], &touches[i]
			t.pair, t.first, t.count = id, info.First, int32(info.Count)
			if t.a, t.b = edges.Bodies(id); info.Sensor || characters && p.d.Carries(t.a, t.b) {
				t.count = 0
			}
			count += t.count
		}
		p.runs[n].start = count
	}
}

// fetchRun appends the pairs of a run to an empty list, and readies the cache for them.
func (p *Planner) fetchRun(n int, pairs []int32) []int32 {
	word := p.runs[n].word
	for id := range ids.Bits(word*64, p.touching(word)) {
		pairs = append(pairs, id)
	}
	lanes.Fetch(p.d.Pairs.Infos, pairs)
	p.d.Pairs.Edges.Fetch(pairs)
	return pairs
}

func (p *Planner) listManifolds(_ *slate.Worker, lo, hi int) {
	list, touches, at := p.list[p.runs[lo].start:], p.touches[p.runs[lo].first:p.runs[hi].first], 0
	for i := range touches {
		t := &touches[i]
		for m := range t.count {
			c := &list[at]
			c.Item, c.Pair, c.A, c.B, c.Kind = t.first+m, t.pair, t.a, t.b, plan.Contact
			at++
		}
	}
}
