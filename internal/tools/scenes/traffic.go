package scenes

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// A driver keeps a car going round the y axis, to its left.
type driver struct {
	car           physics.Vehicle
	chassis       physics.Body
	radius, speed float32
}

// addCar adds a default car on a circle about the y axis, at some angle and facing along it.
func (s *Sim) addCar(chassis *Geometry, ground terrain, radius, angle, speed float32) driver {
	sin, cos := geom.SinCos(angle)
	entry := s.Add(physics.BodyDef{Mass: 1300, Pos: ground.above(float32(-radius*cos), 0.9, float32(radius*sin)), Rot: geom.AxisAngle(vec(0, 1, 0), angle)}, chassis)
	d := driver{chassis: s.Bodies[entry].Handle, radius: radius, speed: speed}
	if s.err == nil {
		d.car, s.err = s.World.AddVehicle(d.chassis, physics.DefaultCar())
	}
	return d
}

// drive steers for the point of its circle that is some way ahead.
func (d *driver) drive(s *Sim) {
	const ahead = 10 // metres
	state, err := s.World.State(d.chassis)
	out := vec(state.Pos.X, 0, state.Pos.Z).Normalize()
	goal := out.Scale(d.radius).AddScaled(vec(out.Z, 0, -out.X), ahead).Normalize().Scale(d.radius)
	way, speed := state.Rot.Unrotate(goal.Sub(vec(state.Pos.X, 0, state.Pos.Z))), state.Rot.Unrotate(state.Vel).Z
	s.OK(err)
	s.OK(s.World.Drive(d.car, physics.Controls{Throttle: min(max(0.5*(d.speed-speed), 0), 1), Steer: min(max(-way.X/ahead, -1), 1)}))
}

// traffic has ten circular lanes of 50 cars, on rolling and bumpy ground with cells of a metre.
func traffic(s *Sim, size Size) {
	s.NewWorld(physics.Config{Gravity: earthGravity})
	cells := Pick(size, 400, 60)
	ground := terrain{cellsX: cells, cellsZ: cells, cell: 1, height: func(i, k int) float32 {
		return float32(1.5*sine(i, 0.05)*sine(k, 0.04)) + float32(0.04*sine(i, 0.9)*sine(k, 1.1))
	}}
	s.Add(physics.BodyDef{Kind: physics.Static, Material: &physics.Material{Friction: 1}}, s.Mesh(ground.mesh()))
	s.Sunk = ground.sunk
	chassis, cars := s.Box(vec(0.9, 0.3, 2.1)), Pick(size, 50, 6)
	var drivers []driver
	for lane := range Pick(size, 10, 2) {
		for n := range cars {
			drivers = append(drivers, s.addCar(chassis, ground, float32(Pick(size, 110, 15)+8*lane), float32(n)*(2*math.Pi)/float32(cars), float32(12+lane)))
		}
	}
	s.Before = func() {
		for i := range drivers {
			drivers[i].drive(s)
		}
	}
}
