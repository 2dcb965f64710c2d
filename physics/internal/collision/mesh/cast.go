package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/sweep"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Cast moves a shape from a pose in the mesh's coordinates by up to limit times move,
// at most once, as [sweep.Cast] does. It passes through triangles from behind.
func (m *Mesh) Cast(c *shape.Convex, pose *geom.Transform, move geom.Vec3, limit float32) (Hit, bool) {
	var basis shape.Basis
	var path bvh.Path
	var at placed
	var room block
	basis.Set(pose.Rot)
	p := probe{reach: 2 * tolerance.CastSkin, basis: unturned}
	box := c.BoundsAt(pose).Expand(p.reach + float32(rounding*(largest(pose.Pos)+c.Outer)))

	// The probe's z runs along the move.
	length := move.Len()
	if length > 1e-10 {
		p.basis.Z = move.Scale(1 / length)
		p.basis.X, p.basis.Y = squareTo(p.basis.Z)
	}
	center, size := coreBox(c)
	p.origin = basis.Rotate(center).Add(pose.Pos)
	shadow := func(axis geom.Vec3) float32 { return basis.Unrotate(axis).Abs().Dot(size) }
	half := geom.Vec3{X: shadow(p.basis.X), Y: shadow(p.basis.Y), Z: shadow(p.basis.Z)}
	p.enclose(geom.Vec3{}, half, c.Radius+float32(rounding*length))
	best := miss(limit)
	var round roundCast
	if c.Kind <= shape.Capsule {
		round = roundCast{pose.Apply(c.Points[0]), basis.Rotate(c.Points[len(c.Points)-1].Sub(c.Points[0])), move, c.Radius}
	}
	along := 1e-5 * length // a slower approach to a plane is rounding
	m.along(&path, box, move, limit, func(index int32, enter float32) {
		b, span := m.block(index, &room), float32(0.5*length*(best.T-enter))
		p.center.Z, p.half.Z = float32(enter*length)+span, half.Z+span
		for mask := place(b, &p, &at); mask != 0; mask &= mask - 1 {
			lane := lowest(mask)
			number := b.tag[lane].number()
			if !best.laterThan(0, number) {
				continue
			}
			corners, normal, limit := b.corners(lane), b.normal.At(lane), best.T
			if rise := normal.Dot(move); rise > -along {
				// Skimming over a triangle is not meeting its edge.
				lowest := basis.Rotate(c.Farthest(basis.Unrotate(normal).Neg()))
				if pose.Pos.Sub(corners[0]).Add(lowest).Dot(normal)-c.Radius > -tolerance.CastSkin {
					continue
				}
				if rise > 0 {
					limit = 0
				}
			}
			hit, ok, sure := round.cast(&corners, normal, limit)
			if !sure {
				hit, ok = sweep.Cast(&shape.Core{Kind: shape.Triangle, Points: corners[:]}, &unmoved, &c.Core, pose, move, limit)
			}
			if ok && best.laterThan(hit.T, number) {
				best, path.Limit = Hit{hit, number}, hit.T
			}
		}
	})
	return best, best.found()
}

// roundCast is the cast of a sphere or capsule, which has a quicker answer than the general search. The zero one has none.
type roundCast struct {
	from, run, move geom.Vec3 // the core is from + s·run
	radius          float32
}

// cast returns what sweep.Cast would, for a triangle that the shape does not meet from behind. It is
// not sure if the shape starts in touch, or is so far from the corners that rounding would exceed the skin.
func (r *roundCast) cast(corners *[3]geom.Vec3, normal geom.Vec3, limit float32) (hit sweep.Hit, ok, sure bool) {
	const skin, exactWithin = tolerance.CastSkin, 100
	at := [4]geom.Vec3{corners[0].Sub(r.from), corners[1].Sub(r.from), corners[2].Sub(r.from), corners[0].Sub(r.from)}
	if r.radius == 0 || at[0].LenSq()+at[1].LenSq()+at[2].LenSq() > exactWithin*exactWithin {
		return hit, false, false
	}
	// beyond returns the edges that a point is outside of.
	beyond := func(p geom.Vec3) (edges uint8) {
		for k := range 3 {
			if at[k+1].Sub(at[k]).Cross(p.Sub(at[k])).Dot(normal) < 0 {
				edges |= 1 << k
			}
		}
		return edges
	}
	low, height, rise, closing := geom.Vec3{}, -at[0].Dot(normal), r.run.Dot(normal), -r.move.Dot(normal)
	if rise < 0 {
		low, height, rise = r.run, height+rise, -rise
	}
	if gap := height - r.radius; gap > 2*skin {
		// Nothing is met before the plane is, and the face only by the lower end.
		t := (gap - skin) / closing
		if closing <= 0 || t > limit || closing < gap-skin/2 {
			return hit, false, true
		}
		if p := low.AddScaled(r.move, t); beyond(p) == 0 {
			return sweep.Hit{T: t, Pos: r.from.Add(p).AddScaled(normal, -(r.radius + skin)), Normal: normal}, true, true
		}
	} else if height+rise > -(r.radius + 2*skin) {
		// The point of the core that is nearest to the plane is over the face if the face is touched.
		share := lanes.Min(lanes.Max(-height/(rise+tiny), 0), 1)
		if beyond(low.AddScaled(r.run.Sub(low).Sub(low), share)) == 0 {
			return hit, false, false
		}
	}
	for k := range 3 {
		first, met, sure := r.castAtEdge(at[k], at[k+1].Sub(at[k]), limit)
		if !sure {
			return hit, false, false
		}
		if met {
			hit, ok, limit = first, true, first.T
		}
	}
	return hit, ok, true
}

// castAtEdge finds the first touch of an edge by Newton's method, since their distance is convex in time.
func (r *roundCast) castAtEdge(from, along geom.Vec3, limit float32) (hit sweep.Hit, ok, sure bool) {
	const skin, steps = tolerance.CastSkin, 16
	var t float32
	for range steps {
		start := r.move.Scale(t)
		s, z := collide.NearestOnSegments(start, r.run, from, along)
		onEdge := from.AddScaled(along, z)
		apart := start.AddScaled(r.run, s).Sub(onEdge)
		distance := apart.Len()
		gap, closing := distance-r.radius, -r.move.Dot(apart)/distance
		switch {
		case gap <= 2*skin:
			// A graze, which may yet keep half the skin, is left to the general search.
			steep := closing*closing*r.radius > 16*skin*r.move.LenSq() && closing*(1-t) > 4*skin
			return sweep.Hit{T: t, Pos: r.from.Add(onEdge), Normal: apart.Scale(1 / distance)}, true, t > 0 && steep
		case closing*(limit-t) < gap-skin:
			return hit, false, true
		}
		t += (gap - skin) / closing
	}
	return hit, false, false
}
