package physics

import (
	"cmp"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/query"
)

// maxQueryCoordinate, in metres, lets a query start and end well outside any world.
const maxQueryCoordinate = 10 * check.MaxCoordinate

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
	Triangle int       // of a mesh or a height field; 0 for other shapes
	Material int       // the place of that triangle's among its shape's Materials
	Pos      geom.Vec3 // on the part's surface
	Normal   geom.Vec3 // out of the part
	Fraction float32   // of the way from From to To
	Depth    float32   // of a sweep that starts inside the part, whose Normal is then the way out
	UserData uint64
}

// compareHits orders hits by distance, then by body and part.
func compareHits(a, b Hit) int {
	return cmp.Or(cmp.Compare(a.Fraction, b.Fraction), cmp.Compare(a.Body.index, b.Body.index), a.Part-b.Part)
}

// inner returns the filter for the world with a tag.
func (f *QueryFilter) inner(tag uint32) query.Filter {
	inner := query.Filter{
		Ignore: f.Ignore, Group: f.Group, Sensors: f.Sensors,
		SkipStatic: f.SkipStatic, SkipKinematic: f.SkipKinematic, SkipDynamic: f.SkipDynamic,
	}
	if f.Skip.world == tag {
		inner.Skip = f.Skip.inner()
	}
	return inner
}

func (w *World) hitOf(h *query.Hit) Hit {
	part := &w.data.Parts.All[h.Part]
	return Hit{
		Body: w.bodyHandle(part.Body), Part: int(part.Index), Triangle: int(h.Triangle), Material: w.data.ShapeOf(part).MaterialAt(h.Triangle), Depth: h.Depth,
		Pos: h.Pos, Normal: h.Normal, Fraction: h.Fraction, UserData: w.data.Bodies.Infos[part.Body].UserData,
	}
}

// first returns the nearest hit of a cast.
func (w *World) first(c *query.Cast) (Hit, bool) {
	nearest, ok := c.First(&w.data.Colliders)
	if !ok {
		return Hit{}, false
	}
	return w.hitOf(&nearest), true
}

// all appends every hit of a cast to dst, in order.
func (w *World) all(c *query.Cast, dst []Hit) []Hit {
	start := len(dst)
	c.Each(&w.data.Colliders, func(h query.Hit) float32 {
		dst = append(dst, w.hitOf(&h))
		return 1
	})
	slices.SortFunc(dst[start:], compareHits)
	return dst
}
