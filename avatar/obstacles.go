// Package avatar joins spring bones to rigid bodies, which know nothing of each other. Obstacles keep hair and skirts out
// of a physics.World, and a Ragdoll lets a humanoid fall in one. A frame of a falling avatar is:
//
//	world.Step(dt)
//	ragdoll.Pose(world, bodies, placement, pose)
//	model.SetPose(system, character, pose)
//	system.Step(dt)
//	system.Collide(characters, obstacles)
//
// Warm calls allocate nothing, and results have the same bits on every machine.
package avatar

import (
	"fmt"
	"math"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// Obstacles are the shapes of a world, as bones.System.Collide takes them. The bodies do not feel the chains.
// One goroutine at a time may use them.
type Obstacles struct {
	World *physics.World
	// Filter says which parts chains meet. Hide a character's own capsule or ragdoll, in which its chains begin.
	Filter physics.QueryFilter

	spheres  map[float32]*physics.Shape // by radius
	overlaps []physics.Overlap
}

// The radii, in metres, that a physics.Shape can have, with room for rounding.
const minRadius, maxRadius = 2e-4, 5e4

// radiusStep is the spacing of the radii that have shapes, in the bits of a float32: 32 to a doubling, or at most 3.2%.
const radiusStep = 1 << 18

// sphere returns the largest sphere within a radius, or one that is some steps larger.
func (o *Obstacles) sphere(radius float32, steps uint32) (*physics.Shape, error) {
	radius = math.Float32frombits(math.Float32bits(min(max(radius, minRadius), maxRadius))&^(radiusStep-1) + steps*radiusStep)
	if known := o.spheres[radius]; known != nil {
		return known, nil
	}
	shape, err := physics.NewSphere(radius)
	if err != nil {
		return nil, err
	}
	if o.spheres == nil {
		o.spheres = map[float32]*physics.Shape{}
	}
	o.spheres[radius] = shape
	return shape, nil
}

func (o *Obstacles) check(radius float32) error {
	switch {
	case o == nil || o.World == nil:
		return fmt.Errorf("avatar: Obstacles.World is nil: %w", bones.ErrInvalid)
	case !(radius >= 0):
		return fmt.Errorf("avatar: the radius is %v: %w", radius, bones.ErrInvalid)
	}
	return nil
}

// Overlaps reports whether any part touches a sphere that is at least this large.
func (o *Obstacles) Overlaps(center geom.Vec3, radius float32) (bool, error) {
	if err := o.check(radius); err != nil {
		return false, err
	}
	shape, err := o.sphere(radius, 1)
	if err != nil {
		return false, err
	}
	o.overlaps, err = o.World.Overlaps(physics.Volume{Shape: shape, Pos: center, Filter: o.Filter}, o.overlaps[:0])
	return len(o.overlaps) > 0, err
}

// CastSphere returns the nearest hit of a sphere that is up to 3.2% smaller, or of a ray if the radius is under 0.2 mm.
func (o *Obstacles) CastSphere(from, to geom.Vec3, radius float32) (bones.Hit, bool, error) {
	if err := o.check(radius); err != nil {
		return bones.Hit{}, false, err
	}
	if radius < minRadius {
		return hitOf(o.World.CastRay(physics.Ray{From: from, To: to, Filter: o.Filter}))
	}
	shape, err := o.sphere(radius, 0)
	if err != nil {
		return bones.Hit{}, false, err
	}
	return hitOf(o.World.CastShape(physics.Sweep{Shape: shape, From: from, To: to, Filter: o.Filter}))
}

func hitOf(hit physics.Hit, ok bool, err error) (bones.Hit, bool, error) {
	return bones.Hit{Pos: hit.Pos, Normal: hit.Normal, Fraction: hit.Fraction}, ok, err
}
