package scenes

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const (
	tileSize   = 15 // metres
	groupDolls = 3
)

// rainfall drops groups of dolls on a grid of tiles, a column at a time, and in the end
// starts again with the first column.
type rainfall struct {
	*Sim
	columns, rows int
	height        float32
	firstDoll     int // entry of Bodies
	fills         int
	parts         [dollParts]physics.BodyDef // relative to the doll's origin
	joints        [dollParts]physics.JointDef
}

func rain(s *Sim, size Size) {
	r := &rainfall{Sim: s, columns: Pick(size, 10, 2), rows: Pick(size, 10, 1), height: Pick[float32](size, 20, 5)}
	s.NewWorld(physics.Config{Gravity: gravity})
	s.Sunk = belowZero
	square, torus := s.Mesh(squareMesh()), s.Mesh(torusMesh())
	for c := range r.columns {
		for row := range r.rows {
			s.Add(physics.BodyDef{Kind: physics.Static, Pos: tileCentre(c, row)}, square, torus)
		}
	}

	var capsules [dollParts][]*Geometry
	material := physics.Material{Density: 1000, Friction: 0.6, RollingResistance: 0.2}
	for i, part := range doll {
		centre := part.centre()
		capsules[i] = []*Geometry{s.Capsule(part.a.Sub(centre), part.b.Sub(centre), part.radius)}
		r.parts[i] = physics.BodyDef{Pos: centre, Material: &material}
		if i > 0 {
			r.joints[i] = part.jointDef()
		}
	}
	r.firstDoll = len(s.Bodies)
	for range r.columns * r.rows * groupDolls {
		first := len(s.Bodies)
		for i, part := range doll {
			s.Bodies = append(s.Bodies, Body{Parts: capsules[i]})
			if i > 0 {
				s.links = append(s.links, link{first + part.parent, first + i, r.joints[i].FrameA.Pos, r.joints[i].FrameB.Pos})
			}
		}
	}
	s.Before = r.fall
}

func tileCentre(column, row int) geom.Vec3 {
	return grid(vec(-67.5, 0, -67.5), vec(tileSize, 0, tileSize), column, 0, row)
}

// fall fills the next column at steps 0 and 16 of every 64.
func (r *rainfall) fall() {
	if phase := r.Steps % 64; phase != 0 && phase != 16 {
		return
	}
	column := r.fills % r.columns
	for row := range r.rows {
		group := column*r.rows + row
		first := r.firstDoll + group*groupDolls*dollParts
		if r.fills >= r.columns {
			for _, body := range r.Bodies[first:][:groupDolls*dollParts] {
				r.OK(r.World.RemoveBody(body.Handle))
			}
		}
		for d := range groupDolls {
			origin := grid(tileCentre(column, row), vec(0.75, r.height, 0), d, 1, 0)
			r.drop(first+d*dollParts, origin, uint32(group))
		}
	}
	r.fills++
}

// drop spawns one doll. The first group's number, 0, filters nothing: so it is in Box3D's scene.
func (r *rainfall) drop(first int, origin geom.Vec3, group uint32) {
	for i, def := range r.parts {
		def.Pos = def.Pos.Add(origin)
		if i == lowerSpine || i == leftThigh || i == rightThigh {
			def.Filter.Group = group
		}
		r.spawn(first+i, def)
	}
	for i := 1; i < dollParts; i++ {
		r.connect(first+doll[i].parent, first+i, r.joints[i])
	}
	r.OK(r.World.IgnorePair(r.Bodies[first+leftThigh].Handle, r.Bodies[first+rightThigh].Handle, true))
}

// squareMesh returns the flat ground of a tile.
func squareMesh() (vertices []geom.Vec3, triangles [][3]uint32) {
	const cells, row = 8, 9
	for i := range row {
		for k := range row {
			if p := uint32(len(vertices)); i < cells && k < cells {
				triangles = append(triangles, [3]uint32{p, p + 1, p + row + 1}, [3]uint32{p + row + 1, p + row, p})
			}
			vertices = append(vertices, vec(i-cells/2, 0, k-cells/2).Scale(float32(tileSize)/cells))
		}
	}
	return vertices, triangles
}

// torusMesh returns an upright ring about the origin.
func torusMesh() (vertices []geom.Vec3, triangles [][3]uint32) {
	const steps, radius = 16, 3.75
	index := func(u, v int) uint32 { return uint32(u%steps*steps + v%steps) }
	for u := range steps {
		sinU, cosU := geom.SinCos(float32(u) * (2 * math.Pi / steps))
		for v := range steps {
			sinV, cosV := geom.SinCos(float32(v) * (2 * math.Pi / steps))
			vertices = append(vertices, vec((radius+cosV)*cosU, (radius+cosV)*sinU, sinV))
			triangles = append(triangles,
				[3]uint32{index(u, v), index(u+1, v), index(u+1, v+1)},
				[3]uint32{index(u, v), index(u+1, v+1), index(u, v+1)})
		}
	}
	return vertices, triangles
}
