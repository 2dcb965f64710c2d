package shape

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/double"
)

// Profile is a solid of revolution about y: the hull of two ends, which are both discs or both balls.
// Cylinders, cones and tapered capsules are such.
type Profile struct {
	Ends       [2]geom.Vec3 // their centres, the lower first
	Disc, Ball [2]float32   // their radii
	Widest     float32
	Out, Up    float32 // the normal of its side, away from the axis and along it

	Box []Face // of its bounds

	// Facets approximate it, for drawing and for what wants triangles.
	outline []geom.Vec3 // from pole to pole, in the plane of x and y
	around  []geom.Vec3 // unit vectors square to the axis
}

// facetSag is how far, in metres, facets may lie within a solid of up to 25 m in radius.
const facetSag = 0.002

// NewFrustum returns the hull of two discs at −half and half along y. One radius may be zero.
func NewFrustum(half, bottom, top float32) *Convex {
	side := geom.Vec3{X: half + half, Y: bottom - top}.Normalize()
	p := &Profile{Disc: [2]float32{bottom, top}, Widest: max(bottom, top), Out: side.X, Up: side.Y}
	p.outline = []geom.Vec3{{Y: -half}, {X: bottom, Y: -half}, {X: top, Y: half}, {Y: half}}
	return p.solid(half)
}

// NewTaperedCapsule returns the hull of two balls at −half and half along y, neither of which holds the other.
func NewTaperedCapsule(half, bottom, top float32) *Convex {
	up := (bottom - top) / (half + half)
	p := &Profile{Ball: [2]float32{bottom, top}, Widest: max(bottom, top), Out: geom.Sqrt(1 - float32(up*up)), Up: up}
	steps, join := p.sectors()/4, geom.Atan2(p.Up, p.Out)
	for k, arc := range [2][2]float32{{-math.Pi / 2, join}, {join, math.Pi / 2}} {
		for i := range steps + 1 {
			sin, cos := geom.SinCos(arc[0] + (arc[1]-arc[0])*float32(i)/float32(steps))
			p.outline = append(p.outline, geom.Vec3{Y: float32(half * float32(2*k-1))}.AddScaled(geom.Vec3{X: cos, Y: sin}, p.Ball[k]))
		}
	}
	p.outline[0].X, p.outline[len(p.outline)-1].X = 0, 0
	return p.solid(half)
}

// sectors returns the number of facets round the axis, a multiple of eight.
func (p *Profile) sectors() int {
	return min(max(int(math.Pi*geom.Sqrt(p.Widest/(2*facetSag)))+8, 24), 256) &^ 7
}

// solid completes the shape. Its Points are eight round each end.
func (p *Profile) solid(half float32) *Convex {
	p.Ends, p.around = [2]geom.Vec3{{Y: -half}, {Y: half}}, make([]geom.Vec3, p.sectors())
	for i := range p.around {
		p.around[i].Z, p.around[i].X = geom.SinCos(2 * math.Pi * float32(i) / float32(len(p.around)))
	}
	c := &Convex{Core: Core{Kind: Revolved, Profile: p}}
	for i := 0; i < len(p.around); i += len(p.around) / 8 {
		c.Points = append(c.Points, p.OnSide(0, p.around[i]), p.OnSide(1, p.around[i]))
	}
	c.Wide = pack(c.Points)
	c.Bounds = c.BoundsAt(&geom.Transform{Rot: geom.Identity()})
	c.Center = geom.Vec3{Y: float32(0.5 * (c.Bounds.Min.Y + c.Bounds.Max.Y))}
	for _, f := range cube.Faces {
		p.Box = append(p.Box, Face{Normal: f.Normal, Offset: p.farthest(f.Normal).Dot(f.Normal)})
	}
	p.weigh(c)
	_, _, depth := p.Nearest(c.Centroid)
	c.Outer, c.Inner = c.Reach(c.Center), -depth
	return c
}

