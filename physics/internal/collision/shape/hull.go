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
		c.measure(enclosingCenter(points))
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
	var owner [MaxVertices][MaxVertices]uint8 // one more than the face that runs from one vertex to another
	c.fans = make([]fan, len(points))
	sides := 0
	for _, f := range faces {
		sides += len(f.loop)
		for _, v := range f.loop {
			c.fans[v].count++
		}
	}
	blocks := uint16(0)
	for v, f := range c.fans {
		c.fans[v], blocks = fan{block: blocks}, blocks+(f.count+lanes.Width-1)/lanes.Width
	}
	c.fanFaces, c.fanNormals = make([]uint8, int(blocks)*lanes.Width), make([]lanes.Vec3, blocks)
	c.Faces, c.Edges, c.loops = make([]Face, 0, len(faces)), make([]Edge, 0, sides/2), make([]uint8, 0, sides)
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
			c.addToFan(from, i)
			if owner[from][to] = uint8(i + 1); owner[to][from] != 0 {
				c.Edges = append(c.Edges, Edge{From: from, To: to, Left: uint8(i), Right: owner[to][from] - 1})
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
	return c
}

// addToFan lists one more face at a vertex. The spare lanes of its normals repeat the first.
func (c *Convex) addToFan(vertex uint8, face int) {
	f := &c.fans[vertex]
	at := int(f.block)*lanes.Width + int(f.count)
	if normals := &c.fanNormals[at/lanes.Width]; at%lanes.Width == 0 {
		first := c.Faces[face].Normal
		if f.count > 0 {
			first = c.fanNormals[f.block].At(0)
		}
		for lane := range lanes.Width {
			normals.Set(lane, first)
		}
	}
	c.fanNormals[at/lanes.Width].Set(at%lanes.Width, c.Faces[face].Normal)
	c.fanFaces[at], f.count = uint8(face), f.count+1
}

func boundsOf(points []geom.Vec3) geom.Bounds {
	b := geom.Bounds{Min: points[0], Max: points[0]}
	for _, p := range points {
		b.Min, b.Max = b.Min.Min(p), b.Max.Max(p)
	}
	return b
}
