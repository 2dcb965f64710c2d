package plan

import (
	"math"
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
		var unshared [2]uint32
		x, y := &unshared[0], &unshared[1]
		if l.a > 0 && !b.isHub(l.a, l.kind) {
			x = &b.nodes[l.a].taken[l.kind]
		}
		if l.b > 0 && !b.isHub(l.b, l.kind) {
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

// Hub is a body that touches too many other dynamic ones to meet them in turn: that would leave
// seven lanes in eight empty, and would shake it if it is light. Each such contact works on
// its own copy of the hub's motion, as if against a share of its mass, and the changes are
// summed (Tonge, Benevolenski and Voroshilov, "Mass splitting", 2012).
type Hub struct {
	Motion int32
	Copies Range
}

// hubContacts is the most contacts of a body that is not a hub. Splitting softens contacts, so
// it is above what a packed stack has.
const hubContacts = 20

func (b *builder) isHub(node int32, kind uint8) bool {
	return kind == Contact && b.nodes[node].contacts > hubContacts
}

// split returns into how many shares, less one, a side's mass is split. The summed changes
// would overshoot without end at half as many shares as contacts.
func (b *builder) split(node int32, kind uint8) uint16 {
	if node > 0 && b.isHub(node, kind) {
		return uint16(min(int(b.nodes[node].contacts)*3/4, math.MaxUint16))
	}
	return 0
}

// placeHubs gives each hub its copies, after the groups' drivers.
func (b *builder) placeHubs() {
	total := int32(0)
	for i := range b.nodes {
		if b.isHub(int32(i), Contact) {
			b.Groups[b.nodes[i].group].Hubs.Hi++
			total++
		}
	}
	b.Hubs = take(b.Plan, b.scratch, &b.kept.hubs, int(total))
	for i, at := 0, int32(0); i < len(b.Groups); i++ {
		g := &b.Groups[i]
		g.Hubs, at = Range{at, at}, at+g.Hubs.Hi
	}
	for i := 0; i < len(b.nodes) && total > 0; i++ {
		if n := &b.nodes[i]; b.isHub(int32(i), Contact) {
			g := &b.Groups[n.group]
			n.copy, g.Motions = g.Motions, g.Motions+n.contacts
			b.Hubs[g.Hubs.Hi] = Hub{Motion: n.row, Copies: Range{n.copy, g.Motions}}
			g.Hubs.Hi++
		}
	}
}
