// Package vicinity copies the surfaces in a small box into the frame of a character or a chassis, so that
// its many queries in a step share one search. Boxes, hulls, cylinders and meshes all become triangles, and spheres
// and capsules become rods. It only reads the colliders, and what it lists does not depend on the order
// in which the broad phase offers the parts.
package vicinity

import (
	"slices"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Triangle is solid from the side of its normal.
type Triangle struct {
	Corners [3]geom.Vec3
	Normal  geom.Vec3
	Number  int32   // in its mesh
	Slack   float32 // for the caller
}

// Flipped returns the triangle's back.
func (t *Triangle) Flipped() Triangle {
	return Triangle{Corners: [3]geom.Vec3{t.Corners[0], t.Corners[2], t.Corners[1]}, Normal: t.Normal.Neg(), Number: t.Number}
}

// Obstacle is one part.
type Obstacle struct {
	Part, Body int32
	Pose       geom.Transform
	lo, hi     int32 // its triangles

	// A rod is the points within Radius of From + s·Run, for s from 0 to 1. Other obstacles have no Radius.
	From, Run geom.Vec3
	Radius    float32
}

// Set is the obstacles in a box, in a frame. It lives in a worker's scratch.
type Set struct {
	*state.Colliders
	Frame geom.Transform
	Basis shape.Basis // of Frame

	parts     arena.List[int32]
	obstacles arena.List[Obstacle]
	triangles arena.List[Triangle]
}

// NewSet returns an empty set.
func NewSet(c *state.Colliders, scratch *arena.Arena) Set {
	return Set{Colliders: c, parts: arena.NewList[int32](scratch, 32), obstacles: arena.NewList[Obstacle](scratch, 16), triangles: arena.NewList[Triangle](scratch, 128)}
}

// SetFrame sets the frame for the next searches.
func (s *Set) SetFrame(frame geom.Transform) {
	s.Frame = frame
	s.Basis.Set(frame.Rot)
}

// Obstacles returns those added since the last Search.
func (s *Set) Obstacles() []Obstacle { return s.obstacles.Items() }

// Triangles returns those of an obstacle that may meet the box.
func (s *Set) Triangles(o *Obstacle) []Triangle { return s.triangles.Items()[o.lo:o.hi] }

// Empty removes the obstacles.
func (s *Set) Empty() {
	s.obstacles.Truncate(0)
	s.triangles.Truncate(0)
}

// Search empties the set. It returns, in ascending order, the solid parts near a box of the frame that would collide with a part of a body.
func (s *Set) Search(box geom.Bounds, body int32, filter state.Filter) []int32 {
	s.parts.Truncate(0)
	s.Empty()
	middle, half := middleAndHalf(box)
	middle, half = s.Basis.Rotate(middle).Add(s.Frame.Pos), shadow(&s.Basis, half)
	s.Broad.Overlap(geom.Bounds{Min: middle.Sub(half), Max: middle.Add(half)}, broad.All, func(id int32) bool {
		if s.Blocks(&s.Parts.All[id], body, filter) {
			s.parts.Append(id)
		}
		return true
	})
	slices.Sort(s.parts.Items())
	return s.parts.Items()
}

func middleAndHalf(box geom.Bounds) (middle, half geom.Vec3) {
	half = box.Max.Sub(box.Min).Scale(0.5)
	return box.Min.Add(half), half
}

// shadow returns the half extents of an aligned box around a turned one.
func shadow(b *shape.Basis, half geom.Vec3) geom.Vec3 {
	return b.X.Abs().Scale(half.X).AddScaled(b.Y.Abs(), half.Y).AddScaled(b.Z.Abs(), half.Z)
}

// Add adds what a box of the frame holds of a part, whose body has the given centre of mass and rotation.
// It returns nil if that is nothing. The result is good until the next call.
func (s *Set) Add(part int32, center geom.Vec3, rot geom.Quat, box geom.Bounds) *Obstacle {
	p := &s.Parts.All[part]
	pose := p.PoseAt(center.Sub(s.Frame.Pos), rot)
	o := Obstacle{Part: part, Body: p.Body, lo: int32(s.triangles.Len())}
	o.Pose = geom.Transform{Pos: s.Basis.Unrotate(pose.Pos), Rot: s.Frame.Rot.Conj().Mul(pose.Rot)}
	var basis shape.Basis
	basis.Set(o.Pose.Rot)
	middle, half := middleAndHalf(box)
	solid := s.ShapeOf(p)
	switch convex := solid.Convex(); {
	case convex == nil:
		at, reach := basis.Unrotate(middle.Sub(o.Pose.Pos)), geom.Vec3{X: basis.X.Abs().Dot(half), Y: basis.Y.Abs().Dot(half), Z: basis.Z.Abs().Dot(half)}
		solid.Mesh().Visit(geom.Bounds{Min: at.Sub(reach), Max: at.Add(reach)}, func(number int32, c [3]geom.Vec3) bool {
			t := Triangle{Number: number, Normal: c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Normalize()}
			if o.Pose.Rot == geom.Identity() {
				t.Corners[0], t.Corners[1], t.Corners[2] = c[0].Add(o.Pose.Pos), c[1].Add(o.Pose.Pos), c[2].Add(o.Pose.Pos)
			} else {
				t.Normal = basis.Rotate(t.Normal)
				for k := range c {
					t.Corners[k] = basis.Rotate(c[k]).Add(o.Pose.Pos)
				}
			}
			s.triangles.Append(t)
			return true
		})
	case convex.Kind <= shape.Capsule:
		o.From, o.Radius = basis.Rotate(convex.Points[0]).Add(o.Pose.Pos), convex.Radius
		o.Run = basis.Rotate(convex.Points[len(convex.Points)-1].Sub(convex.Points[0]))
		if to := o.From.Add(o.Run); !box.Overlaps(geom.Bounds{Min: o.From.Min(to), Max: o.From.Max(to)}.Expand(o.Radius)) {
			return nil
		}
	case convex.Kind == shape.Revolved:
		s.addFacets(convex, &basis, o.Pose.Pos, box)
	default:
		if !s.addFaces(convex, &basis, o.Pose.Pos, box) {
			return nil
		}
	}
	if p.OneWay && !s.keepTop(&o, basis.Y) {
		return nil
	}
	if o.hi = int32(s.triangles.Len()); o.hi == o.lo && solid.Convex() == nil {
		return nil
	}
	s.obstacles.Append(o)
	return &s.Obstacles()[s.obstacles.Len()-1]
}

// addFaces adds the triangles of a polytope that may meet a box, unless a face has the whole box in front of it.
func (s *Set) addFaces(c *shape.Convex, basis *shape.Basis, pos geom.Vec3, box geom.Bounds) (near bool) {
	middle, half := middleAndHalf(box)
	first := s.triangles.Len()
	for i := range c.Faces {
		normal := basis.Rotate(c.Faces[i].Normal)
		over, reach := middle.Sub(pos).Dot(normal)-c.Faces[i].Offset, normal.Abs().Dot(half)
		if over > reach {
			s.triangles.Truncate(first)
			return false
		}
		if over < -reach {
			continue
		}
		loop := c.Loop(i)
		a, b := basis.Rotate(c.Points[loop[0]]).Add(pos), basis.Rotate(c.Points[loop[1]]).Add(pos)
		for _, corner := range loop[2:] {
			d := basis.Rotate(c.Points[corner]).Add(pos)
			if box.Overlaps(geom.Bounds{Min: state.Least(state.Least(a, b), d), Max: state.Least(state.Least(a.Neg(), b.Neg()), d.Neg()).Neg()}) {
				s.triangles.Append(Triangle{Corners: [3]geom.Vec3{a, b, d}, Normal: normal})
			}
			b = d
		}
	}
	return true
}

// addFacets adds those of a solid of revolution that may meet a box.
func (s *Set) addFacets(c *shape.Convex, basis *shape.Basis, pos geom.Vec3, box geom.Bounds) {
	middle, half := middleAndHalf(box)
	c.Profile.Facets(basis.Unrotate(middle.Sub(pos)), half.Len(), func(corners [3]geom.Vec3) {
		a, b, d := basis.Rotate(corners[0]).Add(pos), basis.Rotate(corners[1]).Add(pos), basis.Rotate(corners[2]).Add(pos)
		if box.Overlaps(geom.Bounds{Min: a.Min(b).Min(d), Max: a.Max(b).Max(d)}) {
			normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Normalize()
			s.triangles.Append(Triangle{Corners: [3]geom.Vec3{a, b, d}, Normal: basis.Rotate(normal)})
		}
	})
}

// keepTop leaves of the last obstacle, a one-way part, only what faces up and has the frame's origin above it. It reports whether that is anything.
func (s *Set) keepTop(o *Obstacle, up geom.Vec3) bool {
	if o.Radius > 0 {
		return max(o.From.Dot(up), o.From.Add(o.Run).Dot(up)) < 0
	}
	kept := slices.DeleteFunc(s.triangles.Items()[o.lo:], func(t Triangle) bool {
		return t.Normal.Dot(up) < tolerance.OneWayCosine || t.Corners[0].Dot(t.Normal) > oneWayStep
	})
	s.triangles.Truncate(int(o.lo) + len(kept))
	return len(kept) > 0
}

// oneWayStep is how far, in metres, the origin may be under such a top: a character's feet are, on a slope or at an edge.
const oneWayStep = 0.15
