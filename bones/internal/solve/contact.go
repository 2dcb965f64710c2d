package solve

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Contact keeps a tip at the points p where Normal·p ≥ Offset. One with no Normal is absent.
type Contact struct {
	Normal geom.Vec3
	Offset float32
}

// Contacts are the surfaces of the world that one tip is at. The second is absent if the first is.
type Contacts [2]Contact

// Exists reports whether the contact is present.
func (c *Contact) Exists() bool { return c.Normal != geom.Vec3{} }

// Depth returns how far p is behind the contact.
func (c *Contact) Depth(p geom.Vec3) float32 { return c.Offset - c.Normal.Dot(p) }

// Clear returns the unit direction nearest to dir in which a bone from head keeps its tip in front of the contacts,
// and whether that differs from dir.
func (cs *Contacts) Clear(head, dir geom.Vec3, length float32) (geom.Vec3, bool) {
	a, b := &cs[0], &cs[1]
	if !a.Exists() || !(length > 0) {
		return dir, false
	}
	leastA, leastB := a.Depth(head)/length, float32(-1) // of Normal·dir
	if b.Exists() {
		leastB = b.Depth(head) / length
	}
	behindA, behindB := a.Normal.Dot(dir) < leastA, b.Normal.Dot(dir) < leastB
	if !behindA && !behindB {
		return dir, false
	}
	if onA := onCone(a.Normal, leastA, dir); behindA && b.Normal.Dot(onA) >= leastB {
		return onA, true
	}
	if onB := onCone(b.Normal, leastB, dir); behindB && a.Normal.Dot(onB) >= leastA {
		return onB, true
	}
	return onCones(a.Normal, b.Normal, lanes.Min(leastA, 1), lanes.Min(leastB, 1), dir), true
}

// onCone returns the unit vector nearest to dir that has this cosine with an axis.
func onCone(axis geom.Vec3, cos float32, dir geom.Vec3) geom.Vec3 {
	cos = lanes.Min(lanes.Max(cos, -1), 1)
	across := dir.AddScaled(axis, -axis.Dot(dir))
	if across.LenSq() < minPlanarSq {
		across = axis.Perp()
	}
	return axis.Scale(cos).AddScaled(across.Normalize(), geom.Sqrt(1-float32(cos*cos)))
}

// onCones is onCone for two axes at once: α·a + β·b + γ·a×b, with γ on the side of dir.
func onCones(a, b geom.Vec3, cosA, cosB float32, dir geom.Vec3) geom.Vec3 {
	cos, crease := a.Dot(b), a.Cross(b)
	sinSq := crease.LenSq()
	if sinSq < minSinSq {
		return onCone(a, cosA, dir)
	}
	cosA, cosB = lanes.Max(cosA, -1), lanes.Max(cosB, -1)
	inPlane := a.Scale((cosA-float32(cos*cosB))/sinSq).AddScaled(b, (cosB-float32(cos*cosA))/sinSq)
	along := geom.Sqrt(lanes.Max(1-inPlane.LenSq(), 0) / sinSq)
	return inPlane.AddScaled(crease, withSign(along, crease.Dot(dir))).Normalize()
}

// keepClear turns a bone, which has its length, out of its contacts.
func (l *segment) keepClear(contacts *Contacts, kind Kind) {
	if dir, moved := contacts.Clear(l.head, l.dir, l.length); moved {
		if l.dir, l.tip = dir, l.head.AddScaled(dir, l.length); kind != Spring {
			l.hit = 1
		}
	}
}

// contactsOf returns the contacts of a lane's bone, or nil if its character has none.
func (p *Pass) contactsOf(b *Block, lane int, depth int32) *Contacts {
	if m := &p.Members[b.Member[lane]]; m.Contacts != nil {
		return &m.Contacts[b.point(lane)-m.FirstPoint+depth]
	}
	return nil
}

// keepClear is segment.keepClear for the lanes of the blocks. Few bones touch the world, so it has no kernel.
func (s *Solver) keepClear(kind Kind, blocks []Block, works []work, depth int32) {
	for k := range blocks {
		for i := range int(blocks[k].Count) {
			if contacts := s.contactsOf(&blocks[k], i, depth); contacts != nil && contacts[0].Exists() {
				var l segment
				works[k].load(i, &l)
				l.keepClear(contacts, kind)
				works[k].store(i, &l)
			}
		}
	}
}
