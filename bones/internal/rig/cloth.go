package rig

import (
	"fmt"
	"slices"

	"github.com/slate/slate/bones/internal/plan"
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

//lint:file-ignore ST1005 an error begins with the name of a field, for the caller to say whose it is

// linkSlack is the share by which every link is longer than at rest, so that rounding does not make a still cloth taut.
const linkSlack = 1e-3

// maxStride is the most chains that a link spans. Two passes between neighbours can still spread its pull.
const maxStride = 8

// markClothRoots returns which nodes begin a chain of a cloth.
func (b *baker) markClothRoots() ([]bool, error) {
	marked := make([]bool, len(b.Nodes))
	for g, cloth := range b.Definition.Cloths {
		for k, node := range cloth.Chains {
			n := b.Index[node]
			if b.Nodes[n].Joint == None {
				return nil, fmt.Errorf("Cloths[%d].Chains[%d] is node %d, which no chain turns: %w", g, k, node, valid.ErrInvalid)
			}
			if marked[n] {
				return nil, fmt.Errorf("Cloths[%d].Chains[%d] is node %d, which is listed before: %w", g, k, node, valid.ErrInvalid)
			}
			marked[n] = true
		}
	}
	return marked, nil
}

// clothRun returns the run of a cloth's kth chain, or nil if there is none. A closed cloth counts round.
func (p *scheduler) clothRun(cloth *rigdef.Cloth, k int) *plan.Run {
	if count := len(cloth.Chains); cloth.Closed {
		k = (k + count) % count
	} else if k < 0 || k >= count {
		return nil
	}
	return &p.runs[p.runOf[p.Index[cloth.Chains[k]]]]
}

// linkCloths makes the runs of each cloth fit to share a stage, and gives them their links.
func (p *scheduler) linkCloths() error {
	var chains int32
	for g := range p.Definition.Cloths {
		cloth := &p.Definition.Cloths[g]
		if err := p.checkCloth(cloth); err != nil {
			return fmt.Errorf("Cloths[%d].%w", g, err)
		}
		flags, colliders := solve.Linked, make([][]solve.ShapeRef, len(cloth.Chains))
		for k := range cloth.Chains {
			run := p.clothRun(cloth, k)
			run.Linkage, run.MoreRounds, colliders[k] = &plan.Linkage{Chain: chains}, moreRounds(len(cloth.Chains)), run.Colliders
			flags, chains = flags|run.Flags, chains+1
		}
		for k := 0; k < len(cloth.Chains) && !p.exhausted(); k++ {
			run, next := p.clothRun(cloth, k), p.clothRun(cloth, k+1)
			if run.Flags = flags; next != nil {
				run.Colliders = p.union(colliders[k], colliders[(k+1)%len(colliders)])
			}
			for level := range run.Linkage.Levels {
				run.Linkage.Levels[level] = [2]plan.Link{p.measureLink(cloth, k, level, 1), p.measureLink(cloth, k, level, -1)}
			}
		}
	}
	return nil
}

func (p *scheduler) checkCloth(cloth *rigdef.Cloth) error {
	first := p.clothRun(cloth, 0)
	for k, node := range cloth.Chains {
		var fault string
		switch run := p.clothRun(cloth, k); {
		case run.Kind != first.Kind:
			fault = "is of the other model than"
		case (run.Flags^first.Flags)&solve.Centered != 0:
			fault = "differs in having a centre from"
		case (run.Flags^first.Flags)&solve.Frozen != 0:
			fault = "differs in having a freeze axis from"
		default:
			continue
		}
		return fmt.Errorf("Chains[%d] is node %d, whose chain %s the first: %w", k, node, fault, valid.ErrInvalid)
	}
	return nil
}

// union returns the colliders of a, and then those of b that a lacks: the link between two chains meets those of both.
func (p *scheduler) union(a, b []solve.ShapeRef) []solve.ShapeRef {
	p.work += len(b)
	all, has := slices.Clip(a), make(map[solve.ShapeRef]bool, len(a))
	for _, ref := range a {
		has[ref] = true
	}
	for _, ref := range b {
		if !has[ref] {
			all = append(all, ref)
		}
	}
	return all
}

func (p *scheduler) restTip(run *plan.Run, k int32) geom.Vec3 {
	return p.Joints[run.Joint+k].RestTip(&p.rest)
}

// strides returns how many chains the links of each level span. The longest go a sixth of the way round a skirt, where a
// chord is within 5% of its arc.
func strides(chains int) [solve.LinkLevels]int {
	far := min(max((chains+3)/6, 1), maxStride)
	return [...]int{solve.ToHeads: 1, solve.ToFarTips: far, solve.ToNearTips: (far + 1) / 2, solve.ToTips: 1}
}

// moreRounds returns how often a cloth's links are solved again. A limb meets more chains of a finer cloth, and the passes
// that Jacobi's method needs grow with the square of that.
func moreRounds(chains int) uint8 {
	const squarePerRound = 200 // keeps a hem within 10% in a kick
	return uint8(min(chains*chains/squarePerRound, plan.MaxMoreRounds))
}

// measureLink returns the link of a cloth's kth chain, at a level, towards the next (1) or the previous (−1).
func (p *scheduler) measureLink(cloth *rigdef.Cloth, k, level, way int) (link plan.Link) {
	run, stride := p.clothRun(cloth, k), strides(len(cloth.Chains))[level]
	other := p.clothRun(cloth, k+way*stride)
	if other == nil {
		return link
	}
	link.Chain, p.work = other.Linkage.Chain, p.work+int(run.Len)
	for depth := range run.Len {
		var length float32
		for i := range stride {
			from, to := p.clothRun(cloth, k+way*i), p.clothRun(cloth, k+way*(i+1))
			switch {
			case depth >= to.Len:
				return link
			case level == solve.ToHeads:
				length = p.rest.Nodes[to.Node+depth].World.Pos.Sub(p.restTip(from, depth)).Len() * (1 + linkSlack + cloth.Shear)
			default:
				length += float32(p.restTip(to, depth).Sub(p.restTip(from, depth)).Len() * (1 + linkSlack + cloth.Stretch))
			}
		}
		link.Lengths = append(link.Lengths, length/lanes.Max(lanes.Abs(p.rest.Nodes[run.Node+depth].World.Scale), 1/valid.MaxMagnitude))
	}
	return link
}

// alignCloths raises the earliest phase of each linked run to the latest in its cloth. It returns a cloth for which that
// is a change, or None.
func (p *scheduler) alignCloths() (changed int) {
	changed = None
	for g := range p.Definition.Cloths {
		cloth, latest := &p.Definition.Cloths[g], int32(0)
		for k := range cloth.Chains {
			latest = max(latest, p.clothRun(cloth, k).Phase)
		}
		for k, node := range cloth.Chains {
			if p.clothRun(cloth, k).Phase < latest && changed == None {
				changed = g
			}
			p.earliest[p.runOf[p.Index[node]]] = latest
		}
	}
	return changed
}

// scheduleCloths assigns phases until the chains of each cloth have the same one. Each round settles one more cloth,
// unless a cloth waits for itself.
func (p *scheduler) scheduleCloths() error {
	p.earliest = make([]int32, len(p.runs))
	for round := 0; !p.exhausted(); round++ {
		p.assignPhases()
		changed := p.alignCloths()
		if changed == None {
			break
		}
		if p.work += len(p.runs); round > len(p.Definition.Cloths) {
			return fmt.Errorf("Cloths[%d] has a chain that hangs from another of the cloth, or meets a collider that one carries: %w", changed, valid.ErrInvalid)
		}
	}
	return nil
}
