package joint

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// shortWay returns q or −q, whichever turns by at most half a turn.
func shortWay(q geom.Quat) geom.Quat {
	if math.Float32bits(q.W)>>31 != 0 {
		return geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
	}
	return q
}

// arcRatio returns 4·atan(t)/t for t within ±1. A quaternion that turns by θ
// has tan(θ/4) = |xyz|/(1 + w), so every angle here needs only that range.
func arcRatio(tSquared float32) float32 {
	sum := constants.arc[0]
	for _, c := range constants.arc[1:] {
		sum = float32(sum*tSquared) + c
	}
	return sum
}

func arc(t float32) float32 { return float32(arcRatio(float32(t*t)) * t) }

// swingTwist splits q, whose W is not negative, into a turn about z by the
// angle twist, followed by the quaternion (x, y, 0, w).
func swingTwist(q geom.Quat) (twist, x, y, w float32) {
	q.W = lanes.Max(q.W, constants.small)
	w = geom.Sqrt(float32(q.Z*q.Z) + float32(q.W*q.W))
	x = (float32(q.X*q.W) - float32(q.Y*q.Z)) / w
	y = (float32(q.Y*q.W) + float32(q.X*q.Z)) / w
	return arc(q.Z / (w + q.W)), x, y, w
}

// unwrap adds whole turns to angle, to bring it nearest to last clamped to a window.
func unwrap(angle, last, windowMin, windowMax float32) float32 {
	turns := (lanes.Min(lanes.Max(last, windowMin), windowMax) - angle) / constants.turn
	turns = float32(turns+constants.round) - constants.round
	return angle + float32(turns*constants.turn)
}

// rotationVector returns the axis of q, whose W is not negative, times its angle.
func rotationVector(q geom.Quat) geom.Vec3 {
	t := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.Scale(1 / (q.W + 1))
	return t.Scale(arcRatio(t.LenSq()))
}
