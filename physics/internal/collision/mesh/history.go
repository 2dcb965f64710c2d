package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A triangle has no inside, so a pose alone does not tell whether a shape that straddles it came from the
// front or from behind. The shape keeps the side that it came from. Sides are judged from the eye: its centroid,
// moved out to where that came from.

// Sides is what a pair keeps between steps, in the mesh's axes.
type Sides struct {
	// Out leads from a centroid that has been pressed through faces to a point in front of them.
	Out geom.Vec3
	// Passing is the normals of faces that the shape straddles and entered from behind. They do not push it out.
	Passing [2]geom.Vec3
}

// History is what is known of how a shape came to its pose.
type History struct {
	Sides             // as the last call of Collide left them; the next updates them
	Back    Twist     // takes the shape to where it was then
	Retreat geom.Vec3 // and this its centroid, exactly
	Sunk    float32   // how deep it was; negative if it was clear
}

// follow moves the eye after the centroid. It stays in front of the faces that it meets, and slides along them.
func (s *Collider) follow() {
	const slides, forget = 3, 4
	c, out := s.Shape, s.Out
	// Sunk is known from the contacts, which leave out faces that are being passed, and deep edges of a solid of revolution.
	known := s.Passing[0] == geom.Vec3{} && c.Kind != shape.Revolved
	if s.wasOut = out; known && out == (geom.Vec3{}) && s.Retreat.Len()+s.Sunk+tolerance.Deep < c.Inner || s.Retreat == (geom.Vec3{}) {
		return
	}
	centroid, move := s.basis.Rotate(c.Centroid).Add(s.origin), s.MeshPose.Rot.Unrotate(s.Retreat).Add(s.Out)
	s.Out = geom.Vec3{}
	for slide := range slides + 1 {
		hit, ok := s.mesh.Ray(centroid.Add(move), s.Out.Sub(move), 1)
		if !ok {
			break
		}
		s.Passing = [2]geom.Vec3{} // it has come from the front
		if s.Out = s.Out.AddScaled(hit.Normal, hit.Pos.Sub(centroid).Sub(s.Out).Dot(hit.Normal)+float32(0.5*c.Inner)); slide == slides {
			s.Out = move
		}
	}
	if s.Out.Len() > forget*c.Outer {
		s.Out = geom.Vec3{}
	}
}

// eyeAt returns the eye at a contact's time.
func (s *Collider) eyeAt(time float32) geom.Vec3 {
	if time == 0 || time == never {
		return s.eye
	}
	return s.eye.AddScaled(s.motion.At(s.eye), time)
}

// isPassing reports whether a contact is with a face that the shape entered from behind, and remembers the face.
func (s *Collider) isPassing(c *contact) bool {
	normal := s.basis.Rotate(c.normal)
	if normal.Dot(s.Passing[0]) < tolerance.SameSide && normal.Dot(s.Passing[1]) < tolerance.SameSide {
		if c.sep > -tolerance.Deep {
			return false
		}
		// It did if both the point and the eye were behind the face before.
		back, floor := s.inFrame(&s.Back), c.pos.Dot(c.normal)-(c.sep+s.core)
		was := s.Shape.Centroid.Add(s.rot.Unrotate(s.Retreat)).Add(s.basis.Unrotate(s.wasOut))
		if c.sep+back.At(c.pos).Dot(c.normal) > -tolerance.Deep || was.Dot(c.normal) >= floor || s.eye.Dot(c.normal) < floor {
			return false
		}
	}
	for i := range s.passing {
		if s.passing[i] == (geom.Vec3{}) || s.passing[i].Dot(normal) >= tolerance.SameSide {
			s.passing[i] = normal
			break
		}
	}
	return true
}

// overshoot returns how far the shape may have passed beyond a feature that is to push it back.
func (s *Collider) overshoot() float32 {
	c := s.Shape
	depth := s.Retreat.Len() + s.Sunk
	if depth+float32(largest(s.Back.Turn)*c.Outer) > c.Inner {
		_, half := coreBox(c)
		depth += shape.Swing(s.rot.Unrotate(s.Back.Turn), half).Len()
	}
	return lanes.Min(lanes.Max(depth-c.Inner, 0), c.Outer)
}

// enters returns where the line from one point of the shape to another goes into the mesh.
func (s *Collider) enters(from, to geom.Vec3) (Hit, bool) {
	return s.mesh.Ray(s.basis.Rotate(from).Add(s.origin), s.basis.Rotate(to.Sub(from)), 1)
}

// cameThrough reports whether a point of the core, at some height over a face that covers it, is to be pushed out by
// that face. One that lies deep may have reached round the mesh instead. One that has sunk beyond a convex edge is
// under a face that the eye is a little behind.
func (s *Collider) cameThrough(t *triangle, p geom.Vec3, height float32) bool {
	const aslant = 0.25
	floor := s.placed.face.offset[t.lane]
	switch over := s.eye.Dot(t.normal) - floor; {
	case over >= 0 && height >= -tolerance.Deep:
		return true
	case over < 0 && (height >= 0 || over*over > aslant*aslant*s.eye.Sub(p).LenSq()):
		return false
	}
	hit, entered := s.enters(s.eye, p)
	return entered && (s.eye.Lerp(p, hit.T).Dot(t.normal)-floor >= height/2 || hit.Normal.Dot(s.basis.Rotate(t.normal)) > tolerance.SameSide)
}
