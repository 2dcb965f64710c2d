package scenes

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// A driver keeps a car going round a level circle, to its left.
type driver struct {
	car           physics.Vehicle
	chassis       physics.Body
	center        geom.Vec3
	radius, speed float32
}

// add puts a default car on the driver's circle, facing along it.
func (d driver) add(s *Sim, chassis *Geometry, ground terrain, angle float32) driver {
	sin, cos := geom.SinCos(angle)
	at := d.center.AddScaled(vec(-cos, 0, sin), d.radius)
	d.chassis = s.Bodies[s.Add(physics.BodyDef{Mass: 1300, Pos: ground.above(at.X, 0.9, at.Z), Rot: geom.AxisAngle(vec(0, 1, 0), angle)}, chassis)].Handle
	if s.err == nil {
		d.car, s.err = s.World.AddVehicle(d.chassis, physics.DefaultCar())
	}
	return d
}

// drive steers for the point of its circle that is some way ahead.
func (d *driver) drive(s *Sim) {
	state, err := s.World.State(d.chassis)
	if !s.OK(err) || d.chassis == s.Played {
		return
	}
	at, ahead := vec(state.Pos.X, 0, state.Pos.Z).Sub(d.center), min(d.radius, 10)
	out := at.Normalize()
	goal := out.Scale(d.radius).AddScaled(vec(out.Z, 0, -out.X), ahead).Normalize().Scale(d.radius)
	way, speed := state.Rot.Unrotate(goal.Sub(at)), state.Rot.Unrotate(state.Vel).Z
	s.OK(s.World.Drive(d.car, physics.Controls{Throttle: min(max(0.5*(d.speed-speed), 0), 1), Steer: min(max(-way.X*10/(ahead*ahead), -1), 1)}))
}

// traffic has ten circular lanes of 50 cars, on rolling and bumpy ground with cells of a metre.
func traffic(s *Sim, size Size) {
	s.NewWorld(physics.Config{Gravity: earthGravity})
	cells := Pick(size, 400, 60)
	ground := terrain{cellsX: cells, cellsZ: cells, cell: 1, height: func(i, k int) float32 {
		return float32(1.5*sine(i, 0.05)*sine(k, 0.04)) + float32(0.04*sine(i, 0.9)*sine(k, 1.1))
	}}
	s.addField(ground, &physics.Material{Friction: 1})
	chassis, cars := s.Box(vec(0.9, 0.3, 2.1)), Pick(size, 50, 6)
	var drivers []driver
	for lane := range Pick(size, 10, 2) {
		for n := range cars {
			d := driver{radius: float32(Pick(size, 110, 15) + 8*lane), speed: float32(Pick(size, 12, 6) + lane)}
			drivers = append(drivers, d.add(s, chassis, ground, float32(n)*(2*math.Pi)/float32(cars)))
		}
	}
	s.Before = func() {
		for i := range drivers {
			drivers[i].drive(s)
		}
	}
}
