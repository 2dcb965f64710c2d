package physics

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// Bodies of one shape, spawned at one point, all have the same shortest way out. They would part along
// that axis in a row, and the speeds would add up along it. So they are pushed along the line between
// their centres instead, and part as a cloud.

// coincidence is the share of the smaller inner radius within which two centres give no direction.
const coincidence = 0.01

// partConcentric replaces a manifold between dynamic bodies whose centres are within two of the
// smaller part's inner radii, if it is deeper than one. Ordinary impacts stay shallower.
func (w *World) partConcentric(pair int32, m *collide.Manifold) {
	info, mark := &w.pairs.infos[pair], &w.pairs.marks[pair]
	inner := min(w.parts.all[info.partA].inner, w.parts.all[info.partB].inner)
	if mark.Offset.Len() >= 2*inner {
		return
	}
	a, b := w.bodies.states[mark.BodyA].InvMass, w.bodies.states[mark.BodyB].InvMass
	sep := m.Nearest()
	if sep > -inner || a == (geom.Vec3{}) || b == (geom.Vec3{}) {
		return
	}
	free := a.Add(b)
	way := body.WhereFree(mark.Offset, free)
	if way.Len() < coincidence*inner {
		way = body.WhereFree(sideOf(mark.BodyB).Sub(sideOf(mark.BodyA)), free)
	}
	if way != (geom.Vec3{}) {
		*m = collide.Manifold{Normal: way.Normalize(), Count: 1, Points: [4]collide.Point{{Pos: mark.Offset.Scale(0.5), Sep: sep}}}
	}
}

// sideOf returns a point of a body's own, with coordinates from 0 to 255.
func sideOf(id int32) geom.Vec3 {
	return geom.Vec3{X: float32(body.Scramble(id, 0)), Y: float32(body.Scramble(id, 1)), Z: float32(body.Scramble(id, 2))}
}