// weigh sums the discs of radius r(y): the volume is π∫r², and the moments about the origin are π∫r⁴/2 and
// π∫(r⁴/4 + r²y²). On each piece r² is quadratic, so Gauss's rule of three points is exact.
func (p *Profile) weigh(c *Convex) {
	var volume, first, along, across float64
	sum := func(from, to float64, radiusSq func(y float64) float64) {
		for _, node := range [3][2]float64{{-0.7745966692414834, 5. / 18}, {0, 8. / 18}, {0.7745966692414834, 5. / 18}} {
			y := float64(0.5*(from+to)) + float64(0.5*(to-from)*node[0])
			rr := radiusSq(y)
			slice := float64(math.Pi * rr * node[1] * (to - from))
			volume, first, along = volume+slice, first+float64(slice*y), along+float64(slice*rr*0.5)
			across += float64(slice * (float64(rr*0.25) + float64(y*y)))
		}
	}
	lo, hi := double.From(p.OnSide(0, geom.Vec3{X: 1})), double.From(p.OnSide(1, geom.Vec3{X: 1}))
	sum(lo.Y, hi.Y, func(y float64) float64 {
		r := lo.X + (hi.X-lo.X)*(y-lo.Y)/(hi.Y-lo.Y)
		return r * r
	})
	for k, span := range [2][2]float64{{float64(c.Bounds.Min.Y), lo.Y}, {hi.Y, float64(c.Bounds.Max.Y)}} {
		r, center := float64(p.Ball[k]), float64(p.Ends[k].Y)
		sum(span[0], span[1], func(y float64) float64 { return float64(r*r) - float64((y-center)*(y-center)) })
	}
	across -= first * first / volume
	c.Volume, c.Inertia = float32(volume), [6]float32{float32(across), float32(along), float32(across)}
	if p.Up != 0 {
		c.Centroid.Y = float32(first / volume)
	}
}

// Radial returns the unit vector square to the axis that is nearest to v, or else x.
func Radial(v geom.Vec3) geom.Vec3 {
	length := geom.Sqrt(float32(v.X*v.X) + float32(v.Z*v.Z))
	if !(length > 1e-18) {
		return geom.Vec3{X: 1}
	}
	return geom.Vec3{X: v.X / length, Z: v.Z / length}
}

// OnRim returns the point of a disc's rim that is nearest to another, and whether the two are near as seen along the axis.
func (p *Profile) OnRim(end int, near geom.Vec3) (geom.Vec3, bool) {
	radial := Radial(near)
	return p.Ends[end].AddScaled(radial, p.Disc[end]), lanes.Abs(near.Dot(radial)-p.Disc[end]) < 0.02*p.Disc[end]
}

// SideNormal returns the normal of the side in a radial direction.
func (p *Profile) SideNormal(radial geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: float32(radial.X * p.Out), Y: p.Up, Z: float32(radial.Z * p.Out)}
}

// OnSide returns where the line of the side in a radial direction meets an end.
func (p *Profile) OnSide(end int, radial geom.Vec3) geom.Vec3 {
	return p.Ends[end].AddScaled(radial, p.Disc[end]).AddScaled(p.SideNormal(radial), p.Ball[end])
}

// IsRound reports whether the ends are balls.
func (p *Profile) IsRound() bool { return p.Ball[0] > 0 }

// FarthestOf returns the point of one end that lies farthest along a unit vector.
func (p *Profile) FarthestOf(end int, dir geom.Vec3) geom.Vec3 {
	if p.IsRound() {
		return p.Ends[end].AddScaled(dir, p.Ball[end])
	}
	return p.Ends[end].AddScaled(Radial(dir), p.Disc[end])
}

func (p *Profile) farthest(dir geom.Vec3) geom.Vec3 {
	way, radii := Radial(dir), &p.Disc
	if p.IsRound() {
		way, radii = dir.Normalize(), &p.Ball
	}
	end := 0
	if 2*p.Ends[1].Y*dir.Y > (radii[0]-radii[1])*way.Dot(dir) {
		end = 1
	}
	return p.Ends[end].AddScaled(way, radii[end])
}

// reach returns the distance to the farthest point.
func (p *Profile) reach(from geom.Vec3) (far float32) {
	for k, center := range p.Ends {
		far = lanes.Max(center.AddScaled(Radial(from), -p.Disc[k]).Sub(from).Len()+p.Ball[k], far)
	}
	return far
}

// extent returns the range of the solid along three unit axes. A disc of radius r reaches r·|axis×ŷ|.
func (p *Profile) extent(axes *Basis) geom.Bounds {
	across := func(v geom.Vec3) float32 { return geom.Sqrt(float32(v.X*v.X) + float32(v.Z*v.Z)) }
	disc, top := geom.Vec3{X: across(axes.X), Y: across(axes.Y), Z: across(axes.Z)}, axes.Unrotate(p.Ends[1])
	lower := geom.Bounds{Min: top.Neg().AddScaled(disc, -p.Disc[0]), Max: top.Neg().AddScaled(disc, p.Disc[0])}
	upper := geom.Bounds{Min: top.AddScaled(disc, -p.Disc[1]), Max: top.AddScaled(disc, p.Disc[1])}
	return lower.Expand(p.Ball[0]).Union(upper.Expand(p.Ball[1]))
}

