package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/internal/lanes"
)

// none stands for a missing index.
const none = -1

// Linkage joins a run to others in a cloth.
type Linkage struct {
	Chain  int32                     // the run's number among those that are linked
	Levels [solve.LinkLevels][2]Link // to the next and the previous
}

// Link joins the tips of a run to another run, as far down as it has lengths.
type Link struct {
	Chain   int32
	Lengths []float32 // at unit scale
}

// linkedLanes is how many lanes a Linked stage takes before it ends with the next character: enough for eight skirts,
// whose chains then share their constants, and few enough to stay in the first-level cache or near it.
const linkedLanes = 256

// addLinked makes stages of entries that differ only in their lengths and colliders. A stage holds whole characters.
func (p *Plan) addLinked(members []Member, entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(members[a.member].Bones, members[b.member].Bones), cmp.Compare(a.member, b.member))
	})
	characters := 0
	for i, e := range entries {
		for k := e.lo; k < e.hi; k++ {
			p.linked = append(p.linked, lane{&members[e.member].Program.Runs[k], e.member})
		}
		last := i == len(entries)-1
		if !last && entries[i+1].member == e.member {
			continue
		}
		if characters++; last || characters == lanes.Width || len(p.linked) >= linkedLanes {
			p.addLinkedStage(members, e.key)
			p.linked, characters = p.linked[:0], 0
		}
	}
}

func (p *Plan) addLinkedStage(members []Member, key uint64) {
	slices.SortFunc(p.linked, func(a, b lane) int {
		return cmp.Or(cmp.Compare(b.run.Len, a.run.Len), cmp.Compare(members[a.member].Bones+a.run.Joint, members[b.member].Bones+b.run.Joint), cmp.Compare(a.member, b.member))
	})
	p.stageKey = math.MaxUint64
	for _, l := range p.linked {
		p.add(members, l, key)
	}
	p.flush(members, key)
	stage := &p.Stages[len(p.Stages)-1]
	stage.FirstLinks, stage.Aligned = int32(len(p.Links)), true
	stage.MoreRounds = int32(p.linked[0].run.MoreRounds)

	p.findNeighbours()
	blocks := p.Blocks[stage.Lo:stage.Hi]
	for depth := range int(blocks[0].Len) {
		for level := range solve.LinkLevels {
			for k := 0; k < len(blocks) && int(blocks[k].Len) > depth; k++ {
				p.addLinks(k*lanes.Width, len(blocks)*lanes.Width, level, depth)
			}
		}
	}
}

type chainLane struct {
	id   int64
	lane int32
}

// neighbours are the lanes at the other ends of a Linkage.
type neighbours [solve.LinkLevels][2]int32

// findNeighbours finds those of each lane. A chain that is idle or in another mode is not in the stage, and gives none.
func (p *Plan) findNeighbours() {
	id := func(l lane, chain int32) int64 { return int64(l.member)<<32 | int64(chain) }
	p.byChain, p.neighbours = p.byChain[:0], p.neighbours[:0]
	for i, l := range p.linked {
		p.byChain = append(p.byChain, chainLane{id(l, l.run.Linkage.Chain), int32(i)})
	}
	slices.SortFunc(p.byChain, func(a, b chainLane) int { return cmp.Compare(a.id, b.id) })
	find := func(id int64) int32 {
		if at, ok := slices.BinarySearchFunc(p.byChain, id, func(c chainLane, id int64) int { return cmp.Compare(c.id, id) }); ok {
			return p.byChain[at].lane
		}
		return none
	}
	for _, l := range p.linked {
		var found neighbours
		for level, links := range &l.run.Linkage.Levels {
			found[level] = [2]int32{find(id(l, links[0].Chain)), find(id(l, links[1].Chain))}
		}
		p.neighbours = append(p.neighbours, found)
	}
}

// addLinks adds the links of the block that starts at one of the stage's lanes, of which there are count.
func (p *Plan) addLinks(first, count, level, depth int) {
	end := func(self, side, absent int) (int32, float32) {
		if self < len(p.linked) {
			lengths, other := p.linked[self].run.Linkage.Levels[level][side].Lengths, p.neighbours[self][level][side]
			if depth < len(lengths) && other != none {
				return other * solve.EndUnits, lengths[depth]
			}
		}
		return int32(absent) * solve.EndUnits, float32(math.Inf(1))
	}
	var links solve.Links
	for i := range lanes.Width {
		links.Next[i], links.NextLen[i] = end(first+i, 0, first+i)
		links.Previous[i], links.PreviousLen[i] = end(first+i, 1, count+i)
	}
	p.Links = append(p.Links, links)
	stage := &p.Stages[len(p.Stages)-1]
	stage.Aligned = stage.Aligned && isBlock(&links.Next) && isBlock(&links.Previous)
}

// isBlock reports whether the ends are the lanes of one block, in order.
func isBlock(ends *solve.Refs) bool {
	first := ends[0] / solve.EndUnits / lanes.Width * lanes.Width
	for i, end := range ends {
		if end != (first+int32(i))*solve.EndUnits {
			return false
		}
	}
	return true
}
