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

// muchLarger returns whichever of two nodes is much larger than the other, or 0.
func (b *builder) muchLarger(x, y int32) int32 {
	switch ofX, ofY := b.nodes[x].extent, b.nodes[y].extent; {
	case ofY < ofX*tolerance.HubSizeRatio:
		return x
	case ofX < ofY*tolerance.HubSizeRatio:
		return y
	}
	return 0
}

func (b *builder) isHub(node int32) bool {
	return node > 0 && b.nodes[node].smallContacts >= tolerance.HubContacts
}

func (b *builder) isJointHub(node int32) bool {
	return node > 0 && b.nodes[node].joints >= tolerance.HubJoints
}

// copied reports whether a link works on a copy of one of its nodes.
func (b *builder) copied(l *link, node int32) bool {
	return node == l.larger || l.kind < Tree && b.isJointHub(node)
}

// jointRow returns the next copy of a node that is a hub of joints, and otherwise row.
func (b *builder) jointRow(node, row int32) int32 {
	if !b.isJointHub(node) {
		return row
	}
	b.nodes[node].jointCopy++
	return b.nodes[node].jointCopy
}

// nextCopy returns the next copy of a hub, and into how many shares, less one, its mass is split. The
// summed changes would overshoot without end at half as many shares as contacts.
func (b *builder) nextCopy(hub int32) (motion int32, split uint16) {
	n := &b.nodes[hub]
	n.copy++
	return n.copy, uint16(min(int(n.smallContacts)*3/4, math.MaxUint16))
}

// placeHubs gives each hub its copies, after the groups' drivers.
func (b *builder) placeHubs() {
	total := int32(0)
	for i := range b.nodes {
		for _, is := range [...]bool{b.isHub(int32(i)), b.isJointHub(int32(i))} {
			if is {
				b.Groups[b.nodes[i].group].Hubs.Hi++
				total++
			}
		}
	}
	b.Hubs = take(b.Plan, b.scratch, &b.kept.hubs, int(total))
	for i, at := 0, int32(0); i < len(b.Groups); i++ {
		g := &b.Groups[i]
		g.Hubs, at = Range{at, at}, at+g.Hubs.Hi
	}
	for i := 0; i < len(b.nodes) && total > 0; i++ {
		n := &b.nodes[i]
		if b.isHub(int32(i)) {
			n.copy = b.addHub(n, n.smallContacts, false)
		}
		if b.isJointHub(int32(i)) {
			n.jointCopy = b.addHub(n, n.joints, true)
		}
	}
}

// addHub returns the first of the copies.
func (b *builder) addHub(n *node, constraints int32, joints bool) int32 {
	g := &b.Groups[n.group]
	copies := Range{g.Motions, g.Motions + 1 + constraints}
	b.Hubs[g.Hubs.Hi] = Hub{Motion: n.row, Joints: joints, Copies: copies}
	g.Motions, g.Hubs.Hi = copies.Hi, g.Hubs.Hi+1
	return copies.Lo
}
