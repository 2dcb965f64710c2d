package character

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A mesh has no inside, so a character that is placed in a wall of one may overlap nothing. It is taken to be
// in a wall while it touches the back of a steep face, or has such backs on two opposite sides.

// leaveMesh returns the move that eases a character out of such a wall.
func (m *mover) leaveMesh() geom.Vec3 {
	out := m.touchedBackFace()
	if out == (geom.Vec3{}) {
		out = m.enclosingFace()
	}
	m.behind = out != geom.Vec3{}
	return level(out).Normalize().Scale(float32(tolerance.EaseSpeed * m.dt))
}

// touchedBackFace returns the normal of the steep face whose back the capsule is deepest in, or zero.
func (m *mover) touchedBackFace() geom.Vec3 {
	m.cover(geom.Vec3{}, geom.Vec3{}, 0)
	middle := geom.Vec3{Y: m.low + float32(0.5*m.span)}
	var back contact
	obstacles := m.Obstacles()
	for i := range obstacles {
		if !m.IsMesh(&m.Parts.All[obstacles[i].Part]) {
			continue
		}
		var front float32
		var deepest contact
		for _, t := range m.Triangles(&obstacles[i]) {
			if lanes.Abs(t.Normal.Y) >= m.minUp {
				continue
			}
			if middle.Sub(t.Corners[0]).Dot(t.Normal) >= 0 {
				c, _ := m.nearTriangle(&t, geom.Vec3{}, 0)
				front = lanes.Max(c.depth, front)
				continue
			}
			t = t.Flipped()
			if c, ok := m.nearTriangle(&t, geom.Vec3{}, deepest.depth); ok {
				deepest = c
			}
		}
		if deepest.depth > lanes.Max(front, back.depth)+tolerance.StepAllowance {
			back = deepest
		}
	}
	return back.normal.Neg()
}

// enclosingFace returns the normal of the nearest steep face that has its back to the character, as has another opposite it, or zero.
func (m *mover) enclosingFace() (normal geom.Vec3) {
	const reach, diagonal = tolerance.EnclosureReach, 0.70710678
	middle := geom.Vec3{Y: m.low + float32(0.5*m.span)}
	half := geom.Vec3{X: reach, Z: reach}
	parts, nearest := m.Search(geom.Bounds{Min: middle.Sub(half), Max: middle.Add(half)}, m.body, m.filter), float32(reach)
	for _, way := range [...]geom.Vec3{{X: 1}, {Z: 1}, {X: diagonal, Z: diagonal}, {X: diagonal, Z: -diagonal}} {
		distance, face, ok := m.backFace(parts, middle, way)
		if !ok {
			continue
		}
		other, opposite, ok := m.backFace(parts, middle, way.Neg())
		if other < distance {
			distance, face = other, opposite
		}
		if ok && distance < nearest {
			nearest, normal = distance, face
		}
	}
	return normal
}

// backFace finds the last steep face of a mesh that a ray passes from behind, before any scenery stops it.
func (m *mover) backFace(parts []int32, from, way geom.Vec3) (distance float32, normal geom.Vec3, ok bool) {
	// cast returns the share of a ray that is free, and the normal at its end.
	cast := func(from, ray geom.Vec3, onlyMeshes bool) (free float32, normal geom.Vec3) {
		free = 1
		for _, id := range parts {
			p := &m.Parts.All[id]
			if p.OneWay || m.Bodies.Infos[p.Body].Kind == state.Dynamic || m.data.Characters.Bodies.Has(p.Body) || onlyMeshes && !m.IsMesh(p) {
				continue
			}
			b := &m.Bodies.States[p.Body]
			pose := p.PoseAt(b.Center.Sub(m.Frame.Pos), b.Rot)
			if hit, ok := m.ShapeOf(p).Ray(pose.Unapply(m.Basis.Rotate(from)), pose.Rot.Unrotate(m.Basis.Rotate(ray)), free); ok {
				free, normal = hit.T, m.Basis.Unrotate(pose.Rot.Rotate(hit.Normal))
			}
		}
		return free, normal
	}
	free, _ := cast(from, way.Scale(tolerance.EnclosureReach), false)
	// Rays meet only fronts, so the second goes back along the first.
	length := lanes.Max(float32(free*tolerance.EnclosureReach)-tolerance.StepAllowance, 0)
	back, normal := cast(from.AddScaled(way, length), way.Scale(-length), true)
	return float32(length * (1 - back)), normal, back < 1 && lanes.Abs(normal.Y) < m.minUp
}
