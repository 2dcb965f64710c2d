package world

import (
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

const (
	// minRadius, in metres, keeps a thin bone's head far enough from a surface for a cast to start clear of it.
	minRadius = 0.002
	// castShare is the share of a bone's radius that is cast, so that a head which rests on a surface is clear of it.
	castShare = 0.95
	// sameSurface is the cosine of the angle within which two contacts count as one: about 18°.
	sameSurface = 0.95
	// sameFace is the cosine within which two hits are on one flat face: about 1°.
	sameFace = 0.9998
	// bisections find where a bone rests on a curve, to 2% of its length.
	bisections = 6
	// maxCasts is the most times that a bone is turned out of something new: once for each wall of a corner, and once more.
	maxCasts = 3
)

// margin returns how near a surface must be for a tip to keep its contact, in metres. It covers what castShare leaves
// out, and as much again for obstacles that round a radius down.
func margin(radius float32) float32 { return 0.003 + float32(0.1*radius) }

// bone is one that is being turned out of the obstacles. Its head is taken to be clear of them, since that is the tip
// of the bone above. So a cast from head to tip finds a thin wall however fast the tip went through it.
type bone struct {
	obstacles      Obstacles
	head           geom.Vec3
	length, radius float32
	wanted, dir    geom.Vec3 // the unit direction that the step gave, and the nearest that the contacts allow
	contacts       solve.Contacts
}

func (b *bone) tip() geom.Vec3 { return b.head.AddScaled(b.dir, b.length) }

// findContacts turns the bone out of what it is in, and then looks for the known surfaces that it only rests on.
func (b *bone) findContacts(known *solve.Contacts) {
	b.dir = b.wanted
	for range maxCasts {
		before := b.dir
		if b.cast(geom.Vec3{}); b.dir == before {
			break
		}
	}
	for _, contact := range known {
		if contact.Exists() && !b.has(0, contact) && !b.has(1, contact) {
			b.cast(contact.Normal)
		}
	}
}

// has reports whether the bone's ith contact is on the same surface as another.
func (b *bone) has(i int, contact solve.Contact) bool {
	return b.contacts[i].Normal.Dot(contact.Normal) >= sameSurface
}

// cast looks along the bone, leaning towards a surface with this normal unless it is zero, and adds what it meets.
func (b *bone) cast(normal geom.Vec3) {
	to := b.tip().AddScaled(normal, -margin(b.radius))
	hit, ok := b.obstacles.CastSphere(b.head, to, b.radius*castShare)
	if ok && hit.Fraction == 0 {
		// The head is not clear, so the hit is its way out, which may not be the tip's.
		wayOut := b.onFace(&hit)
		if normal == (geom.Vec3{}) {
			normal = hit.Normal
		}
		if hit, ok = b.obstacles.CastSphere(b.head, to, 0); !ok {
			hit, ok = b.under(b.tip(), normal)
		}
		if !ok && b.isBuried() {
			b.add(wayOut)
		}
	}
	if ok {
		b.add(b.contactAt(&hit))
	}
}

// isBuried reports whether the tip is in an obstacle, as when the chain's root is under the floor.
func (b *bone) isBuried() bool {
	hit, ok := b.obstacles.CastSphere(b.tip(), b.head, b.radius*castShare)
	return ok && hit.Fraction == 0
}

// contactAt returns the contact with the surface that a cast has met. A flat one holds the tip. An edge or a curve may
// hold the bone anywhere along it, so of the points that rays find there, the one that leaves it least room counts.
func (b *bone) contactAt(hit *Hit) solve.Contact {
	dir, _ := (&solve.Contacts{b.onFace(hit)}).Clear(b.head, b.dir, b.length)
	tip := b.head.AddScaled(dir, b.length)
	if face, ok := b.under(tip, hit.Normal); ok && face.Normal.Dot(hit.Normal) > sameFace {
		return b.onFace(&face)
	}

	best := b.onPoint(hit)
	dir, _ = (&solve.Contacts{best}).Clear(b.head, b.dir, b.length)
	across := hit.Normal.AddScaled(dir, -dir.Dot(hit.Normal)).Normalize()
	tip = b.head.AddScaled(dir, b.length)
	consider := func(contact solve.Contact) {
		if contact.Depth(tip) > best.Depth(tip) {
			best = contact
		}
	}
	if face, ok := b.under(tip, hit.Normal); ok {
		if face, ok = b.under(tip, face.Normal); ok {
			consider(b.onFace(&face))
		}
	}
	lo, hi := hit.Pos.Sub(b.head).Dot(dir), b.length
	for i := 0; i < bisections && lo < hi; i++ { // for where the surface stops rising towards the bone
		middle := (lo + hi) / 2
		point, ok := b.under(b.head.AddScaled(dir, middle), across)
		if ok {
			consider(b.onPoint(&point))
		}
		if ok && point.Normal.Dot(dir) < 0 {
			lo = middle
		} else {
			hi = middle
		}
	}
	return best
}

// under returns the surface that a point of the bone rests on, if it has about this normal.
func (b *bone) under(p, normal geom.Vec3) (Hit, bool) {
	return b.obstacles.CastSphere(p, p.AddScaled(normal, -(b.radius+margin(b.radius))), 0)
}

func (b *bone) onFace(hit *Hit) solve.Contact {
	return solve.Contact{Normal: hit.Normal, Offset: hit.Normal.Dot(hit.Pos) + b.radius}
}

// onPoint returns the contact of a bone that is turned out of one point of a surface until it just touches that. With d
// the point's distance from the head, and s how far along the bone it then touches, the bone is at this angle to it:
//
//	cos θ = (d² + s² − radius²)/(2·d·s),  s = min(√(d² − radius²), length)
func (b *bone) onPoint(hit *Hit) solve.Contact {
	toPoint := hit.Pos.Sub(b.head)
	distance, axis := toPoint.Len(), toPoint.Normalize()
	tangentSq := toPoint.LenSq() - float32(b.radius*b.radius)
	if !(tangentSq > 0) {
		return b.onFace(hit)
	}
	side := b.dir
	if side.Dot(hit.Normal) < axis.Dot(hit.Normal) { // the bone is behind the point
		side = hit.Normal
	}
	along := lanes.Min(geom.Sqrt(tangentSq), b.length)
	cos := lanes.Min((tangentSq+float32(along*along))/(2*distance*along), 1)
	dir := axis.Scale(cos).AddScaled(side.AddScaled(axis, -axis.Dot(side)).Normalize(), geom.Sqrt(1-float32(cos*cos)))
	normal := dir.Scale(along).Sub(toPoint).Normalize()
	if normal == (geom.Vec3{}) {
		return b.onFace(hit)
	}
	return solve.Contact{Normal: normal, Offset: normal.Dot(hit.Pos) + b.radius}
}

// add adds a contact, in place of one on the same surface or else of the older.
func (b *bone) add(contact solve.Contact) {
	if !b.has(0, contact) {
		b.contacts[1] = b.contacts[0]
	}
	b.contacts[0] = contact
	b.dir, _ = b.contacts.Clear(b.head, b.wanted, b.length)
}
