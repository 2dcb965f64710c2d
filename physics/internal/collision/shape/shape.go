// Package shape owns the convex shapes: their layout, construction, mass
// properties and support searches. A shape is immutable once built. The
// constructors assume finite arguments and positive sizes.
package shape

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Kind tells the shapes apart. Simpler kinds come first.
type Kind uint8

const (
	Sphere   Kind = iota // one point and a radius
	Capsule              // two points and a radius
	Box                  // centred; bits 0, 1 and 2 of a corner's index say that x, y and z are positive
	Hull                 // up to MaxVertices points
	Revolved             // a Profile; its points are only samples of the surface
	Triangle             // three points; only ever a Core
)

// Core is the hull of some points, grown by a radius. It is all that distance
// searches need, and a triangle's can live on the stack:
//
//	shape.Core{Kind: shape.Triangle, Points: corners[:]}
type Core struct {
	Kind   Kind
	Radius float32 // zero for boxes and hulls
	Points []geom.Vec3
	Wide   []lanes.Vec3 // Points, padded with copies of the first; a triangle needs none

	Profile *Profile // of a Revolved
}

// Convex is a solid convex shape in its own coordinates.
type Convex struct {
	Core
	Center   geom.Vec3 // of a ball that holds the shape
	Outer    float32   // that ball's radius
	Centroid geom.Vec3
	Inner    float32   // radius of the largest ball about Centroid that the shape holds
	Half     geom.Vec3 // boxes only
	Bounds   geom.Bounds
	Volume   float32
	Inertia  [6]float32 // the tensor's xx yy zz xy xz yz about Centroid, at density 1

	// The surface of a box or hull. A box's faces are -x +x -y +y -z +z.
	Faces []Face
	Edges []Edge
	// Wedges holds the directions at each of Edges, padded with zeros.
	Wedges []Wedge

	loops      []uint8      // the corners of every face, face after face
	fans       []fan        // for each vertex
	fanFaces   []uint8      // the faces of every fan, each padded to whole blocks
	fanNormals []lanes.Vec3 // their normals
}

// fan is the faces that meet at a vertex.
type fan struct{ block, count uint16 }

// Face is a convex polygon in the plane Normal·p = Offset. Normal points out.
type Face struct {
	Normal     geom.Vec3
	Offset     float32
	Quad       [4]uint8 // its first four corners; a triangle repeats its last
	first, end uint16   // in Convex.loops
}

// IsQuad reports whether Quad is all of the face's corners.
func (f *Face) IsQuad() bool { return f.end-f.first <= 4 }

// Edge joins two of Points. Face Left runs From to To, and face Right runs back.
type Edge struct{ From, To, Left, Right uint8 }

// Wedge is the unit vectors at eight edges: along each, and square to it into either face.
type Wedge struct{ Along, Left, Right lanes.Vec3 }

// Loop returns the corners of a face, counter-clockwise from outside, as
// indices into Points.
func (c *Convex) Loop(face int) []uint8 {
	f := &c.Faces[face]
	return c.loops[f.first:f.end]
}

// FaceAt returns the face at a vertex whose normal is nearest to dir, and the
// dot product of the two.
func (c *Convex) FaceAt(vertex int, dir geom.Vec3) (face int, dot float32) {
	fan := c.fans[vertex]
	face = c.FanFace(vertex, farthest(c.fanNormals[fan.block:], int(fan.count), dir))
	return face, c.Faces[face].Normal.Dot(dir)
}

// FanFace returns one of the faces at a vertex.
func (c *Convex) FanFace(vertex, i int) int {
	return int(c.fanFaces[int(c.fans[vertex].block)*lanes.Width+i])
}

// Reach returns the distance from a local point to the farthest point of the
// core, radius excluded.
func (c *Core) Reach(from geom.Vec3) float32 {
	if c.Kind == Revolved {
		return c.Profile.reach(from)
	}
	var far float32
	for _, p := range c.Points {
		if d := p.Sub(from).LenSq(); d > far {
			far = d
		}
	}
	return geom.Sqrt(far)
}

// Axis returns two points of the line about which a sphere, capsule or solid of revolution is symmetric.
func (c *Core) Axis() (from, to geom.Vec3) {
	if c.Kind == Revolved {
		return c.Profile.Ends[0], c.Profile.Ends[1]
	}
	return c.Points[0], c.Points[len(c.Points)-1]
}

// Girth returns the greatest distance of the surface from the Axis, or zero if the shape has none.
func (c *Core) Girth() float32 {
	if c.Kind == Revolved {
		return c.Profile.Widest
	}
	return c.Radius
}
