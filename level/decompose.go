package level

import (
	"cmp"
	"math"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// A dynamic body can have no mesh, so its mesh is decomposed into convex pieces. Each shell starts as one. The piece with the deepest concavity is
// cut in two by a plane, until none is deep (Lien and Amato, "Approximate Convex Decomposition of Polyhedra").
const (
	// maxConcavity, as a share of a mesh's diagonal, is how far a piece's hull may stand off its surface.
	maxConcavity = 0.02
	// onPlane, as a share of the same, is how near a corner must be to a cutting plane to lie in it.
	onPlane = 1e-4
	// maxPieces bounds the cost of a body in a step.
	maxPieces = 128
	// cutsTried is how many planes of the deepest triangles are tried for each cut, besides three through the middle.
	cutsTried = 6
	// sampled is about the most triangles on which the planes are compared.
	sampled = 500
	// maxCutWork is how many triangles are tried against a plane for one file, which takes a few seconds.
	maxCutWork = 1_000_000
	// leastCutWork is what the two hulls of a cut cost, in the same unit.
	leastCutWork = 50
)

type plane struct {
	normal geom.Vec3
	offset float32
}

func (p plane) distance(point geom.Vec3) float32 { return p.normal.Dot(point) - p.offset }

// A facet is a triangle, or what cuts have left of it.
type facet struct {
	plane
	corners []geom.Vec3
	depth   float32 // along its normal, to the hull of its piece
}

// A piece is some of a mesh's surface, and the hull of that.
type piece struct {
	facets    []facet
	hull      physics.Geometry // empty if the piece is flat
	volume    float32
	concavity float32
}

// A decomposition is the hulls that stand for a mesh.
type decomposition struct {
	pieces []*solid
	coarse bool // a limit stopped it short of maxConcavity
}

// decompose returns the decomposition of a surface, and takes its work from a budget.
func decompose(s *solid, budget *int) (d decomposition) {
	whole := decomposition{pieces: []*solid{s}, coarse: true}
	if *budget -= len(s.triangles) + leastCutWork; *budget < 0 {
		return whole
	}
	box := boundsOf(s.vertices)
	size := box.Max.Sub(box.Min).Len()
	shells := connected(s.facets())
	if len(shells) == 0 || len(shells) > maxPieces/2 {
		shells = [][]facet{slices.Concat(shells...)}
	}
	var pieces []*piece
	for _, shell := range shells {
		pieces = append(pieces, newPiece(shell))
	}
	for {
		worst := slices.MaxFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.concavity, b.concavity) })
		if !(worst.concavity > maxConcavity*size) {
			break
		}
		if *budget -= len(worst.facets) + (cutsTried+3)*(min(len(worst.facets), sampled)+leastCutWork); *budget < 0 || len(pieces) == maxPieces {
			d.coarse = true
			break
		}
		if back, front := worst.bestCut(onPlane * size); back == nil {
			worst.concavity, d.coarse = 0, true
		} else {
			*worst, pieces = *back, append(pieces, front)
		}
	}
	for _, p := range pieces {
		if points := p.outline(size); points != nil {
			d.pieces = append(d.pieces, &solid{vertices: points})
		}
	}
	if len(d.pieces) < 2 {
		d.pieces = whole.pieces
	}
	return d
}

// facets returns the fronts of the triangles that have an area.
func (s *solid) facets() (facets []facet) {
	for i, t := range s.triangles {
		if i > 0 && s.triangles[i-1] == [3]uint32{t[0], t[2], t[1]} {
			continue
		}
		corners := []geom.Vec3{s.vertices[t[0]], s.vertices[t[1]], s.vertices[t[2]]}
		if p, ok := planeOf(corners[0], corners[1], corners[2]); ok {
			facets = append(facets, facet{plane: p, corners: corners})
		}
	}
	return facets
}

// connected groups the facets that are joined by their corners.
func connected(facets []facet) (shells [][]facet) {
	at := map[geom.Vec3][]int{}
	for i, f := range facets {
		for _, corner := range f.corners {
			at[corner] = append(at[corner], i)
		}
	}
	taken := make([]bool, len(facets))
	for first := range facets {
		var shell []facet
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			if i := queue[0]; !taken[i] {
				shell, taken[i] = append(shell, facets[i]), true
				for _, corner := range facets[i].corners {
					queue, at[corner] = append(queue, at[corner]...), nil
				}
			}
		}
		if shell != nil {
			shells = append(shells, shell)
		}
	}
	return shells
}

func planeOf(a, b, c geom.Vec3) (_ plane, ok bool) {
	normal := b.Sub(a).Cross(c.Sub(a)).Normalize()
	return plane{normal, normal.Dot(a)}, normal.LenSq() > 0
}

