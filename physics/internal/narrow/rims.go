package narrow

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// passRims returns those of a mesh's manifolds that are not with a rim from which static ground
// goes on, such as the next tile of a terrain. That ground holds the moving part, and the rim
// would only trip it. The manifolds' origin is the centre of the mesh's body.
func (n *Stage) passRims(found *mesh.Contacts, count int, ground, mover int32) []collide.Manifold {
	kept, id := found.Manifolds[:0], n.Parts.All[ground].Body
	for i := range found.Manifolds[:count] {
		m := &found.Manifolds[i]
		if up := found.Rims[i]; up != (geom.Vec3{}) && n.Bodies.Infos[id].Kind == state.Static {
			out := m.Normal.AddScaled(up, -m.Normal.Dot(up)).Normalize()
			at := m.Points[0].Pos.AddScaled(m.Normal, -0.5*m.Points[0].Sep)
			// The rim stays if the ground beyond falls away more steeply than the normal leans.
			if next, ok := n.groundBeyond(n.Bodies.States[id].Center, at, up, out, mover); ok && m.Normal.Dot(out) > next.Dot(out) {
				if m.Normal.Dot(next) < tolerance.SameNormal {
					continue
				}
				// The manifold may hold points of the faces too, so it is only set straight.
				for k := range m.Count {
					m.Points[k].Pos = m.Points[k].Pos.AddScaled(m.Normal.Sub(next), n.Parts.All[mover].Radius)
				}
				m.Normal = next
			}
		}
		if kept = kept[:len(kept)+1]; len(kept) <= i {
			kept[len(kept)-1] = *m
		}
	}
	return kept
}

// groundBeyond returns the normal of the static surface that lies just out from a point, given
// from origin, if one is level with it or higher.
func (n *Stage) groundBeyond(origin, at, up, out geom.Vec3, mover int32) (normal geom.Vec3, ok bool) {
	const step = 0.005 // m
	from, move := at.AddScaled(out, step).AddScaled(up, step), up.Scale(-(step + flush))
	var first int32
	n.Broad.Overlap(geom.Bounds{Min: origin.Add(at), Max: origin.Add(at)}.Expand(2*step), broad.Static, func(id int32) bool {
		if p := &n.Parts.All[id]; (!ok || id < first) && !p.Sensor && n.MayCollide(id, mover) {
			s := &n.Bodies.States[p.Body]
			pose := p.PoseAt(s.Center.Sub(origin), s.Rot)
			if hit, met := n.Shapes.At(p.Shape).Ray(pose.Unapply(from), pose.Rot.Unrotate(move), 1); met {
				normal, first, ok = pose.Rot.Rotate(hit.Normal), id, true
			}
		}
		return true
	})
	return normal, ok
}
