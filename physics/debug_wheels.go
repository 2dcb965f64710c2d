package physics

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/vehicle"
)

// drawWheels draws the two rims of each of a vehicle's wheels, with a spoke.
func drawWheels(w *World, p *pen, chassis int32) {
	if p.body, p.kind = w.bodyHandle(chassis), LineAsleep; w.data.Bodies.Awake.Has(chassis) {
		p.kind = LineAwake
	}
	v := w.data.Vehicles.Of(chassis)
	for _, s := range w.data.Vehicles.WheelsOf(v) {
		pose := w.data.Bodies.States[chassis].Pose().Mul(vehicle.WheelPose(&v.Def, s))
		if !p.within.Overlaps(geom.Bounds{Min: pose.Pos, Max: pose.Pos}.Expand(s.Def.Radius + s.Def.Width)) {
			continue
		}
		axle, y, z := pose.Rot.Axes()
		for _, side := range [...]float32{-0.5, 0.5} {
			center := pose.Pos.AddScaled(axle, side*s.Def.Width)
			rim, _ := p.arc(center, y.Scale(s.Def.Radius), z.Scale(s.Def.Radius), 0, 2*math.Pi)
			p.line(center, rim)
		}
	}
}
