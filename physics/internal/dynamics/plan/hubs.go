package plan

import (
	"math"

	"github.com/slate/slate/physics/internal/tolerance"
)

// Hub is a body that touches several much smaller dynamic ones, as a pallet does. Meeting them in
// turn would leave most lanes empty, and would shake the hub if it is light. Each such contact works
// on its own copy of the hub's motion, as if against a share of its mass, and the changes are summed
// (Tonge, Benevolenski and Voroshilov, "Mass splitting", 2012). That softens the contacts, so bodies
// of like size, as in a stack or a pile, do not make hubs.
//
// A body with many joints is a hub for those in the same way; joints split its mass of their own accord.
type Hub struct {
	Motion int32
	Joints bool  // the copies are for its joints
	Copies Range // the first is left as it was, for comparison
}

// muchLarger returns whichever of a link's nodes, x and y, is much larger than the other, or 0.
func muchLarger(l *link, x, y *node) int32 {
	return l.a*one(y.extent < x.extent*tolerance.HubSizeRatio) + l.b*one(x.extent < y.extent*tolerance.HubSizeRatio)
}

func (b *builder) isHub(node int32) bool {
	return b.nodes[node].smallContacts >= tolerance.HubContacts
}

func (b *builder) isJointHub(node int32) bool {
	return node > 0 && b.nodes[node].joints >= tolerance.HubJoints
}

// split returns into how many shares, less one, a hub's mass is split. The summed changes would
// overshoot without end at half as many shares as contacts.
func (b *builder) split(hub int32) uint16 {
	return uint16(min(int(b.nodes[hub].smallContacts)*3/4, math.MaxUint16))
}

// placeHubs gives each hub its copies, after the groups' drivers.
func (b *builder) placeHubs() {
	var total int32
	for _, i := range b.hubs {
		n := one(b.isHub(i)) + one(b.isJointHub(i))
		b.groupOf(i).Hubs.Hi += n
		total += n
	}
	b.Hubs = take(b.Plan, b.scratch, &b.kept.hubs, int(total))
	for i, at := 0, int32(0); i < len(b.Groups); i++ {
		g := &b.Groups[i]
		g.Hubs, at = Range{at, at}, at+g.Hubs.Hi
	}
	for _, i := range b.hubs {
		n := &b.nodes[i]
		if b.isHub(i) {
			n.copy = b.addHub(i, n.smallContacts, false)
		}
		if b.isJointHub(i) {
			n.jointCopy = b.addHub(i, n.joints, true)
		}
	}
}

func (b *builder) groupOf(node int32) *Group { return &b.Groups[b.islands[b.islandOf[node]].group] }

// addHub returns the first of the copies.
func (b *builder) addHub(node, constraints int32, joints bool) int32 {
	g := b.groupOf(node)
	copies := Range{g.Motions, g.Motions + 1 + constraints}
	b.Hubs[g.Hubs.Hi] = Hub{Motion: b.rows[node], Joints: joints, Copies: copies}
	g.Motions, g.Hubs.Hi = copies.Hi, g.Hubs.Hi+1
	return copies.Lo
}
