package viewer

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/draw"
	"github.com/slate/slate/physics"
)

// A wheel is one of a vehicle's, at its present size.
type wheel struct {
	vehicle       physics.Vehicle
	index         int
	radius, width float32
}

func (s *session) captureWheels(world *physics.World) (err error) {
	s.vehicles, err = world.Vehicles(s.vehicles[:0])
	for _, v := range s.vehicles {
		if s.wheelStates, err = draw.VisibleWheels(world, v, s.wheelStates[:0]); err != nil {
			return err
		}
		for i := range s.wheelStates {
			w := &s.wheelStates[i]
			key := wheel{v, i, w.Radius, w.Width}
			n, known := s.wheels[key]
			if !known && s.header.Loading {
				continue
			}
			if !known {
				n = s.newObject(physics.Body{})
				s.wheels[key] = n
				s.arrive(arrival{number: n, flags: flagWheel, looks: s.wheelLooks.Of(w)})
			}
			s.update(n, geom.Transform{Pos: w.Pos, Rot: w.Rot}, awake)
		}
	}
	return err
}
