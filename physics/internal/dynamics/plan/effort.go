package plan

import (
	"math/bits"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Budget bounds the effort of one island.
type Budget struct {
	Level uint8
	Work  int32 // its cost times two to the power of its level
}

// classSet is a body.Class in a form in which | gives the higher of two, and & the lower: after three
// flags, it has as many ones as the level.
type classSet uint16

const (
	turning classSet = 1 << iota
	exact
	flying // only ever alone
	firstLevel
)

func classOf(e body.Effort) classSet {
	return turning*classSet(one(e.TurnSteps > 0)) | exact*classSet(one(e.ExactSteps > 0)) | (firstLevel<<e.Level - firstLevel)
}

func (c classSet) level() int { return bits.Len16(uint16(c / firstLevel)) }

// index numbers the classes from 0, by level.
func (c classSet) index() int { return c.level()*body.ClassesPerLevel + int(c%firstLevel) }

func (c classSet) class() body.Class {
	return body.Class{Level: uint8(c.level()), Turning: c&turning != 0, Exact: c&exact != 0, Flying: c == flying}
}

// most returns the highest class that an island of the given cost may have.
func (b Budget) most(cost int32) classSet {
	level := b.Level
	for level > 0 && cost > b.Work>>level {
		level--
	}
	return turning*classSet(one(cost <= tolerance.TurningCost)) | exact*classSet(one(cost <= tolerance.ExactCost)) | (firstLevel<<level - firstLevel)
}

// Reclassify adds what the bodies of the watched contacts have asked for since Connect.
func (p *Plan) Reclassify() {
	b := &p.builder
	for _, i := range b.watched {
		l, c, t := &b.links[i], &b.Constraints[i], b.islandOfLink(i)
		if l.a > 0 {
			t.class |= classOf(b.States[c.A].Effort)
		}
		if l.b > 0 {
			t.class |= classOf(b.States[c.B].Effort)
		}
	}
}

// byClass returns the islands' numbers class by class, each in order. It holds each to the budget.
func (b *builder) byClass() []int32 {
	order, islands := arena.MakeRaw[int32](b.scratch, len(b.islands)), b.islands
	next := arena.Make[int32](b.scratch, body.ClassesPerLevel*int(b.Budget.Level+1)+1)
	for i := range islands {
		t := &islands[i]
		if t.class &= b.Budget.most(t.cost()); t.class&turning != 0 && t.links+t.wheelCost == 0 {
			t.class = flying
		}
		next[t.class.index()+1]++
	}
	for k := 1; k < len(next); k++ {
		next[k] += next[k-1]
	}
	for i := range islands {
		at := &next[islands[i].class.index()]
		order[*at] = int32(i)
		*at++
	}
	return order
}

// mayNeedEffort reports whether a blow on a contact between two nodes can be more than a plain step
// holds: if either has joints, or one is much the heavier.
func mayNeedEffort(x, y *node) bool {
	heavier := func(x, y *node) int32 { return one(x.invMass > 0) & one(y.invMass > x.invMass*tolerance.SqueezeRatio) }
	return x.joints|y.joints|heavier(x, y)|heavier(y, x) != 0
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
func (b *builder) keepWatch(f *slate.Frame) {
	kept := b.watched[:0]
	for _, i := range b.watched {
		if b.Budget.Level > 0 && b.islandOfLink(i).cost() <= b.Budget.Work/2 {
			kept = append(kept, i)
		}
	}
	b.watched, b.Watched = kept, take(b.Plan, b.scratch, &b.kept.watched, len(kept))
	f.For(len(kept), grainFor(len(kept)), b.watchJob)
}

func (b *builder) fillWatched(_ *slate.Worker, lo, hi int) {
	for k := lo; k < hi; k++ {
		w, t := &b.Watched[k], b.islandOfLink(b.watched[k])
		w.Constraint, w.Anchored, w.Heaviest = b.Constraints[b.watched[k]], t.traits&anchored != 0, t.heaviest
	}
}
