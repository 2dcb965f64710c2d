package plan

import "github.com/slate/slate/physics/internal/tolerance"

// Wheel joins the island of an awake, dynamic chassis to that of its ground, which is 0 in the air.
// It has no block: the solver takes a vehicle whole.
type Wheel struct{ Chassis, Ground int32 }

func (b *builder) uniteWheels() {
	for _, w := range b.Wheels {
		chassis, ground := b.nodeOf[w.Chassis], b.nodeOf[w.Ground]
		n := &b.nodes[chassis]
		if n.wheelCost += tolerance.WheelCost; ground <= 0 {
			n.held, n.driven = n.held || w.Ground != 0, n.driven || ground == driving
		} else if r, s := b.root(chassis), b.root(ground); r != s {
			b.nodes[max(r, s)].parent = min(r, s)
		}
	}
}
