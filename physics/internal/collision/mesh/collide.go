package mesh

import (
	"math/bits"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Contacts are found feature by feature, not triangle by triangle. The shape's corners meet faces. Only
// convex edges and rims meet its edges, and only peaks its faces, each with a normal that lies between those
// of the faces around. Flat edges and valleys make no contacts of their own, so nothing can trip on them.
//
// Each feature is swept along the shape's move in the same pass. One that would arrive within the move is
// judged where it arrives, so a near miss makes no contact, and a hit has the normal of the impact.

const (
	// featureTolerance is the overlap, in metres, of the regions that neighbouring features answer for.
	featureTolerance = 1e-4
	// never is the time of arrival of a feature that stays clear.
	never = 2
)

// Twist is a small rigid motion.
type Twist struct{ Move, Turn geom.Vec3 }

// At returns how far it takes a point, to first order.
func (m *Twist) At(p geom.Vec3) geom.Vec3 { return m.Turn.Cross(p).Add(m.Move) }

// Query is a convex shape near a mesh.
type Query struct {
	Shape          *shape.Convex
	MeshPose, Pose geom.Transform
	Ahead          Twist   // the shape's move against the mesh
	Reach          float32 // the greatest separation of a contact that the move does not close
	Horizon        float32 // the greatest gap that is worth finding, at least Reach

	Held  [4]geom.Vec3 // the first Holds are where a thin hull or a disc bore a load, in its own coordinates
	Holds int
	History
}

// Contacts is what a Collider found.
type Contacts struct {
	manifolds [MaxManifolds]collide.Manifold
	found     int

	Gap       float32 // a lower bound of the distance, all through the move
	Hit       bool    // the shape touches, or will within the move
	Sharp     bool    // an edge that is not gentle is near, so the manifolds hold only for a short way
	Triangles int     // how many were tested
}

// Manifolds have normals out of the mesh, and points that go with the shape as it is before the move; see Lift.
func (c *Contacts) Manifolds() []collide.Manifold { return c.manifolds[:c.found] }

// Collider is room for colliding shapes with meshes, one after another. It works in the shape's coordinates,
// or for a sphere in the mesh's axes about its centre.
type Collider struct {
	Query
	Contacts

	filter
	mesh     *Mesh
	rot      geom.Quat // from those axes to the poses'
	eye, out geom.Vec3 // see History
	wasOut   geom.Vec3 // Out, before it was updated
	limit    float32   // the share of the move beyond which arrivals do not count
	beyond   float32   // see overshoot
	core     float32   // the radius of a sphere or capsule
	spin     float32   // the angle of the move
	long     bool      // the move is longer than the shape
	prepared bool
	derived  block
	placed   placed
	passing  [2]geom.Vec3
	patches
}

// triangle is one lane of the placed block.
type triangle struct {
	block  *block
	lane   int
	face   int32 // of the block
	normal geom.Vec3
}

// Collide answers the Query in the Contacts. A triangle acts on a shape whose centroid is in front of it, or came from there.
func (s *Collider) Collide(m *Mesh) {
	s.aim(m)
	if s.long {
		var path bvh.Path
		half := s.extent.Add(geom.Vec3{X: 1, Y: 1, Z: 1}.Scale(s.radius + s.reach))
		move := s.motion.At(s.center)
		box := geom.Bounds{Min: s.middle.Sub(half), Max: s.middle.Add(half)}
		s.enclose(s.center.AddScaled(move, 0.5), s.half.AddScaled(move.Abs(), 0.5), s.radius)
		m.along(&path, box, s.basis.Rotate(move), 1, func(b int32, _ float32) {
			s.meet(b)
			path.Limit = s.limit
		})
		s.horizon = 0
	} else {
		m.walk(&s.probe, func(b int32) bool {
			s.meet(b)
			return true
		})
	}
	s.Gap, s.Passing = s.horizon, s.passing
	for _, gap := range &s.gaps {
		s.Gap = lanes.Min(gap, s.Gap)
	}
	s.write()
}

// aim sets up the frame, and the probe around the shape's move, or around its turn alone if the move is long.
func (s *Collider) aim(m *Mesh) {
	c := s.Shape
	s.mesh, s.limit, s.prepared, s.passing, s.count = m, 1, false, [2]geom.Vec3{}, 0
	s.Hit, s.Sharp, s.Triangles, s.gaps, s.reach, s.horizon = false, false, 0, endless, s.Reach, s.Horizon
	s.origin = s.MeshPose.Unapply(s.Pose.Pos)
	if s.rot, s.basis = s.MeshPose.Rot, unturned; c.Kind != shape.Sphere {
		s.rot = s.Pose.Rot
		s.basis.Set(s.MeshPose.Rot.Conj().Mul(s.rot))
	}
	s.follow()
	s.motion, s.out, s.beyond = s.inFrame(&s.Ahead), s.basis.Unrotate(s.Out), s.overshoot()
	if s.eye = c.Centroid.Add(s.out); c.Kind == shape.Revolved {
		s.motion.Turn.Y = 0 // leaves it as it is
	}

	center, half := coreBox(c)
	move, turned := s.motion.At(center), half.Add(shape.Swing(s.motion.Turn, half))
	if s.long = move.LenSq() > 4*c.Outer*c.Outer; s.long {
		move = geom.Vec3{}
	}
	lo := s.out.Min(geom.Vec3{}).Sub(half).Min(move.Sub(turned))
	hi := s.out.Max(geom.Vec3{}).Add(half).Max(move.Add(turned))
	s.enclose(center.AddScaled(lo.Add(hi), 0.5), hi.Sub(lo).Scale(0.5), c.Radius+s.beyond)
}

func (s *Collider) inFrame(m *Twist) Twist {
	return Twist{Move: s.rot.Unrotate(m.At(s.Pose.Pos)), Turn: s.rot.Unrotate(m.Turn)}
}

// prepare sets up the filters, once a triangle has come near.
func (s *Collider) prepare() {
	c := s.Shape
	s.prepared, s.points, s.faces, s.core, s.thickness, s.spin = true, c.Points, c.Faces, c.Radius, c.Radius, s.motion.Turn.Len()
	if s.slack = tolerance.Valley + 0.002 + float32(rounding*4*s.mesh.size); c.Kind == shape.Revolved {
		s.points, s.thickness, s.faces = c.Profile.Ends[:], c.Profile.Widest, c.Profile.Box
		s.slack += s.thickness + s.motion.Move.Len() + float32(s.spin*c.Outer)
	}
	for i, p := range s.points {
		s.moves[i] = s.motion.At(p)
	}
	var within float32
	switch {
	case c.Kind == shape.Sphere || s.long: // the path of a ball
		s.from, s.run, within = c.Center, s.motion.At(c.Center), c.Outer
	case len(s.points) == 2: // the core, halfway through its move
		s.from = s.points[0].AddScaled(s.moves[0], 0.5)
		s.run = s.points[1].AddScaled(s.moves[1], 0.5).Sub(s.from)
		within = s.thickness + float32(0.5*geom.Sqrt(max(s.moves[0].LenSq(), s.moves[1].LenSq()))) + s.beyond
	default:
		return
	}
	within += s.reach + s.out.Len() + float32(rounding*4*s.mesh.size)
	s.runSq, s.rimSq = s.run.LenSq(), within*within
	s.inverse = 1 / (s.runSq + tiny)
}

// meet finds the contacts with one block.
func (s *Collider) meet(index int32) {
	b := s.mesh.block(index, &s.derived)
	s.Triangles += lanes.Width
	if place(b, &s.probe, &s.placed) == 0 {
		return
	}
	if !s.prepared {
		s.prepare()
	}
	near := lowCorners(b, &s.filter, &s.placed)
	if near == 0 {
		return
	}
	t := triangle{block: b, face: index}
	for v, found := range s.corners[:len(s.points)] {
		for ; found != 0; found &= found - 1 {
			switch s.choose(&t, lowest(uint32(found))); {
			case b.tag[t.lane]&isFace == 0:
			case s.Shape.Kind == shape.Revolved:
				s.revolvedOnFace(&t, v)
			default:
				s.cornerOnFace(&t, s.points[v], s.moves[v])
			}
		}
	}
	var owned tag
	for mask := near; mask != 0; mask &= mask - 1 {
		owned |= b.tag[lowest(mask)]
	}
	if owned.edges()|owned.peaks() != 0 {
		s.meetEdges(&t, uint8(near))
	}
}

func (s *Collider) choose(t *triangle, lane int) {
	t.lane, t.normal = lane, s.placed.face.normal.At(lane)
}

// meetEdges finds the contacts with the convex edges and peaks of some triangles of the placed block.
func (s *Collider) meetEdges(t *triangle, near uint8) {
	var found candidates
	round := len(s.Shape.Faces) == 0
	if round || s.long {
		nearSegment(&s.placed, &s.filter, &found)
		for k := range found.peak {
			found.peak[k] = found.edge[k] & found.edge[(k+2)%3]
		}
	} else {
		nearFaces(&s.placed, &s.filter, &found)
	}
	if s.Shape.Kind == shape.Revolved && !s.long && s.beyond == 0 {
		var inBox candidates
		nearFaces(&s.placed, &s.filter, &inBox)
		for k := range found.edge {
			found.edge[k], found.peak[k] = found.edge[k]&inBox.edge[k], found.peak[k]&inBox.peak[k]
		}
	}
	for k := range found.edge {
		for mask := found.edge[k] & near; mask != 0; mask &= mask - 1 {
			if lane := bits.TrailingZeros8(mask) % lanes.Width; t.block.tag[lane]&(ownsEdge<<k) != 0 {
				var r convexEdge
				s.choose(t, lane)
				switch s.setEdge(&r, t, k); {
				case s.Shape.Kind == shape.Revolved:
					s.revolvedOnEdge(t, &r)
				case round:
					s.roundOnEdge(t, &r)
				default:
					s.polytopeOnEdge(t, &r)
				}
			}
		}
		for mask := found.peak[k] & near; mask != 0; mask &= mask - 1 {
			if lane := bits.TrailingZeros8(mask) % lanes.Width; t.block.tag[lane]&(ownsPeak<<k) != 0 {
				if s.choose(t, lane); round {
					s.roundOnPeak(t, k)
				} else {
					s.polytopeOnPeak(t, k)
				}
			}
		}
	}
}

// arrival returns when a feature that is sep away, and comes nearer by closing, touches, and whether it
// may make a contact at all. It is to be judged at that time, or at the start if it never touches.
func (s *Collider) arrival(sep, closing float32) (time, judged float32, ok bool) {
	switch {
	case sep <= tolerance.Touch:
		return 0, 0, true
	case closing >= sep:
		time = sep / closing
		return time, time, time <= s.limit
	}
	return never, 0, sep <= s.reach
}

// cornerOnFace finds the contact of a point of the core with a face.
func (s *Collider) cornerOnFace(t *triangle, p, move geom.Vec3) { s.ballOnFace(t, p, move, s.core) }

// ballOnFace finds that of the ball about a point. It is judged by its centre, as ballOnEdge does, so that the two leave no gap.
func (s *Collider) ballOnFace(t *triangle, p, move geom.Vec3, radius float32) {
	height, closing := p.Dot(t.normal)-s.placed.face.offset[t.lane], -move.Dot(t.normal)
	time, judged, ok := s.arrival(height-radius, closing)
	if !ok {
		return
	}
	if covered, atEdge := s.covers(t, p.AddScaled(move, judged), height-float32(closing*judged), radius); covered && s.cameThrough(t, p, height) {
		s.add(t, contact{pos: p.AddScaled(t.normal, s.core-radius), normal: t.normal, sep: height - radius, time: time, atEdge: atEdge})
	}
}

// covers reports whether a point at some height over a face is that face's to answer for. In a valley it belongs
// to both faces, and under a convex edge to the nearer of those that act on the shape. So it does over a gentle
// one, unless the shape is round and can touch the edge itself there. A polytope's corner may be at a sharp edge.
func (s *Collider) covers(t *triangle, p geom.Vec3, height, radius float32) (covered, atEdge bool) {
	depth, overlap := lanes.Max(-height, 0), s.tolerance(t)
	for k := range s.placed.side {
		side, bend := &s.placed.side[k], t.block.bend[k][t.lane]
		out := p.Dot(side.normal.At(t.lane)) - side.offset[t.lane]
		if bend >= rimBend && depth > 0 && out > 0 {
			// A point beyond a rim is the face's if the line to it from the eye goes through. It has entered a seam between two meshes.
			if over := s.eye.Dot(t.normal) - s.placed.face.offset[t.lane]; over > 0 {
				out += float32((s.eye.Dot(side.normal.At(t.lane)) - side.offset[t.lane] - out) * (depth / (depth + over)))
			}
		}
		allowed := overlap - float32(bend*depth)
		switch {
		case bend < 0:
			allowed += lanes.Min(tolerance.Valley, tolerance.ValleyShare*s.Shape.Outer)
		case bend == 0:
			allowed += float32(2 * flatBend * lanes.Abs(height))
		case bend <= tolerance.GentleBend && radius == 0:
			allowed = overlap + float32(bend*height)
		case radius == 0:
			atEdge = atEdge || out > -tolerance.ContactMargin
		}
		if out > allowed && (bend <= 0 || out > overlap || s.facesBeyond(t, k)) {
			return false, false
		}
	}
	return true, atEdge
}

// tolerance returns featureTolerance, grown by the rounding of a large triangle.
func (s *Collider) tolerance(t *triangle) float32 {
	span := lanes.Abs(s.placed.side[0].offset[t.lane]) + lanes.Abs(s.placed.side[1].offset[t.lane]) + lanes.Abs(s.placed.side[2].offset[t.lane])
	return featureTolerance + float32(rounding*span)
}

// facesBeyond reports whether the neighbour at an edge acts on the shape.
func (s *Collider) facesBeyond(t *triangle, edge int) bool {
	from := s.eye.Sub(s.placed.corner[edge].At(t.lane))
	return flat{from.Dot(s.placed.side[edge].normal.At(t.lane)), from.Dot(t.normal)}.dot(turned(t.block.bend[edge][t.lane])) > 0
}

// peak is a corner of a triangle that answers for it.
type peak struct {
	pos    geom.Vec3
	corner int
	bend   float32 // the greatest of its edges
}

func (s *Collider) peakOf(t *triangle, corner int) peak {
	return peak{s.placed.corner[corner].At(t.lane), corner, lanes.Max(t.block.bend[corner][t.lane], t.block.bend[(corner+2)%3][t.lane])}
}

// peakSlack and peakTrust are the angles of onPeak for a shape with flat faces.
const peakSlack, peakTrust = 0.02, 0.1

// onPeak adds a contact with a peak if the peak offers its normal, within an angle of slack. A normal
// within an angle of trusted from the triangle's own is taken without a look at the neighbours.
func (s *Collider) onPeak(t *triangle, p *peak, c contact, slack, trusted float32) {
	// The faces around turn by twice the bend at each edge, and few edges lie between any two.
	chordSq, cone := c.normal.Sub(t.normal).LenSq(), float32(5*p.bend)+slack
	if c.atEdge = p.bend > tolerance.GentleBend; chordSq > cone*cone || p.bend >= rimBend && s.eyeAt(c.time).Sub(p.pos).Dot(t.normal) < 0 {
		return
	}
	for k := 1; k < 3 && chordSq >= trusted*trusted; k++ {
		if rises(s.placed.corner[(p.corner+k)%3].At(t.lane).Sub(p.pos), c.normal, slack) {
			return
		}
	}
	if chordSq < trusted*trusted || s.mesh.stands(t.face, t.lane, p.corner, s.basis.Rotate(c.normal), slack) {
		s.add(t, c)
	}
}
