package narrow

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Bodies of one shape, spawned at one point, all have the same shortest way out. They would separate along
// that axis in a row, and the speeds would add up along it. So they are pushed along the line between
// their centres instead, and spread as a cloud.

// separateConcentric replaces a manifold between dynamic bodies whose centres are within two of the
// smaller part's inner radii, if it is deeper than one. Ordinary impacts stay shallower.
func (n *Stage) separateConcentric(pair int32, m *collide.Manifold) {
	info, cached := &n.Pairs.Infos[pair], &n.Pairs.CachedPoses[pair]
	inner := min(n.Parts.All[info.PartA].Inner, n.Parts.All[info.PartB].Inner)
	if cached.Offset.Len() >= 2*inner {
		return
	}
	a, b := n.Bodies.States[cached.BodyA].InvMass, n.Bodies.States[cached.BodyB].InvMass
	sep := m.Nearest()
	if sep > -inner || a == (geom.Vec3{}) || b == (geom.Vec3{}) {
		return
	}
	free := a.Add(b)
	way := body.WhereFree(cached.Offset, free)
	if way.Len() < tolerance.ConcentricShare*inner {
		way = body.WhereFree(scrambledPoint(cached.BodyB).Sub(scrambledPoint(cached.BodyA)), free)
	}
	if way != (geom.Vec3{}) {
		*m = collide.Manifold{Normal: way.Normalize(), Count: 1, Points: [4]collide.Point{{Pos: cached.Offset.Scale(0.5), Sep: sep}}}
	}
}

// scrambledPoint returns a point of a body's own, with coordinates from 0 to 255.
func scrambledPoint(id int32) geom.Vec3 {
	return geom.Vec3{X: float32(body.Scramble(id, 0)), Y: float32(body.Scramble(id, 1)), Z: float32(body.Scramble(id, 2))}
}
