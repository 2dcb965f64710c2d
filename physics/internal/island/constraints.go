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
	p.touches = arena.MakeRaw[touch](scratch, len(p.pairs))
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

// touch is a touching pair, with the manifolds that are solved: none for a sensor, or under a character.
type touch struct{ first, count, a, b int32 }

func (p *Planner) countManifolds(_ *slate.Worker, lo, hi int) {
	infos, edges, characters := p.d.Pairs.Infos, &p.d.Pairs.Edges, p.d.Characters.Count > 0
	for n := lo; n < hi; n++ {
		lanes.Fetch(infos, p.run(n+1))
		edges.Fetch(p.run(n + 1))
		touches, count := p.touches[n*pairRun:], int32(0)
		for i, id := range p.run(n) {
			info := &infos[id]
			t := touch{first: info.First, count: int32(info.Count)}
			if t.a, t.b = edges.Bodies(id); info.Sensor || characters && p.d.Carries(t.a, t.b) {
				t.count = 0
			}
			touches[i], count = t, count+t.count
		}
		p.starts[n] = count
	}
}

func (p *Planner) listManifolds(_ *slate.Worker, lo, hi int) {
	list, touches := p.list[p.starts[lo]:], p.touches[lo*pairRun:]
	at := 0
	for i, id := range p.pairs[lo*pairRun : min(hi*pairRun, len(p.pairs))] {
		t := touches[i]
		for m := range t.count {
			c := &list[at]
			c.Item, c.Pair, c.A, c.B, c.Kind = t.first+m, id, t.a, t.b, plan.Contact
			at++
		}
	}
}