func newPiece(facets []facet) *piece {
	p := &piece{facets: facets}
	if shape, err := physics.NewHull(p.corners()); err == nil {
		p.hull = shape.Geometry()
	}
	for _, t := range p.hull.Triangles {
		from := func(i int) geom.Vec3 { return p.hull.Points[t[i]].Sub(p.hull.Points[0]) }
		p.volume += float32(from(0).Cross(from(1)).Dot(from(2)) / 6)
	}
	p.measure()
	return p
}

func (p *piece) corners() (points []geom.Vec3) {
	seen := map[geom.Vec3]bool{}
	for _, f := range p.facets {
		for _, corner := range f.corners {
			if !seen[corner] {
				points, seen[corner] = append(points, corner), true
			}
		}
	}
	return points
}

// measure finds how deep the middle of each facet lies in the hull, and puts the deepest first.
func (p *piece) measure() {
	var sides []plane
	for _, t := range p.hull.Triangles {
		if side, ok := planeOf(p.hull.Points[t[0]], p.hull.Points[t[1]], p.hull.Points[t[2]]); ok {
			sides = append(sides, side)
		}
	}
	if sides == nil {
		return
	}
	for i := range p.facets {
		f, middle := &p.facets[i], geom.Vec3{}
		for _, corner := range f.corners {
			middle = middle.AddScaled(corner, 1/float32(len(f.corners)))
		}
		f.depth = math.MaxFloat32
		for _, side := range sides {
			const leastApproach = 1e-3 // under which a ray runs along the side
			if approach := side.normal.Dot(f.normal); approach > leastApproach {
				f.depth = min(f.depth, -side.distance(middle)/approach)
			}
		}
	}
	slices.SortStableFunc(p.facets, func(a, b facet) int { return cmp.Compare(b.depth, a.depth) })
	p.concavity = p.facets[0].depth
}

// bestCut returns the halves that are least concave, weighted by their volumes, or nil if no plane divides p.
func (p *piece) bestCut(tolerance float32) (back, front *piece) {
	var planes []plane
	for _, f := range p.facets {
		tried := func(other plane) bool {
			const parallel = 0.999
			return other.normal.Dot(f.normal) > parallel && max(other.offset-f.offset, f.offset-other.offset) <= tolerance
		}
		if len(planes) < cutsTried && !slices.ContainsFunc(planes, tried) {
			planes = append(planes, f.plane)
		}
	}
	box := boundsOf(p.hull.Points)
	for _, axis := range unitAxes {
		planes = append(planes, plane{axis, axis.Dot(box.Min.Lerp(box.Max, 0.5))})
	}
	var sample []facet
	for i := 0; i < len(p.facets); i += 1 + len(p.facets)/sampled {
		sample = append(sample, p.facets[i])
	}
	var best plane
	least := float32(math.MaxFloat32)
	for _, by := range planes {
		behind, ahead := cut(sample, by, tolerance)
		if behind == nil || ahead == nil {
			continue
		}
		b, f := newPiece(behind), newPiece(ahead)
		if cost := float32(b.concavity*b.volume) + float32(f.concavity*f.volume); cost < least {
			best, least, back, front = by, cost, b, f
		}
	}
	if back != nil && len(sample) < len(p.facets) {
		behind, ahead := cut(p.facets, best, tolerance)
		return newPiece(behind), newPiece(ahead)
	}
	return back, front
}

// cut divides the facets by a plane. One that lies in it goes to the side of the solid that it bounds.
func cut(facets []facet, by plane, tolerance float32) (behind, ahead []facet) {
	for _, f := range facets {
		var least, most float32
		for _, corner := range f.corners {
			least, most = min(least, by.distance(corner)), max(most, by.distance(corner))
		}
		switch below, above := least < -tolerance, most > tolerance; {
		case below && above:
			behind, ahead = append(behind, f.clip(by)), append(ahead, f.clip(plane{by.normal.Neg(), -by.offset}))
		case below || !above && f.normal.Dot(by.normal) > 0:
			behind = append(behind, f)
		default:
			ahead = append(ahead, f)
		}
	}
	return behind, ahead
}

// clip returns what is behind a plane (Sutherland and Hodgman).
func (f facet) clip(by plane) facet {
	kept := facet{plane: f.plane}
	for i, a := range f.corners {
		b := f.corners[(i+1)%len(f.corners)]
		from, to := by.distance(a), by.distance(b)
		if from <= 0 {
			kept.corners = append(kept.corners, a)
		}
		if from <= 0 != (to <= 0) {
			kept.corners = append(kept.corners, a.Lerp(b, from/(from-to)))
		}
	}
	return kept
}

// outline returns the corners of the hull. A flat piece gets a thickness behind it, and a sliver has none.
func (p *piece) outline(size float32) []geom.Vec3 {
	if p.hull.Points != nil || p.facets == nil {
		return p.hull.Points
	}
	points := p.corners()
	for _, point := range points {
		points = append(points, point.AddScaled(p.facets[0].normal, -maxConcavity*size))
	}
	if _, err := physics.NewHull(points); err != nil {
		return nil
	}
	return points
}
