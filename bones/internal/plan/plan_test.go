package plan

import (
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/internal/lanes"
)

func TestLanesFillAcrossRigs(t *testing.T) {
	const lengths = 6
	random := rand.New(rand.NewPCG(1, 2))
	var members []Member
	want := map[int32]int32{} // the length of the run at each node
	for i := range int32(32) {
		m := Member{Nodes: 1000 * i, Bones: 1000 * i}
		if i > 0 && i < 11 { // characters of one rig
			m.Program, m.Bones = members[0].Program, 0
		} else {
			var runs []Run
			for k := range 5 + random.Int32N(9) {
				runs = append(runs, Run{Kind: solve.Spring, Node: 10 * k, Joint: 10 * k, Len: 1 + random.Int32N(lengths), Colliders: make([]solve.ShapeRef, random.IntN(3))})
			}
			m.Program = new(NewProgram(runs))
		}
		for _, run := range m.Program.Runs {
			want[m.node(run.Node)] = run.Len
		}
		members = append(members, m)
	}

	var p Plan
	p.Build(members)
	var partial, shared int
	for k, b := range p.Blocks {
		if k > 0 && b.Len > p.Blocks[k-1].Len {
			t.Errorf("block %d is longer than the one before", k)
		}
		for i, node := range b.Node[:b.Count] {
			if want[node] != b.Lens[i] || b.Lens[0] != b.Len || i > 0 && b.Lens[i] > b.Lens[i-1] {
				t.Fatalf("block %d, of length %d, has a run twice or one of length %d", k, b.Len, want[node])
			}
			delete(want, node)
		}
		if b.Count < lanes.Width {
			partial++
		} else {
			shared += int(b.Shared)
		}
	}
	if len(want) > 0 || partial > lengths || len(p.Stages) != 1 || shared < len(members[0].Program.Runs) {
		t.Errorf("%d runs are left out; %d stages, %d partial blocks and %d with shared constants", len(want), len(p.Stages), partial, shared)
	}
}
