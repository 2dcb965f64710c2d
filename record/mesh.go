package record

import (
	"math"

	"github.com/slate/slate/geom"
)

// A mesh is triangles to draw. Without normals, viewers shade it flat.
type mesh struct {
	vertices, normals []geom.Vec3
	triangles         [][3]uint32
}

// The detail of round shapes.
const (
	meridians = 16
	capRings  = 4 // from a pole to its equator
)

// addCapsule adds a ball at each end and the cone between them. Equal ends give a sphere.
func (m *mesh) addCapsule(a, b geom.Vec3, radiusA, radiusB float32) {
	turn := geom.Identity()
	if a != b {
		turn = geom.Arc(geom.Vec3{Y: 1}, b.Sub(a))
	}
	add := func(center geom.Vec3, radius float32, direction geom.Vec3) uint32 {
		normal := turn.Rotate(direction).Normalize()
		m.vertices, m.normals = append(m.vertices, center.AddScaled(normal, radius)), append(m.normals, normal)
		return uint32(len(m.vertices) - 1)
	}
	ring := func(center geom.Vec3, radius float32, latitude int) (indices [meridians]uint32) {
		y, across := geom.SinCos(float32(latitude) * (math.Pi / 2 / capRings))
		for i := range indices {
			x, z := geom.SinCos(float32(i) * (2 * math.Pi / meridians))
			indices[i] = add(center, radius, geom.Vec3{X: x * across, Y: y, Z: z * across})
		}
		return indices
	}
	pole := func(center geom.Vec3, radius, y float32) (indices [meridians]uint32) {
		index := add(center, radius, geom.Vec3{Y: y})
		for i := range indices {
			indices[i] = index
		}
		return indices
	}

	rings := [][meridians]uint32{pole(a, radiusA, -1)}
	for latitude := 1 - capRings; latitude < capRings; latitude++ {
		if latitude < 0 || latitude == 0 && a != b {
			rings = append(rings, ring(a, radiusA, latitude))
		}
		if latitude >= 0 {
			rings = append(rings, ring(b, radiusB, latitude))
		}
	}
	rings = append(rings, pole(b, radiusB, 1))
	for i := range rings[1:] {
		m.addBand(&rings[i], &rings[i+1])
	}
}

// addBand joins two rings, either of which may be a single point.
func (m *mesh) addBand(low, high *[meridians]uint32) {
	for i := range meridians {
		k := (i + 1) % meridians
		if low[i] != low[k] {
			m.triangles = append(m.triangles, [3]uint32{low[i], low[k], high[k]})
		}
		if high[i] != high[k] {
			m.triangles = append(m.triangles, [3]uint32{low[i], high[k], high[i]})
		}
	}
}
