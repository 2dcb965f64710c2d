package plan

import (
	"math/bits"

	"github.com/slate/slate/physics/internal/body"
)

// colours is the number of colours of each kind. A constraint that finds none has this one.
const colours = 32

// colour gives each constraint the first colour that neither body has, or for half of the
// contacts the second; see body.Scramble.
func (b *builder) colour(constraints []Constraint) {
	for i := range b.links {
		l := &b.links[i]
		if b.isHub(l.carrier) {
			l.kind = Carried
		} else {
			l.carrier = 0
		}
		var unshared [2]uint32
		x, y := &unshared[0], &unshared[1]
		if l.a > 0 && l.a != l.carrier {
			x = &b.nodes[l.a].taken[l.kind]
		}
		if l.b > 0 && l.b != l.carrier {
			y = &b.nodes[l.b].taken[l.kind]
		}
		free := ^(*x | *y)
		if second := free & (free - 1); l.kind == Contact && second != 0 && body.Scramble(constraints[i].A, constraints[i].B)&1 != 0 {
			free = second
		}
		l.colour = uint8(bits.TrailingZeros32(free))
		*x |= free & -free
		*y |= free & -free
	}
}
