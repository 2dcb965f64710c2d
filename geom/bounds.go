package geom

// Bounds is a box along the world axes. Its faces belong to it.
type Bounds struct{ Min, Max Vec3 }

// Overlaps reports whether a and b share a point.
func (a Bounds) Overlaps(b Bounds) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X &&
		a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y &&
		a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z
}

// Contains reports whether all of b is in a.
func (a Bounds) Contains(b Bounds) bool {
	return a.Min.X <= b.Min.X && b.Max.X <= a.Max.X &&
		a.Min.Y <= b.Min.Y && b.Max.Y <= a.Max.Y &&
		a.Min.Z <= b.Min.Z && b.Max.Z <= a.Max.Z
}

// Union returns the smallest bounds that hold a and b.
func (a Bounds) Union(b Bounds) Bounds { return Bounds{a.Min.Min(b.Min), a.Max.Max(b.Max)} }

// Expand returns a with each face moved outward by margin.
func (a Bounds) Expand(margin float32) Bounds {
	m := Vec3{margin, margin, margin}
	return Bounds{a.Min.Sub(m), a.Max.Add(m)}
}
