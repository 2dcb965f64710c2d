package level

import (
	"errors"
	"fmt"
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

type solidKind uint8

const (
	surface solidKind = iota
	box
	capsule // or a sphere, if its height is zero
	cylinder
	terrain
)

// A solid is geometry as the file has it. Nodes share it.
type solid struct {
	kind solidKind

	vertices  []geom.Vec3 // of a surface
	triangles [][3]uint32 // one that is double-sided is followed by its back
	faces     int         // the number without those

	field *physics.Shape // of terrain

	half                geom.Vec3 // of a box
	height, bottom, top float32   // of a capsule or cylinder: between the centres of its ends along y, and their radii
}

// add appends triangles through a matrix, with only the vertices that they use.
func (s *solid) add(vertices []geom.Vec3, triangles [][3]uint32, m *geom.Affine, doubleSided bool) {
	if len(triangles) == 0 {
		return
	}
	number := s.numbering(vertices, len(triangles), m)
	mirrored := m.Det() < 0
	for _, t := range triangles {
		a, b, c := number(t[0]), number(t[1]), number(t[2])
		if mirrored {
			b, c = c, b
		}
		if s.triangles = append(s.triangles, [3]uint32{a, b, c}); doubleSided {
			s.triangles = append(s.triangles, [3]uint32{a, c, b})
		}
	}
	s.faces += len(triangles)
}

// numbering returns a function that copies a vertex into s when it first sees it, and gives its number there.
// Its memory follows the triangles, since a few of them may use a list that many solids share.
func (s *solid) numbering(vertices []geom.Vec3, triangles int, m *geom.Affine) func(uint32) uint32 {
	take := func(i uint32) uint32 {
		s.vertices = append(s.vertices, m.Apply(vertices[i]))
		return uint32(len(s.vertices))
	}
	if len(vertices) <= 32*triangles {
		dense := make([]uint32, len(vertices))
		return func(i uint32) uint32 {
			if dense[i] == 0 {
				dense[i] = take(i)
			}
			return dense[i] - 1
		}
	}
	sparse := map[uint32]uint32{}
	return func(i uint32) uint32 {
		if sparse[i] == 0 {
			sparse[i] = take(i)
		}
		return sparse[i] - 1
	}
}

// The detail of hulls that stand in for round shapes. Each stays within a hull's 128 vertices.
const (
	cylinderSides = 32
	ballSides     = 12
	ballRings     = 4 // from the equator to a pole
)

// outline returns points whose hull is the solid's, or lies just inside it.
func (s *solid) outline() (points []geom.Vec3) {
	ring := func(sides int, y, radius float32) {
		for i := range sides {
			sin, cos := geom.SinCos(float32(i) * (2 * math.Pi) / float32(sides))
			points = append(points, geom.Vec3{X: radius * cos, Y: y, Z: radius * sin})
		}
	}
	end := float32(s.height / 2)
	switch s.kind {
	case surface:
		return s.vertices
	case terrain:
		return cornersOf(s.field.Info().Bounds)
	case box:
		return cornersOf(geom.Bounds{Min: s.half.Neg(), Max: s.half})
	case cylinder:
		ring(cylinderSides, -end, s.bottom)
		ring(cylinderSides, end, s.top)
	case capsule:
		for i := range ballRings + 1 {
			sin, cos := geom.SinCos(float32(i) * (math.Pi / 2 / ballRings))
			ring(ballSides, -end-float32(s.bottom*sin), s.bottom*cos)
			ring(ballSides, end+float32(s.top*sin), s.top*cos)
		}
	}
	return points
}

// A form is a solid with what a rigid pose cannot hold of its node's matrix: scale, mirror and shear.
type form struct {
	solid   *solid
	stretch geom.Affine
	hull    bool // of a surface

	// original is one more than the number of an earlier form whose mesh this one shares at another scale, or zero.
	original int
}

// matrixError is the relative error that a chain of nodes leaves in a matrix.
const matrixError = 4e-6

// split returns the pose and the stretch whose product is m.
func split(m *geom.Affine) (pose geom.Transform, stretch geom.Affine) {
	pose.Pos, pose.Rot, _ = m.Decompose()
	snap := func(column geom.Vec3) geom.Vec3 {
		v, length := pose.Rot.Unrotate(column), column.Len()
		for _, x := range []*float32{&v.X, &v.Y, &v.Z} {
			if size := max(*x, -*x); size <= matrixError*length {
				*x = 0
			} else if near(size, 1) {
				*x /= size
			}
		}
		return v
	}
	return pose, geom.Affine{X: snap(m.X), Y: snap(m.Y), Z: snap(m.Z)}
}

func near(a, b float32) bool { return max(a-b, b-a) <= matrixError*max(a, b) }

// rounded returns a key that forms share if they differ only by rounding.
func (f form) rounded() form {
	const dropped = 1 << 6 // of the mantissa, which is about matrixError
	for _, column := range []*geom.Vec3{&f.stretch.X, &f.stretch.Y, &f.stretch.Z} {
		for _, x := range []*float32{&column.X, &column.Y, &column.Z} {
			*x = math.Float32frombits((math.Float32bits(*x) + dropped/2) &^ (dropped - 1))
		}
	}
	return f
}

// cost returns the work of building f, in triangles of a mesh.
func (f *form) cost() int {
	const leastCost = 50
	if f.original > 0 {
		return leastCost
	}
	return max(len(f.solid.triangles), leastCost)
}

func (f *form) points(scale float32) []geom.Vec3 {
	outline := f.solid.outline()
	points := make([]geom.Vec3, len(outline))
	for i, p := range outline {
		points[i] = f.stretch.ApplyDir(p).Scale(scale)
	}
	return points
}

// scale returns the stretch along each axis, and whether that is all of it.
func (f *form) scale() (_ geom.Vec3, square bool) {
	m := &f.stretch
	return geom.Vec3{X: m.X.X, Y: m.Y.Y, Z: m.Z.Z}, m.X.Y == 0 && m.X.Z == 0 && m.Y.X == 0 && m.Y.Z == 0 && m.Z.X == 0 && m.Z.Y == 0
}

// scaleOver returns the scale that makes f of another form of its solid, and whether a shape can be scaled by that.
func (f *form) scaleOver(other *form) (ratio geom.Vec3, ok bool) {
	const least, most = 0.001, 1000
	own, square := f.scale()
	others, _ := other.scale()
	ratio = geom.Vec3{X: own.X / others.X, Y: own.Y / others.Y, Z: own.Z / others.Z}
	size := ratio.Abs()
	return ratio, square && min(size.X, size.Y, size.Z) >= least && max(size.X, size.Y, size.Z) <= most
}

func (f *form) isMesh() bool { return f.solid.kind == surface && !f.hull }

// build returns the shape, and a note if that differs from what the file means.
func (f *form) build(scale float32) (shape *physics.Shape, note string, err error) {
	s := f.solid
	signed, square := f.scale()
	size, bottom, top := signed.Abs().Scale(scale), s.bottom, s.top
	if signed.Y < 0 {
		bottom, top = top, bottom
	}
	half, round := float32(s.height/2*size.Y), square && near(size.X, size.Z)
	bottom, top = bottom*size.X, top*size.X
	switch balls := s.kind == capsule && round && near(size.X, size.Y); {
	case f.isMesh():
		shape, err = physics.NewMesh(f.points(scale), facing(s.triangles, f.stretch.Det() < 0))
	case s.kind == terrain:
		shape, err = s.field.Scaled(size)
	case s.kind == box && square:
		shape, err = physics.NewBox(s.half.Mul(size))
	case s.kind == cylinder && round:
		shape, err = physics.NewTaperedCylinder(half, bottom, top)
	case balls && top == bottom && half == 0:
		shape, err = physics.NewSphere(top)
	case balls && top == bottom:
		shape, err = physics.NewCapsule(geom.Vec3{Y: -half}, geom.Vec3{Y: half}, top)
	case balls && max(top, bottom)-min(top, bottom) < 2*half && min(top, bottom) > 0:
		shape, err = physics.NewTaperedCapsule(half, bottom, top)
	default:
		return f.buildHull(scale)
	}
	return shape, "", err
}

func (f *form) buildHull(scale float32) (shape *physics.Shape, note string, err error) {
	s := f.solid
	switch s.kind {
	case cylinder:
		note = fmt.Sprintf("is an oval cylinder or cone, and is replaced by a hull of %d sides", cylinderSides)
	case capsule:
		note = "is a stretched sphere or capsule, and is replaced by a hull"
	}
	points := f.points(scale)
	if shape, err = physics.NewHull(points); errors.Is(err, physics.ErrInvalid) && len(s.triangles) > 0 {
		note = "is flat, and its hull is given a thickness"
		shape, err = physics.NewHull(thicken(points, s.triangles))
	}
	return shape, note, err
}

// facing returns the triangles, turned over if flip is set.
func facing(triangles [][3]uint32, flip bool) [][3]uint32 {
	if !flip {
		return triangles
	}
	flipped := make([][3]uint32, len(triangles))
	for i, t := range triangles {
		flipped[i] = [3]uint32{t[0], t[2], t[1]}
	}
	return flipped
}

// thicken returns a flat surface's points on both sides of it, a hundredth of its size apart.
func thicken(points []geom.Vec3, triangles [][3]uint32) (both []geom.Vec3) {
	var normal geom.Vec3
	for _, t := range triangles {
		if n := points[t[1]].Sub(points[t[0]]).Cross(points[t[2]].Sub(points[t[0]])); n.LenSq() > normal.LenSq() {
			normal = n
		}
	}
	box := boundsOf(points)
	offset := normal.Normalize().Scale(box.Max.Sub(box.Min).Len() / 200)
	for _, p := range points {
		both = append(both, p.Add(offset), p.Sub(offset))
	}
	return both
}

func boundsOf(points []geom.Vec3) (b geom.Bounds) {
	for i, p := range points {
		if i == 0 {
			b = geom.Bounds{Min: p, Max: p}
		}
		b.Min, b.Max = b.Min.Min(p), b.Max.Max(p)
	}
	return b
}

func cornersOf(b geom.Bounds) (corners []geom.Vec3) {
	ends := [2]geom.Vec3{b.Min, b.Max}
	for i := range 8 {
		corners = append(corners, geom.Vec3{X: ends[i&1].X, Y: ends[i>>1&1].Y, Z: ends[i>>2].Z})
	}
	return corners
}
