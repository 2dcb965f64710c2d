package physics_test

import (
	"testing"

	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// passiveScene throws a dozen bodies of masses up to 1,000 to 1 at a floor, spinning, and about half of them
// joined in trees and loops. Nothing in it has a motor that drives, and nothing starts in overlap.
func passiveScene(t *testing.T, seed int) (testWorld, []physics.Body) {
	r, w := shapetest.New(uint64(seed)), newWorld(t, physics.Config{Gravity: down})
	w.floor()
	var bodies []physics.Body
	for i := range 12 {
		half := vec(r.Between(0.03, 0.28), r.Between(0.03, 0.28), r.Between(0.03, 0.28))
		shapes := []*physics.Shape{ball(half.X), box(half.X, half.Y, half.Z), must(physics.NewCapsule(vec(-half.X, 0, 0), vec(half.X, 0, 0), half.Y/2))}
		def := physics.BodyDef{
			Shape: shapes[r.IntN(3)], Pos: vec(float32(i%2), float32(1+i/4), float32(i/2%2)), Rot: r.Rotation(),
			Vel: r.InCube(4), AngVel: r.InCube([]float32{2, 10, 30}[seed%3]), Mass: []float32{1, 3, 10, 30, 1000}[r.IntN(2+seed%4)],
			Material: &physics.Material{Density: 1000, Friction: r.Between(0, 1), Restitution: r.Between(0, 1) * float32(r.IntN(2))},
		}
		bodies = append(bodies, w.add(def))
		for joints := 0; i > 0 && joints < 2 && r.IntN(2+4*joints) == 0; joints++ {
			other, joint := bodies[max(i-1-r.IntN(4), 0)], physics.JointDef{Kind: physics.JointKind(r.IntN(5))}
			if joint.Kind == physics.JointDistance {
				must(w.AddJoint(other, bodies[i], joint))
				continue
			}
			if joint.Kind == physics.JointSlider || joint.Kind != physics.JointWeld && r.IntN(2) == 0 {
				joint.Limit, joint.Motor.MaxForce = &physics.JointLimit{Min: -0.4, Max: 0.4}, float32(r.IntN(3))
			}
			w.join(other, bodies[i], def.Pos.Lerp(w.state(other).Pos, 0.5), joint)
		}
	}
	return w, bodies
}

func TestPassiveScenesGainNoEnergy(t *testing.T) {
	for seed := range sized(shapetest.Rounds(60), 2000) {
		w, bodies := passiveScene(t, seed)
		first := w.energy(10, bodies...)
		for step := range jointSteps(240) {
			if w.run(1); !(w.energy(10, bodies...) < 1.01*first) {
				t.Errorf("seed %d, step %d: the energy went from %v to %v", seed, step, first, w.energy(10, bodies...))
				break
			}
		}
		w.ok(w.Close())
	}
}
