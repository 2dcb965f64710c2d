package physics

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/body"
	"github.com/slate/slate/physics/internal/collide"
	"github.com/slate/slate/physics/internal/contact"
)

// Bodies spawned at one point would all be pushed apart along one axis, in the order of their
// numbers, and the speeds would add up along that row. So each is collided as if it stood a little
// to a side of its own, and they part as a cloud.

// As shares of the smaller inner radius: centres within coincidence of each other are at one point,
// and a body is taken to stand up to scatter from it along each axis.
const coincidence, scatter = 0.01, 0.05

// scatterCoincident shifts a job's second part if the centres of the two are at one point.
func scatterCoincident(job *collide.Job, mark *contact.Pair, inner float32) {
	if job.PoseB.Apply(job.B.Center).Sub(job.PoseA.Apply(job.A.Center)).Len() < coincidence*inner {
		job.PoseB.Pos = job.PoseB.Pos.AddScaled(sideOf(mark.BodyB).Sub(sideOf(mark.BodyA)), scatter*inner)
	}
}

// sideOf returns a body's own point of the cube from −1 to 1.
func sideOf(id int32) geom.Vec3 {
	along := func(axis int32) float32 { return float32(int32(body.Scramble(id, axis))-128) / 128 }
	return geom.Vec3{X: along(0), Y: along(1), Z: along(2)}
}
