package shape

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/double"
)

const (
	// gridSteps is how finely points are snapped across their largest extent. A
	// determinant of three differences then fits an int64.
	gridSteps = 1 << 20

	// flatness is the distance from a plane, in grid steps, that counts as none.
	flatness = 10
)

// quickhull grows a triangulated hull by its relatively farthest outside point, after
// Quickhull (Barber, Dobkin and Huhdanpaa, 1996). It decides on which side of a
// facet a point lies exactly, on a grid, so the surface is always closed and convex.
type quickhull struct {
	points    []geom.Vec3
	grid      []double.Vec // whole numbers
	tolerance float64
	inside    double.Vec
	facets    []*facet
	conflicts []conflict
}

type facet struct {
	corners [3]int
	area    double.Vec // exact: the cross product of two sides
	normal  double.Vec // of unit length
	height  float64    // above quickhull.inside
	removed bool
}

// conflict is a point that lies above a facet.
type conflict struct {
	point    int
	above    *facet
	distance float64 // from the facet, relative to the facet's height
}

// buildHull returns the hull of points, stopping at MaxVertices.
func buildHull(points []geom.Vec3) (*quickhull, error) {
	if len(points) < 4 {
		return nil, ErrTooFew
	}
	w := &quickhull{points: points}
	if err := w.snap(); err != nil {
		return nil, err
	}
	if err := w.seed(); err != nil {
		return nil, err
	}
	// A point that is level with the new facets is forgotten, though it may stand
	// above an old one, so look at all of them again before finishing.
	for w.findConflicts(); len(w.conflicts) > 0 && !w.full(); w.findConflicts() {
		for len(w.conflicts) > 0 && !w.full() {
			w.grow()
		}
	}
	return w, nil
}

func (w *quickhull) full() bool { return len(w.facets)/2+2 >= MaxVertices }

func (w *quickhull) snap() error {
	b := boundsOf(w.points)
	size, far := double.From(b.Max).Sub(double.From(b.Min)), double.From(b.Max.Abs().Max(b.Min.Abs()))
	extent := max(size.X, size.Y, size.Z)
	rounding := float64(max(far.X, far.Y, far.Z) * 0x1p-23)
	if extent <= 8*rounding {
		return ErrCoincident
	}
	scale := gridSteps / extent
	w.tolerance = flatness + float64(rounding*scale)
	w.grid = make([]double.Vec, len(w.points))
	for i, p := range w.points {
		g := double.From(p).Sub(double.From(b.Min)).Scale(scale)
		w.grid[i] = double.Vec{X: math.Floor(g.X + 0.5), Y: math.Floor(g.Y + 0.5), Z: math.Floor(g.Z + 0.5)}
	}
	return nil
}

// seed starts the hull as a large tetrahedron.
func (w *quickhull) seed() error {
	farthest := func(distance func(double.Vec) float64) (index int, far float64) {
		for i, p := range w.grid {
			if d := distance(p); d > far {
				index, far = i, d
			}
		}
		return index, far
	}
	a, _ := farthest(func(p double.Vec) float64 { return p.Sub(w.grid[0]).Len() })
	from := w.grid[a]
	b, length := farthest(func(p double.Vec) float64 { return p.Sub(from).Len() })
	line := w.grid[b].Sub(from)
	c, area := farthest(func(p double.Vec) float64 { return line.Cross(p.Sub(from)).Len() })
	if area <= 4*w.tolerance*length {
		return ErrCollinear
	}
	up := line.Cross(w.grid[c].Sub(from))
	d, volume := farthest(func(p double.Vec) float64 { return math.Abs(up.Dot(p.Sub(from))) })
	if volume <= 4*w.tolerance*area {
		return ErrCoplanar
	}
	if up.Dot(w.grid[d].Sub(from)) > 0 {
		b, c = c, b
	}
	w.inside = from.Add(w.grid[b]).Add(w.grid[c]).Add(w.grid[d]).Scale(0.25)
	w.facets = []*facet{w.newFacet(a, b, c), w.newFacet(b, a, d), w.newFacet(c, b, d), w.newFacet(a, c, d)}
	return nil
}

