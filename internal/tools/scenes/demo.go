package scenes

import (
	"math"
	"math/rand/v2"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// The hillside has cells of a metre. It falls along +z into a hollow.
const (
	hillsideWidth  = 36
	hillsideLength = 56
	hillsideFoot   = 6 // the z at which it levels out
	hillsideFloor  = 9 // the z of the wall of crates, in the hollow
)

// hillside is a height field: a slope with ledges, between banks that keep everything in.
func hillside(i, k int) float32 {
	x, z := float32(i-hillsideWidth/2), float32(k-hillsideLength/2)
	ramp := func(u float32) float32 { return float32(0.5 * (u + geom.Sqrt(float32(u*u)+4))) } // max(u, 0), rounded
	wave := func(a, b float32) float32 {
		sin, _ := geom.SinCos(float32(a*x) + float32(b*z))
		return sin
	}
	up := ramp(hillsideFoot - z)
	onSlope, onBank := min(up/5, 1), min(x*x/80, 2)
	var height float32
	for _, feature := range [...]struct{ size, form float32 }{
		{0.72, up},                        // the slope
		{0.5, ramp(z - 17)},               // the far side of the hollow
		{0.45, ramp(x-7) + ramp(-x-7)},    // the banks
		{0.4, onSlope * wave(0.12, 0.95)}, // ledges
		{0.12, onSlope * wave(0.9, 0.4)},  // bumps
		{0.4, onBank * wave(0.45, -0.3)},  // knolls
	} {
		height += float32(feature.size * feature.form)
	}
	return height
}

// A playground is the demo while it is built.
type playground struct {
	*Sim
	ground terrain
	random *rand.Rand
}

// demo uses everything at once: a mesh, hulls, boxes, ragdolls, sleep, characters, a car, and spring bones that the ragdolls drive.
func demo(s *Sim, size Size) {
	s.described = true
	p := playground{s, terrain{cellsX: hillsideWidth, cellsZ: hillsideLength, cell: 1, height: hillside}, rand.New(rand.NewPCG(1, 1))}
	s.NewWorld(physics.Config{Gravity: earthGravity})
	p.addGround()
	p.addTrees(Pick(size, 44, 2))

	crates := p.crates()
	p.addWall(crates, Pick(size, 11, 2), Pick(size, 4, 2))
	rock := s.Hull(rockPoints(20, 0.5))
	rock.Color = 0x8d939b
	tumblers := s.newTumblers(p.ground)
	rows, across := Pick(size, 8, 2), Pick(size, 7, 3)
	for row := range rows {
		for column := range across {
			def := p.thrown(vec(2*column-across+1, 0, -2*row-Pick(size, 10, 0)))
			switch n := row*across + column; {
			case n%2 == 0:
				tumblers.add(def)
			case n%10 == 9:
				def.Material = &physics.Material{Density: 2000, Friction: 0.7, Restitution: 0.2}
				s.Add(def, rock)
			default:
				def.Material = &wood
				s.Add(def, crates[n%len(crates)])
			}
		}
	}
	s.Between = tumblers.pose
	car, runners := p.addCar(), p.addRunners(Pick(size, 4, 1))
	s.Before = func() {
		car.drive(s)
		for n, c := range runners {
			// Each runs up the slope on one side of the wall, and back on the other.
			leg := (s.Steps/150 + n) % 4
			s.head(c, p.ground.above(float32(leg/2*13)-6.5, 0, float32((leg+1)/2%2*-16+18)), 5)
		}
	}
}

// addCar adds one that circles behind the wall.
func (p playground) addCar() driver {
	chassis := p.Box(vec(0.9, 0.3, 2.1))
	var corners []geom.Vec3
	for i := range 8 {
		corner := [...]geom.Vec3{{X: 0.85, Y: 0.3, Z: 1}, {X: 0.85, Y: 0.3, Z: -1.7}, {X: 0.7, Y: 0.85, Z: 0.4}, {X: 0.7, Y: 0.85, Z: -1.2}}[i/2]
		corners = append(corners, corner.Mul(vec(i%2*2-1, 1, 1)))
	}
	cabin := p.Hull(corners)
	chassis.Color, cabin.Color = 0xd1495b, 0x3d5a73
	d := driver{center: vec(0, 0, 15), radius: 4.2, speed: 4}.add(p.Sim, chassis, p.ground, 0)
	car := &p.Bodies[len(p.Bodies)-1]
	car.Name, car.Looks = "car", []*Geometry{chassis, cabin}
	return d
}

func (p playground) addRunners(count int) (runners []physics.Character) {
	for n := range count {
		def := physics.DefaultCharacter()
		def.Pos = p.ground.above(float32(n/2*13)-6.5, 0.2, float32(n%2*5+6))
		c, looks := p.AddWalker(def)
		looks.Color, p.Bodies[len(p.Bodies)-1].Name, runners = 0xb44dff, "runner", append(runners, c)
	}
	return runners
}

const crateHalf = 0.32 // metres

var wood = physics.Material{Density: 25, Friction: 0.5, Restitution: 0.2} // a crate is hollow

// scatter returns a vector with each component within ±spread's.
func (p playground) scatter(spread geom.Vec3) geom.Vec3 {
	draw := func() int { return p.random.IntN(2001) - 1000 }
	return vec(draw(), draw(), draw()).Scale(0.001).Mul(spread)
}

// thrown returns a body that leaps downhill, head over heels, from near a place on the ground.
func (p playground) thrown(near geom.Vec3) physics.BodyDef {
	at := near.Add(p.scatter(vec(0.3, 0, 0.3)))
	return physics.BodyDef{
		Pos:    p.ground.above(at.X, 1.4, at.Z),
		Rot:    geom.AxisAngle(vec(0, 1, 0), p.scatter(vec(0.8, 0, 0)).X),
		Vel:    vec(0, 2, 4).Add(p.scatter(vec(1, 1, 1))),
		AngVel: vec(4, 0, 0).Add(p.scatter(vec(2, 2, 2))),
	}
}

// addGround adds one mesh, which is drawn in colours that follow its steepness.
func (p playground) addGround() {
	vertices, triangles := p.ground.mesh()
	body := p.Add(physics.BodyDef{Kind: physics.Static}, p.Mesh(vertices, triangles))
	p.Sunk = p.ground.sunk

	var bands []*Geometry
	for _, color := range []uint32{0xa3c96b, 0x8fbc5e, 0x7aab55, 0x6a9a50} {
		bands = append(bands, &Geometry{Kind: Mesh, Vertices: vertices, Color: color})
	}
	for _, t := range triangles {
		a := vertices[t[0]]
		level := vertices[t[1]].Sub(a).Cross(vertices[t[2]].Sub(a)).Normalize().Y
		band := bands[min(int((1-level)*12), len(bands)-1)]
		band.Triangles = append(band.Triangles, t)
	}
	p.Bodies[body].Looks = bands
}

// addTrees plants firs along both banks.
func (p playground) addTrees(count int) {
	trunk := p.Capsule(vec(0, -0.5, 0), vec(0, 1, 0), 0.18)
	trunk.Color = 0x7a5538
	tree := []*Geometry{trunk}
	for tier, color := range []uint32{0x2f6b4a, 0x387a52, 0x43895a} {
		const sides = 7
		base := vec(0, 0.9, 0).Scale(float32(tier + 1))
		cone := []geom.Vec3{base.Add(vec(0, 1.7, 0))}
		for side := range sides {
			sin, cos := geom.SinCos(float32(2*side+tier) * (math.Pi / sides))
			cone = append(cone, base.AddScaled(vec(sin, 0, cos), float32(5-tier)*0.25))
		}
		tree = append(tree, p.Hull(cone))
		tree[tier+1].Color = color
	}
	for n := range count {
		at := vec(n%2*26-13, 0, 24*(2*n+1-count)/count).Add(p.scatter(vec(3.5, 0, 1)))
		p.Add(physics.BodyDef{Kind: physics.Static, Pos: p.ground.above(at.X, 0, at.Z)}, tree...)
	}
}

// crates returns a cube in each shade of wood.
func (p playground) crates() (crates []*Geometry) {
	cube := p.Box(vec(crateHalf, crateHalf, crateHalf))
	for _, color := range []uint32{0xd9a05b, 0xc68642, 0xe6b877} {
		crate := *cube
		crate.Color = color
		crates = append(crates, &crate)
	}
	return crates
}

// addWall stacks crates in the hollow, where they sleep until they are hit.
func (p playground) addWall(crates []*Geometry, width, height int) {
	base := p.ground.above(0, crateHalf+0.05, hillsideFloor)
	for level := range height {
		for column := range width - level {
			pos := grid(base, vec(crateHalf+0.04, 2*crateHalf+0.01, 0), 2*column+level+1-width, level, 0)
			p.Add(physics.BodyDef{Pos: pos, Material: &wood}, crates[p.random.IntN(len(crates))])
		}
	}
}
