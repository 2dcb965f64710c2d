package plan

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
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

// Reclassify adds what the bodies of the watched contacts have asked for since Connect.
func (p *Plan) Reclassify() {
	b := &p.builder
	for _, i := range b.watched {
		l, c := &b.links[i], &b.Constraints[i]
		t := b.islandOf(l)
		if l.a > 0 {
			t.class = t.class.Max(b.States[c.A].Effort.Class())
		}
		if l.b > 0 {
			t.class = t.class.Max(b.States[c.B].Effort.Class())
		}
	}
}

// byClass returns the islands' numbers: the plain ones, and then the others class by class, each in order.
// It holds each to the budget.
func (b *builder) byClass() []int32 {
	order := arena.MakeRaw[int32](b.scratch, len(b.islands))
	next, others := arena.Make[int32](b.scratch, body.ClassesPerLevel*int(b.Budget.Level+1)+1), arena.NewList[int32](b.scratch, 0)
	for i := range b.islands {
		t := &b.islands[i]
		if t.class != (body.Class{}) {
			most := b.Budget.most(t.cost())
			t.class = body.Class{Level: min(t.class.Level, most.Level), Turning: t.class.Turning && most.Turning, Exact: t.class.Exact && most.Exact}
		}
		if t.class == (body.Class{}) {
			order[next[1]] = int32(i)
		} else {
			others.Append(int32(i))
		}
		next[t.class.Index()+1]++
	}
	for k := 1; k < len(next); k++ {
		next[k] += next[k-1]
	}
	for _, i := range others.Items() {
		at := &next[b.islands[i].class.Index()]
		order[*at] = i
		*at++
	}
	return order
}

// mayNeedEffort reports whether a blow on a contact between two nodes can be more than a plain step
// holds: if either has joints, or one is much the heavier.
func mayNeedEffort(x, y *node) bool {
	least, most := lanes.Min(x.invMass, y.invMass), lanes.Max(x.invMass, y.invMass)
	return x.joints+y.joints > 0 || least > 0 && most > least*tolerance.SqueezeRatio
}

// against returns what a joint to another node tells of n.
func (n *node) against(other *node) traits {
	if other.invMass > 0 && n.invMass > other.invMass*tolerance.JointedRatio {
		return light
	}
	return 0
}

// Watch is a contact on which a blow may call for more substeps.
type Watch struct {
	Constraint
	Anchored bool    // its island has a joint to what is not dynamic, or a loop of joints
	Heaviest float32 // the greatest mass among its island's bodies with joints
}

// keepWatch keeps those of the watched links whose islands may have more substeps.
func (b *builder) keepWatch() {
	kept := b.watched[:0]
	for _, i := range b.watched {
		if b.Budget.Level > 0 && b.islandOf(&b.links[i]).cost() <= b.Budget.Work/2 {
			kept = append(kept, i)
		}
	}
	b.watched, b.Watched = kept, take(b.Plan, b.scratch, &b.kept.watched, len(kept))
	for k, i := range kept {
		t := b.islandOf(&b.links[i])
		b.Watched[k] = Watch{b.Constraints[i], t.traits&anchored != 0, t.heaviest}
	}
}
