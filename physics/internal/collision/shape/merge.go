package shape

import (
	"cmp"
	"slices"

	"github.com/slate/slate/physics/internal/collision/double"
)

// mergeFaces joins coplanar facets into convex polygons. It returns, ascending,
// the points at which at least three of them meet. The polygons' loops are
// meaningful only if that is every point.
func (w *quickhull) mergeFaces() (corners []int, faces []polygon) {
	// Large facets have the most reliable planes, so they absorb the others.
	order := slices.Clone(w.facets)
	slices.SortStableFunc(order, func(a, b *facet) int { return cmp.Compare(b.area.Dot(b.area), a.area.Dot(a.area)) })
	free := map[side]*facet{}
	for _, f := range order {
		for _, s := range f.sides() {
			free[s] = f
		}
	}
	faceCount := make([]int, len(w.points))
	for _, seed := range order {
		if free[seed.sides()[0]] == nil {
			continue
		}
		patch := w.coplanarFacets(seed, free)
		loop := w.convexLoop(horizon(patch), seed.normal)
		for loop == nil {
			patch = patch[:len(patch)-1]
			loop = w.convexLoop(horizon(patch), seed.normal)
		}
		for _, f := range patch {
			for _, s := range f.sides() {
				delete(free, s)
			}
		}
		face := polygon{normal: w.normalOf(loop, seed)}
		for _, p := range loop {
			faceCount[p]++
			face.loop = append(face.loop, uint8(p))
		}
		faces = append(faces, face)
	}
	for p, n := range faceCount {
		if n >= 3 {
			corners = append(corners, p)
		}
	}
	return corners, faces
}

// coplanarFacets returns seed and, nearest first, the free facets around it in its plane.
func (w *quickhull) coplanarFacets(seed *facet, free map[side]*facet) []*facet {
	patch := []*facet{seed}
	for i := 0; i < len(patch); i++ {
		for _, s := range patch[i].sides() {
			f := free[s.reversed()]
			if f == nil || f.normal.Dot(seed.normal) <= 0 || slices.Contains(patch, f) {
				continue
			}
			if !slices.ContainsFunc(f.corners[:], func(p int) bool { return w.distance(seed, p) < -2*w.tolerance }) {
				patch = append(patch, f)
			}
		}
	}
	return patch
}

// convexLoop chains sides into one convex polygon, or returns nil.
func (w *quickhull) convexLoop(sides []side, normal double.Vec) []int {
	next := map[int]int{}
	for _, s := range sides {
		next[s[0]] = s[1]
	}
	if len(next) != len(sides) {
		return nil
	}
	loop := []int{sides[0][0]}
	for p := sides[0][1]; p != loop[0]; p = next[p] {
		loop = append(loop, p)
	}
	if len(loop) != len(sides) {
		return nil
	}
	for _, s := range sides {
		out := w.grid[s[1]].Sub(w.grid[s[0]]).Cross(normal)
		limit := 2 * w.tolerance * out.Len()
		for _, p := range loop {
			if out.Dot(w.grid[p].Sub(w.grid[s[0]])) > limit {
				return nil
			}
		}
	}
	return loop
}

// normalOf returns a polygon's normal from the points as given, which is more
// accurate than the grid's unless the polygon is a sliver.
func (w *quickhull) normalOf(loop []int, seed *facet) double.Vec {
	var area double.Vec
	origin := double.From(w.points[loop[0]])
	for k := 2; k < len(loop); k++ {
		area = area.Add(double.From(w.points[loop[k-1]]).Sub(origin).Cross(double.From(w.points[loop[k]]).Sub(origin)))
	}
	if length := area.Len(); length > 0 {
		normal := area.Scale(1 / length)
		if normal.Sub(seed.normal).Len() < 4*w.tolerance/gridSteps {
			return normal
		}
	}
	return seed.normal
}
