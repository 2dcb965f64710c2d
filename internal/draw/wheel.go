package draw

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const tyreColor, spokeColor = 0x33363b, 0xc9ced6

// Wheels makes the looks of wheels, once for each size.
type Wheels map[[2]float32][]Look

// Of returns a tyre, and a spoke that shows its turning.
func (known Wheels) Of(w *physics.WheelState) []Look {
	size := [2]float32{w.Radius, w.Width}
	if known[size] == nil {
		// A wheel's sizes are within those of shapes, or nearly, and a nil shape is not drawn.
		tyre, _ := physics.NewCylinder(w.Width/2, w.Radius)
		spoke, _ := physics.NewBox(geom.Vec3{X: 0.55 * w.Width, Y: 0.65 * w.Radius, Z: 0.12 * w.Radius})
		known[size] = []Look{
			{Shape: tyre, Pose: geom.Transform{Rot: geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)}, Color: tyreColor},
			{Shape: spoke, Pose: geom.Transform{Rot: geom.Identity()}, Color: spokeColor},
		}
	}
	return known[size]
}

// VisibleWheels appends a vehicle's wheels to dst, unless its chassis is disabled.
func VisibleWheels(world *physics.World, v physics.Vehicle, dst []physics.WheelState) ([]physics.WheelState, error) {
	vehicle, err := world.VehicleState(v)
	if err != nil {
		return dst, err
	}
	if chassis, err := world.State(vehicle.Chassis); err != nil || chassis.Disabled {
		return dst, err
	}
	return world.Wheels(v, dst)
}
