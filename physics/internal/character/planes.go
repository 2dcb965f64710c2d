package character

import "github.com/slate/slate/geom"

// maxPlanes bounds the surfaces that one stride meets.
const maxPlanes = 10

// A plane is the half-space normal·x ≥ offset. The normal has unit length.
type plane struct {
	normal geom.Vec3
	offset float32
}

// nearest returns the point nearest to target that is in all the half-spaces, if there is one. Whenever a
// plane excludes the best point so far, the next lies on that plane (Seidel, 1991).
func nearest(target geom.Vec3, planes []plane) (x geom.Vec3, ok bool) {
	const slack, parallel = 1e-6, 1e-6
	excludes := func(p *plane) bool { return p.offset-p.normal.Dot(x) > slack }
	// onto moves x along a direction onto a plane.
	onto := func(p *plane, along geom.Vec3) bool {
		rate := along.Dot(p.normal)
		if rate*rate < parallel*along.LenSq() || along.LenSq() < parallel {
			return false
		}
		x = x.AddScaled(along, (p.offset-p.normal.Dot(x))/rate)
		return true
	}
	x = target
	for i := range planes {
		a := &planes[i]
		if !excludes(a) {
			continue
		}
		x = target
		onto(a, a.normal)
		onFirst := x
		for j := range planes[:i] {
			b := &planes[j]
			if !excludes(b) {
				continue
			}
			if x = onFirst; !onto(b, b.normal.AddScaled(a.normal, -a.normal.Dot(b.normal))) {
				return target, false
			}
			for k := range planes[:j] {
				if excludes(&planes[k]) && !onto(&planes[k], a.normal.Cross(b.normal)) {
					return target, false
				}
			}
		}
	}
	for i := range planes {
		if planes[i].offset-planes[i].normal.Dot(x) > 100*slack*(1+x.Len()) {
			return target, false
		}
	}
	return x, true
}
