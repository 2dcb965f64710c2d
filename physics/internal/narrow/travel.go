package narrow

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// contact.Stale bounds a part's travel by its body's turn times its reach. For a part far from its body's centre that can
// be many times too much: a log that rolls about its length hardly moves its ends. Such a pair gets a second, closer bound.

// ball holds a part's core.
type ball struct {
	arm    geom.Vec3 // from the body's centre, in world axes
	radius float32
}

// ballOf returns the ball of a part whose body has a rotation.
func ballOf(p *state.Part, rot geom.Quat) ball {
	if !p.IsOffCentre() {
		return ball{radius: p.Reach}
	}
	return ball{rot.Rotate(p.Middle), p.Span}
}

// travelOf bounds how far the points of two balls move against each other as their bodies turn, and B's moves against A's.
// A turn θ of up to a radian takes the end of an arm r by θ×r, give or take a bow of 0.52·|θ|·|θ×r|, which is returned too.
func travelOf(a, b *ball, turnA, turnB, move geom.Vec3) (travel, bow float32) {
	swungA, swungB, angleA, angleB := turnA.Cross(a.arm), turnB.Cross(b.arm), turnA.Len(), turnB.Len()
	bow = float32(0.52 * (float32(angleA*swungA.Len()) + float32(angleB*swungB.Len())))
	return move.Add(swungB).Sub(swungA).Len() + float32(angleA*a.radius) + float32(angleB*b.radius) + bow, bow
}

// isFreshByParts is contact.Stale's test, reversed, with the closer bound. It lowers the sweep's travel to that.
func (n *Stage) isFreshByParts(s *sweep) bool {
	const halfRadian = 0.97 // the cosine of half of it
	if s.turnA.LenSq()+s.turnB.LenSq() > 1 {
		return false
	}
	a, b := ballOf(s.partA, s.bodyA.Rot), ballOf(s.partB, s.bodyB.Rot)
	ahead, _ := travelOf(&a, &b, s.turnA, s.turnB, s.move)
	n.setTravel(s, lanes.Min(ahead, s.travel))
	left := s.cached.RecycleDistance - lanes.Max(s.travel-n.lookahead.Slack, 0)
	if !(left > 0) || s.info.Dirty || s.cached.RotA.Dot(s.bodyA.Rot) < halfRadian || s.cached.RotB.Dot(s.bodyB.Rot) < halfRadian {
		return false
	}
	// The way back from the present poses has the present arms.
	drift, bow := travelOf(&a, &b, contact.Turn(s.bodyA.Rot, s.cached.RotA), contact.Turn(s.bodyB.Rot, s.cached.RotB),
		s.cached.Offset.Sub(s.bodyB.Center.Sub(s.bodyA.Center)))
	if s.info.Count > 0 {
		// A recycled separation leaves the bow out. It may be as large as that of a part that turns about its own middle.
		drift = lanes.Max(drift, float32(bow*(2/tolerance.RecycleShare)))
	}
	return drift < left
}