func (w *quickhull) newFacet(a, b, c int) *facet {
	f := &facet{corners: [3]int{a, b, c}}
	f.area = w.grid[b].Sub(w.grid[a]).Cross(w.grid[c].Sub(w.grid[a]))
	f.normal = f.area.Scale(1 / f.area.Len())
	f.height = f.normal.Dot(w.grid[a].Sub(w.inside))
	return f
}

// distance returns how far a point lies above a facet's plane.
func (w *quickhull) distance(f *facet, point int) float64 {
	return f.normal.Dot(w.grid[point].Sub(w.grid[f.corners[0]]))
}

// sees reports, exactly, whether a point lies above a facet's plane.
func (w *quickhull) sees(f *facet, point int) bool {
	d := w.grid[point].Sub(w.grid[f.corners[0]])
	return int64(f.area.X)*int64(d.X)+int64(f.area.Y)*int64(d.Y)+int64(f.area.Z)*int64(d.Z) > 0
}

func (w *quickhull) findConflicts() {
	w.conflicts = w.conflicts[:0]
	for i := range w.grid {
		w.keepIfAbove(i, w.facets)
	}
}

func (w *quickhull) keepIfAbove(point int, facets []*facet) {
	o := conflict{point: point}
	for _, f := range facets {
		if d := w.distance(f, point); d > w.tolerance && d > o.distance*f.height {
			o.above, o.distance = f, d/f.height
		}
	}
	if o.above != nil {
		w.conflicts = append(w.conflicts, o)
	}
}

// grow replaces the facets that the relatively farthest point sees by a cone from
// their horizon to that point.
func (w *quickhull) grow() {
	apex := w.conflicts[0]
	for _, o := range w.conflicts {
		if o.distance > apex.distance {
			apex = o
		}
	}
	var kept, seen []*facet
	for _, f := range w.facets {
		if f.removed = w.sees(f, apex.point); f.removed {
			seen = append(seen, f)
		} else {
			kept = append(kept, f)
		}
	}
	w.facets = kept
	for _, e := range horizon(seen) {
		w.facets = append(w.facets, w.newFacet(e[0], e[1], apex.point))
	}
	waiting := w.conflicts
	w.conflicts = w.conflicts[:0]
	for _, o := range waiting {
		if o.above.removed {
			w.keepIfAbove(o.point, w.facets[len(kept):])
		} else {
			w.conflicts = append(w.conflicts, o)
		}
	}
}

// side is a directed side of a facet.
type side [2]int

func (f *facet) sides() [3]side {
	c := f.corners
	return [3]side{{c[0], c[1]}, {c[1], c[2]}, {c[2], c[0]}}
}

func (s side) reversed() side { return side{s[1], s[0]} }

// horizon returns the sides of a patch of facets that it shares with no other of them.
func horizon(patch []*facet) []side {
	has := map[side]bool{}
	for _, f := range patch {
		for _, s := range f.sides() {
			has[s] = true
		}
	}
	var sides []side
	for _, f := range patch {
		for _, s := range f.sides() {
			if !has[s.reversed()] {
				sides = append(sides, s)
			}
		}
	}
	return sides
}

// enlarge returns the given points, moved away from the hull's middle by as much
// as it takes to hold the points that are still outside.
func (w *quickhull) enlarge(corners []int) []geom.Vec3 {
	out := make([]geom.Vec3, len(corners))
	var middle, gridMiddle double.Vec
	for i, c := range corners {
		out[i] = w.points[c]
		middle = middle.Add(double.From(out[i]).Scale(1 / float64(len(out))))
		gridMiddle = gridMiddle.Add(w.grid[c].Scale(1 / float64(len(out))))
	}
	if len(w.conflicts) == 0 {
		return out
	}
	var growth float64
	for _, f := range w.facets {
		height := f.normal.Dot(w.grid[f.corners[0]].Sub(gridMiddle))
		for _, o := range w.conflicts {
			if d := w.distance(f, o.point); d > growth*height {
				growth = d / height
			}
		}
	}
	for i, p := range out {
		out[i] = double.From(p).Add(double.From(p).Sub(middle).Scale(growth)).Narrow()
	}
	return out
}
