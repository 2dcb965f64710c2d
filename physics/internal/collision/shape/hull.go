package shape

import (
	"errors"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/double"
)

// MaxVertices is the most vertices that a hull has. Its faces, at most 252, can
// then be numbered in a byte too.
const MaxVertices = 128

// The reasons why points have no solid hull.
var (
	ErrTooFew     = errors.New("a hull needs at least 4 points")
	ErrCoincident = errors.New("the points coincide")
	ErrCollinear  = errors.New("the points are collinear")
	ErrCoplanar   = errors.New("the points are coplanar, or nearly")
)

// NewHull returns the convex hull of points. Faces that are coplanar within
// about 1e-5 of its size become one. A hull of more than MaxVertices is replaced
// by one of the most prominent, enlarged until it holds every point.
//
// The hull of a hull's Points is that hull, bit for bit.
func NewHull(points []geom.Vec3) (*Convex, error) {
	for {
		w, err := buildHull(points)
		if err != nil {
			return nil, err
		}
		corners, faces := w.mergeFaces()
		if len(corners) < len(points) {
			// Start again without the points that the surface does not need.
			points = w.enlarge(corners)
			continue
		}
		c := assemble(slices.Clone(points), faces)
		c.measure()
		return c, nil
	}
}

// polygon is a face during construction.
type polygon struct {
	normal double.Vec
	loop   []uint8
}

// assemble derives a hull's tables from its closed surface.
func assemble(points []geom.Vec3, faces []polygon) *Convex {
	c := &Convex{Core: Core{Kind: Hull, Points: points, Wide: pack(points)}}
	fans := make([][]uint8, len(points))
	owner := map[[2]uint8]uint8{}
	for i, f := range faces {
		face := Face{Normal: f.normal.Narrow(), first: uint16(len(c.loops))}
		c.loops = append(c.loops, f.loop...)
		face.end = uint16(len(c.loops))
		face.Offset = face.Normal.Dot(points[c.Support(face.Normal)])
		for k := range face.Quad {
			face.Quad[k] = f.loop[min(k, len(f.loop)-1)]
		}
		c.Faces = append(c.Faces, face)
		for k, from := range f.loop {
			to := f.loop[(k+1)%len(f.loop)]
			fans[from] = append(fans[from], uint8(i))
			owner[[2]uint8{from, to}] = uint8(i)
			if other, ok := owner[[2]uint8{to, from}]; ok {
				c.Edges = append(c.Edges, Edge{From: from, To: to, Left: uint8(i), Right: other})
			}
		}
	}
	c.Wedges = make([]Wedge, (len(c.Edges)+lanes.Width-1)/lanes.Width)
	for i, e := range c.Edges {
		w, lane, along := &c.Wedges[i/lanes.Width], i%lanes.Width, points[e.To].Sub(points[e.From]).Normalize()
		w.Along.Set(lane, along)
		w.Left.Set(lane, c.Faces[e.Left].Normal.Cross(along))
		w.Right.Set(lane, along.Cross(c.Faces[e.Right].Normal))
	}
	for _, around := range fans {
		c.fans = append(c.fans, fan{uint16(len(c.fanNormals)), uint16(len(around))})
		normals := make([]geom.Vec3, len(around))
		for i, face := range around {
			normals[i] = c.Faces[face].Normal
		}
		c.fanNormals = append(c.fanNormals, pack(normals)...)
		c.fanFaces = append(c.fanFaces, around...)
		c.fanFaces = append(c.fanFaces, make([]uint8, -len(around)&(lanes.Width-1))...)
	}
	return c
}

func boundsOf(points []geom.Vec3) geom.Bounds {
	b := geom.Bounds{Min: points[0], Max: points[0]}
	for _, p := range points {
		b.Min, b.Max = b.Min.Min(p), b.Max.Max(p)
	}
	return b
}
