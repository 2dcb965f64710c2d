package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/sweep"
)

// Impact returns when to stop a shape so that it does not pass into the mesh from
// the front, as [sweep.Impact] does.
func (m *Mesh) Impact(path *sweep.Motion, c *shape.Convex, pathC *sweep.Motion) (first float32, hit bool) {
	// In the mesh's coordinates, the shape's middle goes from from to to, and its
	// points stray from straight, parallel lines by at most swing.
	middle := pathC.Local.Apply(c.Centroid)
	from, to := path.At(0).Unapply(pathC.From.Apply(middle)), path.At(1).Unapply(pathC.To.Apply(middle))
	size := c.Outer + c.Center.Sub(c.Centroid).Len()
	turn, meshTurn := sweep.Turn(pathC.From.Rot, pathC.To.Rot), sweep.Turn(path.From.Rot, path.To.Rot)
	arm := pathC.From.Pos.Sub(path.From.Pos).Len() + to.Sub(from).Len()
	bow := float32(0.125*turn*turn*middle.Len()) + float32(0.5*meshTurn*min(arm, float32(meshTurn*arm)+to.Sub(from).Len()))
	swing := bow + float32((turn+meshTurn)*(size-c.Radius))
	start, end := path.At(0).Inverse().Mul(pathC.At(0)), path.At(1).Inverse().Mul(pathC.At(1))
	arc := bow + float32(0.25*(turn+meshTurn)*(turn+meshTurn)*(size-c.Radius)) // how far a point strays from its own chord

	m.Visit(geom.Bounds{Min: from.Min(to), Max: from.Max(to)}.Expand(size+bow), func(_ int32, corners [3]geom.Vec3) bool {
		normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Normalize()
		before, after := normal.Dot(from.Sub(corners[0])), normal.Dot(to.Sub(corners[0]))
		behind, clear := before < 0, min(before, after) > size+bow
		slow := before-after+swing < 0.5*c.Inner && after > 0.5*c.Inner
		if behind || clear || slow || sweep.Headroom(c, &end, corners[0], normal) > arc && sweep.Headroom(c, &start, corners[0], normal) > arc {
			return true
		}
		t, ok := sweep.Impact(&shape.Core{Kind: shape.Triangle, Points: corners[:]}, path, c, pathC)
		if ok && (!hit || t < first) {
			first, hit = t, true
		}
		return true
	})
	return first, hit
}
