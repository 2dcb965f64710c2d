// Package polytope judges overlaps between small convex polyhedra by brute force in float64.
// It shares no code with the engine, so that the quality figures are a second opinion.
package polytope

import (
	"cmp"
	"math"
	"slices"

	"github.com/slate/slate/geom"
)

// flat is how far from a face's plane, in metres, a point still lies in it.
const flat = 1e-6

// A Polytope is the convex hull of a few points.
type Polytope struct {
	Triangles [][3]uint32 // into the points, counter-clockwise from outside

	points  []vec
	normals []vec // of the faces; one of each opposite pair
	edges   []vec // directions, likewise
}

// New returns the hull of points, of which no three may be in line. It takes time in n⁴.
func New(points []geom.Vec3) *Polytope {
	p := &Polytope{}
	for _, point := range points {
		p.points = append(p.points, widen(point))
	}
	for i := range points {
		for j := i + 1; j < len(points); j++ {
			for k := j + 1; k < len(points); k++ {
				p.tryFace(i, j, k)
			}
		}
	}
	return p
}

// tryFace adds the face whose three lowest-numbered corners are i, j and k, if there is one.
func (p *Polytope) tryFace(i, j, k int) {
	origin := p.points[i]
	first := p.points[j].sub(origin)
	normal := first.cross(p.points[k].sub(origin)).unit()
	var corners []int
	var above, below bool
	for m, point := range p.points {
		switch height := normal.dot(point.sub(origin)); {
		case height > flat:
			above = true
		case height < -flat:
			below = true
		default:
			corners = append(corners, m)
		}
		if above && below {
			return
		}
	}
	if corners[2] != k {
		return
	}
	if above {
		normal = normal.scale(-1)
	}
	angle := func(m int) float64 {
		d := p.points[m].sub(origin)
		return math.Atan2(normal.dot(first.cross(d)), first.dot(d))
	}
	slices.SortFunc(corners[1:], func(a, b int) int { return cmp.Compare(angle(a), angle(b)) })

	p.normals = addAxis(p.normals, normal)
	for m, corner := range corners {
		next := corners[(m+1)%len(corners)]
		p.edges = addAxis(p.edges, p.points[next].sub(p.points[corner]).unit())
		if corner != i && next != i {
			p.Triangles = append(p.Triangles, [3]uint32{uint32(i), uint32(corner), uint32(next)})
		}
	}
}

func addAxis(axes []vec, axis vec) []vec {
	if slices.ContainsFunc(axes, func(a vec) bool { return a.cross(axis).len() < flat }) {
		return axes
	}
	return append(axes, axis)
}

// A Placed is a polytope somewhere in the world.
type Placed struct {
	*Polytope
	Pose geom.Transform
}

// MaxOverlap returns the largest separating-axis depth between any two of all, or 0 if none overlap.
func MaxOverlap(all []Placed) float64 {
	solids := make([]solid, len(all))
	for i, p := range all {
		solids[i] = place(p)
	}
	slices.SortFunc(solids, func(a, b solid) int { return cmp.Compare(a.centre.x-a.reach, b.centre.x-b.reach) })
	deepest := 0.0
	for i := range solids {
		a := &solids[i]
		for j := i + 1; j < len(solids) && solids[j].centre.x-solids[j].reach < a.centre.x+a.reach; j++ {
			if b := &solids[j]; a.centre.sub(b.centre).len() < a.reach+b.reach {
				deepest = max(deepest, depth(a, b, deepest))
			}
		}
	}
	return deepest
}

// A solid is a polytope in world coordinates, inside a sphere.
type solid struct {
	points, normals, edges []vec
	centre                 vec
	reach                  float64
}

func place(p Placed) solid {
	q := p.Pose.Rot
	axis, w := widen(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}), float64(q.W)
	turn := func(local []vec) []vec {
		world := make([]vec, len(local))
		for i, v := range local {
			t := axis.cross(v).scale(2)
			world[i] = v.add(t.scale(w)).add(axis.cross(t))
		}
		return world
	}
	s := solid{points: turn(p.points), normals: turn(p.normals), edges: turn(p.edges), centre: widen(p.Pose.Pos)}
	for i, point := range s.points {
		s.reach = max(s.reach, point.len())
		s.points[i] = point.add(s.centre)
	}
	return s
}

// depth returns the least overlap of a and b over all separating axes.
// It may stop at any overlap that is no more than known.
func depth(a, b *solid, known float64) float64 {
	least := math.Inf(1)
	shallow := func(axis vec) bool {
		aLo, aHi := a.span(axis)
		bLo, bHi := b.span(axis)
		least = min(least, aHi-bLo, bHi-aLo)
		return least <= known
	}
	if slices.ContainsFunc(a.normals, shallow) || slices.ContainsFunc(b.normals, shallow) {
		return least
	}
	for _, ea := range a.edges {
		for _, eb := range b.edges {
			if axis := ea.cross(eb); axis.len() > flat && shallow(axis.unit()) {
				return least
			}
		}
	}
	return least
}

func (s *solid) span(axis vec) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, point := range s.points {
		d := axis.dot(point)
		lo, hi = min(lo, d), max(hi, d)
	}
	return lo, hi
}

type vec struct{ x, y, z float64 }

func widen(v geom.Vec3) vec       { return vec{float64(v.X), float64(v.Y), float64(v.Z)} }
func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) scale(s float64) vec { return vec{a.x * s, a.y * s, a.z * s} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) len() float64        { return math.Sqrt(a.dot(a)) }
func (a vec) unit() vec           { return a.scale(1 / a.len()) }
func (a vec) cross(b vec) vec {
	return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}
