package plan

import "github.com/slate/slate/physics/internal/tolerance"

// Wheel joins the island of an awake, dynamic chassis to that of its ground, which is 0 in the air.
// It has no block: the solver takes a vehicle whole.
type Wheel struct{ Chassis, Ground int32 }

func (b *builder) uniteWheels() {
	for _, w := range b.Wheels {
		if ground := b.nodeOf[w.Ground]; ground > 0 {
			b.unite(b.nodeOf[w.Chassis], ground)
		}
	}
}

func (b *builder) tallyWheels() {
	for _, w := range b.Wheels {
		t, ground := &b.islands[b.islandOf[b.nodeOf[w.Chassis]]], b.nodeOf[w.Ground]
		if t.wheelCost += tolerance.WheelCost; ground == driving {
			t.traits |= held | driven
		} else if ground == atRest && w.Ground != 0 {
			t.traits |= held
		}
	}
}
