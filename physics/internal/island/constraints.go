package island

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/ids"
)

// Pairs are read in runs, whose waits for memory overlap. listGrain is the fewest worth handing to another worker.
const pairRun, listGrain = 32, 1024

// constraints lists the active joints and the manifolds of the active pairs.
func (p *Planner) constraints(f *slate.Frame) []plan.Constraint {
	scratch, pairs := f.Worker().Scratch(), &p.d.Pairs
	touching := arena.NewList[int32](scratch, len(p.d.Plan.Blocks)*lanes.Width)
	for i := range pairs.Active.Words {
		for id := range ids.Bits(i*64, pairs.Active.Word(i)&pairs.Touching.Word(i)) {
			touching.Append(id)
		}
	}
	p.joints, p.pairs = p.d.Joints.Active.List(scratch), touching.Items()
	p.starts = arena.MakeRaw[int32](scratch, (len(p.pairs)+pairRun-1)/pairRun)
	f.For(len(p.starts), listGrain/pairRun, p.countJob)
	total := int32(len(p.joints))
	for i, n := range p.starts {
		p.starts[i], total = total, total+n
	}
	p.list = arena.MakeRaw[plan.Constraint](scratch, int(total))
	f.For(len(p.joints), listGrain, p.jointJob)
	f.For(len(p.starts), listGrain/pairRun, p.pairJob)
	return p.list
}

func (p *Planner) listJoints(_ *slate.Worker, lo, hi int) {
	joints := &p.d.Joints
	for n := lo; n < hi; n++ {
		id, c := p.joints[n], &p.list[n]
		c.A, c.B = joints.Edges.Bodies(id)
		c.Item, c.Pair, c.Kind = id, 0, uint8(joints.All[id].Class())
	}
}

// run returns one of the runs of pairs, which is empty past the last.
func (p *Planner) run(n int) []int32 {
	return p.pairs[min(n*pairRun, len(p.pairs)):min((n+1)*pairRun, len(p.pairs))]
}

// isSolved reports whether the solver has a touching pair, and not a sensor or a character.
func (p *Planner) isSolved(id int32) bool {
	return !p.d.Pairs.Infos[id].Sensor && (p.d.Characters.Count == 0 || !p.d.Carries(p.d.Pairs.Edges.Bodies(id)))
}

func (p *Planner) countManifolds(_ *slate.Worker, lo, hi int) {
	infos := p.d.Pairs.Infos
	for n := lo; n < hi; n++ {
		lanes.Fetch(infos, p.run(n+1))
		var count int32
		for _, id := range p.run(n) {
			if p.isSolved(id) {
				count += int32(infos[id].Count)
			}
		}
		p.starts[n] = count
	}
}

func (p *Planner) listManifolds(_ *slate.Worker, lo, hi int) {
	pairs := &p.d.Pairs
	for n := lo; n < hi; n++ {
		at := p.starts[n]
		for _, id := range p.run(n) {
			if info := &pairs.Infos[id]; p.isSolved(id) {
				a, b := pairs.Edges.Bodies(id)
				for m := range int32(info.Count) {
					c := &p.list[at]
					c.Item, c.Pair, c.A, c.B, c.Kind = info.First+m, id, a, b, plan.Contact
					at++
				}
			}
		}
	}
}
