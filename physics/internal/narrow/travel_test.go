package narrow

import (
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
)

func TestTravelBoundsEveryPointOfTwoBalls(t *testing.T) {
	r := shapetest.New(1)
	for range 2000 {
		a, b := ball{r.InCube(20), r.Between(0, 1)}, ball{r.InCube(20), r.Between(0, 1)}
		turnA, turnB := r.Direction().Scale(r.Between(0, 0.49)), r.Direction().Scale(r.Between(0, 0.49))
		rotA, rotB := body.Rotation(turnA), body.Rotation(turnB)
		move := turnA.Cross(a.arm).Sub(turnB.Cross(b.arm)).Scale(r.Between(0, 1.2)) // which may cancel the swings
		p, q := a.arm.AddScaled(r.Direction(), a.radius), b.arm.AddScaled(r.Direction(), b.radius)
		moved := rotB.Rotate(q).Sub(q).Add(move).Sub(rotA.Rotate(p).Sub(p)).Len()
		byAngles, _ := travelOf(&a, &b, turnA, turnB, move)
		byChords, _ := travelOf(&a, &b, contact.Turn(geom.Identity(), rotA), contact.Turn(geom.Identity(), rotB), move)
		if moved > min(byAngles, byChords)+1e-4 {
			t.Fatalf("points move by %v, beyond the bounds %v and %v", moved, byAngles, byChords)
		}
	}
}

func TestTheEndOfARollingLogHardlyTravels(t *testing.T) {
	if travel, _ := travelOf(&ball{}, &ball{geom.Vec3{X: 25}, 1}, geom.Vec3{}, geom.Vec3{X: 0.01}, geom.Vec3{}); travel > 0.011 {
		t.Errorf("its travel is %v", travel)
	}
}
