package physics

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/mesh"
)

// maxQueryCoordinate, in metres, lets a query start and end well outside any world.
const maxQueryCoordinate = 10 * maxCoordinate

// QueryFilter says which parts a query sees. The zero QueryFilter sees all but sensors.
type QueryFilter struct {
	_ struct{}

	Ignore uint64 // bit n hides the parts of layer n
	Group  uint32 // hides the parts of that group, unless it is 0
	// Skip hides one body, such as the one that casts. A zero or stale handle hides none.
	Skip Body

	SkipStatic, SkipKinematic, SkipDynamic bool
	Sensors                                bool // are seen as if they were solid
}

// Hit is where a ray or a moving shape meets a part.
type Hit struct {
	_ struct{}

	Body     Body
	Part     int
	Triangle int       // as numbered for NewMesh; 0 for other shapes
	Pos      geom.Vec3 // on the part's surface
	Normal   geom.Vec3 // out of the part
	Fraction float32   // of the way from From to To
	UserData uint64
}

// compareHits orders hits by distance, then by body and part.
func compareHits(a, b Hit) int {
	return cmp.Or(cmp.Compare(a.Fraction, b.Fraction), cmp.Compare(a.Body.index, b.Body.index), a.Part-b.Part)
}

func (f *QueryFilter) scope() (scope broad.Scope) {
	if !f.SkipStatic {
		scope = broad.Static
	}
	if !f.SkipKinematic || !f.SkipDynamic {
		scope |= broad.Moving
	}
	return scope
}

// sees reports whether a part within a filter's scope passes it. Whether its body was set aside
// is left until it is hit, since most queries then never read the body's record.
func (w *World) sees(f *QueryFilter, p *part) bool {
	if f.Ignore>>p.filter.Layer&1 != 0 || f.Group != 0 && f.Group == p.filter.Group || p.sensor && !f.Sensors {
		return false
	}
	info := &w.bodies.infos[p.body]
	return !(f.SkipKinematic && info.kind == Kinematic || f.SkipDynamic && info.kind == Dynamic ||
		f.Skip.index == p.body && f.Skip == w.bodyHandle(p.body))
}

// cast is a ray, or a convex shape that moves without turning.
type cast struct {
	shape  *Shape // nil for a ray
	start  geom.Transform
	move   geom.Vec3
	filter *QueryFilter
}

// follow calls found with the hits of a cast, in no fixed order. found returns the
// fraction beyond which no more are wanted.
func (w *World) follow(c *cast, found func(Hit) (limit float32)) {
	box := geom.Bounds{Min: c.start.Pos, Max: c.start.Pos}
	if c.shape != nil {
		box = c.shape.convex.BoundsAt(&c.start)
	}
	var path bvh.Path
	path.Aim(box, c.move, 1)
	w.broad.Sweep(&path, c.filter.scope(), func(id int32, enter float32) {
		p := &w.parts.all[id]
		if !w.sees(c.filter, p) {
			return
		}
		pose := p.pose(&w.bodies.states[p.body])
		from, move := pose.Rot.Unrotate(c.start.Pos.Sub(pose.Pos)), pose.Rot.Unrotate(c.move)
		var hit mesh.Hit
		var ok bool
		if target := w.shapes.at(p.shape); c.shape == nil {
			hit, ok = target.ray(from, move, path.Limit)
		} else {
			hit, ok = target.sweep(c.shape, &geom.Transform{Pos: from, Rot: pose.Rot.Conj().Mul(c.start.Rot)}, move, path.Limit)
		}
		if ok && !w.bodies.infos[p.body].aside {
			path.Limit = found(Hit{
				Body: w.bodyHandle(p.body), Part: int(p.index), Triangle: int(hit.Triangle),
				Pos: pose.Apply(hit.Pos), Normal: pose.Rot.Rotate(hit.Normal), UserData: w.bodies.infos[p.body].userData,
				// A hit that rounding put before its box would count or not by the order of the search.
				Fraction: max(hit.T, enter),
			})
		}
	})
}

// first returns the nearest hit of a cast.
func (w *World) first(c *cast) (nearest Hit, ok bool) {
	w.follow(c, func(h Hit) float32 {
		if !ok || compareHits(h, nearest) < 0 {
			nearest, ok = h, true
		}
		return nearest.Fraction
	})
	return nearest, ok
}
