package solver

import "fmt"

// check panics if solving gave a finite velocity to a side that is not dynamic. Bodies that
// overflowed can leave NaNs there, which no other body reads.
func (t *task) check() {
	g := t.group
	first := g.Bodies.Len() + g.Drivers.Len()
	if g.Hubs.Len() > 0 {
		first = int(t.Plan.Hubs[g.Hubs.Hi-1].Copies.Hi)
	}
	for i, m := range t.env.Motions[first:] {
		if m.Vel.Lin.LenSq()+m.Vel.Ang.LenSq() > 0 {
			panic(fmt.Sprintf("solver: motion %d is at rest, but has velocity %v", first+i, m.Vel))
		}
	}
}
