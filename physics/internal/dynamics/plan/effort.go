package plan

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Budget bounds the effort of one island.
type Budget struct {
	Level uint8
	Work  int32 // its cost times two to the power of its level
}

// most returns the highest class that an island of the given cost may have.
func (b Budget) most(cost int32) (c body.Class) {
	for c.Level < b.Level && cost <= b.Work>>(c.Level+1) {
		c.Level++
	}
	c.Turning = cost <= tolerance.TurningCost
	c.Exact = cost <= tolerance.ExactCost
	return c
}

// classify gives each island the class that its bodies ask for, within the budget.
func (b *builder) classify() {
	for i, id := range b.Dynamic {
		if effort := b.States[id].Effort; effort != (body.Effort{}) {
			t := &b.islands[b.nodes[i+1].island]
			asked := t.class.Max(effort.Class())
			t.class = body.Class{Level: min(asked.Level, t.most.Level), Turning: asked.Turning && t.most.Turning, Exact: asked.Exact && t.most.Exact}
		}
	}
}

// byClass returns the islands' numbers, those of one class together and otherwise in order.
func (b *builder) byClass() []int32 {
	next := arena.Make[int32](b.scratch, body.ClassesPerLevel*int(b.Budget.Level+1)+1)
	for i := range b.islands {
		next[b.islands[i].class.Index()+1]++
	}
	for k := 1; k < len(next); k++ {
		next[k] += next[k-1]
	}
	order := arena.MakeRaw[int32](b.scratch, len(b.islands))
	for i := range b.islands {
		at := &next[b.islands[i].class.Index()]
		order[*at] = int32(i)
		*at++
	}
	return order
}

// mayNeedEffort reports whether a blow on a contact between two nodes can be more than a plain step
// holds: if either has joints, or one is much the heavier.
func mayNeedEffort(x, y *node) bool {
	return x.joints+y.joints > 0 || min(x.invMass, y.invMass) > 0 && max(x.invMass, y.invMass) > min(x.invMass, y.invMass)*tolerance.SqueezeRatio
}

// noteJoined notes a joint to another node. A much heavier one may load n's other constraints at any time, with no warning.
func (n *node) noteJoined(other *node) {
	n.light = n.light || other.invMass > 0 && n.invMass > other.invMass*tolerance.JointedRatio
}

// Watch is a contact on which a blow may call for more substeps.
type Watch struct {
	Constraint
	Anchored bool    // its island has a joint to what is not dynamic, or a loop of joints
	Heaviest float32 // the greatest mass among its island's bodies with joints
}

// watch keeps those of the candidates whose islands may have more substeps.
func (b *builder) watch(candidates []int32) {
	kept := candidates[:0]
	for _, i := range candidates {
		if b.islands[b.nodes[b.links[i].owner()].island].most.Level > 0 {
			kept = append(kept, i)
		}
	}
	b.Watched = take(b.Plan, b.scratch, &b.kept.watched, len(kept))
	for k, i := range kept {
		t := &b.islands[b.nodes[b.links[i].owner()].island]
		b.Watched[k] = Watch{b.Constraints[i], t.anchored, t.heaviest}
	}
}