// Nearest returns the point of the surface that is nearest to another, its normal, and their distance, which is negative inside.
func (p *Profile) Nearest(to geom.Vec3) (pos, normal geom.Vec3, distance float32) {
	n, d := p.Distance(double.From(to))
	return double.From(to).Sub(n.Scale(d)).Narrow(), n.Narrow(), float32(d)
}

// Distance is Nearest in double precision. It works in the plane through the axis, with x away from that.
func (p *Profile) Distance(to double.Vec) (normal double.Vec, distance float64) {
	at := double.Vec{X: double.Vec{X: to.X, Z: to.Z}.Len(), Y: to.Y}
	lo, hi := double.From(p.OnSide(0, geom.Vec3{X: 1})), double.From(p.OnSide(1, geom.Vec3{X: 1}))
	normal = double.Vec{X: float64(p.Out), Y: float64(p.Up)}
	distance = at.Sub(lo).Dot(normal)
	end, rim, past := 0, lo, at.Sub(lo).Dot(hi.Sub(lo)) < 0
	if at.Sub(hi).Dot(hi.Sub(lo)) > 0 {
		end, rim, past = 1, hi, true
	}
	flatEnd := 0
	if at.Y > 0 {
		flatEnd = 1
	}
	switch over := math.Abs(at.Y) - float64(p.Ends[1].Y); {
	case !p.IsRound() && (over > 0 && at.X <= float64(p.Disc[flatEnd]) || over <= 0 && over > distance):
		return double.Vec{Y: float64(2*flatEnd - 1)}, over
	case past:
		if p.IsRound() {
			rim = double.From(p.Ends[end])
		}
		if length := at.Sub(rim).Len(); length > 1e-30 {
			normal, distance = at.Sub(rim).Scale(1/length), length-float64(p.Ball[end])
		}
	}
	if at.X < 1e-30 {
		return normal, distance
	}
	return double.Vec{X: normal.X * to.X / at.X, Y: normal.Y, Z: normal.X * to.Z / at.X}, distance
}

// Facets yields triangles whose corners are on the surface, counter-clockwise from outside. It leaves out sectors
// that are turned away from a ball.
func (p *Profile) Facets(center geom.Vec3, radius float32, yield func(corners [3]geom.Vec3)) {
	from := p.around[len(p.around)-1]
	for _, to := range p.around {
		if from.Cross(center).Y <= radius && center.Cross(to).Y <= radius {
			p.sector(from, to, yield)
		}
		from = to
	}
}

func (p *Profile) sector(from, to geom.Vec3, yield func(corners [3]geom.Vec3)) {
	at := func(q, radial geom.Vec3) geom.Vec3 { return geom.Vec3{Y: q.Y}.AddScaled(radial, q.X) }
	for i, hi := range p.outline[1:] {
		lo := p.outline[i]
		if lo.X > 0 {
			yield([3]geom.Vec3{at(lo, from), at(hi, from), at(lo, to)})
		}
		if hi.X > 0 {
			yield([3]geom.Vec3{at(hi, from), at(hi, to), at(lo, to)})
		}
	}
}

// Outline returns a line on the surface from pole to pole, in the plane of x and y.
func (p *Profile) Outline() []geom.Vec3 { return p.outline }

// TangentsNear returns planes that stand in for the faces of a solid of revolution near a segment: those of its ends and its
// side, and last the one that is nearest to the segment, which has all of the segment in front unless they meet.
func (c *Convex) TangentsNear(from, run geom.Vec3) (faces [4]Face) {
	// The distance is convex along the segment, so its slope says which half holds the least.
	var normal, at geom.Vec3
	for lo, hi := float32(0), float32(1); hi-lo > 1e-4; {
		middle := float32(0.5 * (lo + hi))
		at = from.AddScaled(run, middle)
		if _, normal, _ = c.Profile.Nearest(at); normal.Dot(run) > 0 {
			hi = middle
		} else {
			lo = middle
		}
	}
	for i, n := range [...]geom.Vec3{{Y: -1}, {Y: 1}, c.Profile.SideNormal(Radial(at)), normal} {
		faces[i] = Face{Normal: n, Offset: c.Farthest(n).Dot(n)}
	}
	return faces
}
