package state

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Forecast tells how bodies will move in a step, if nothing stops them.
type Forecast struct {
	Dt   float32
	Fall geom.Vec3 // what gravity adds to the move
}

// ForecastFor returns the forecast for a step of dt. Over its substeps, gravity adds from ½ to 1 times g·dt².
func (s *Settings) ForecastFor(dt float32) Forecast { return Forecast{dt, s.Gravity.Scale(dt * dt)} }

// Move returns how far a body will move.
func (f *Forecast) Move(s *body.State) geom.Vec3 { return s.Vel.Lin.Scale(f.Dt).Add(f.fallOf(s)) }

// fallOf takes a body that has been slow for a step to be held up.
func (f *Forecast) fallOf(s *body.State) geom.Vec3 {
	if s.Rest > 0 || s.GravityScale == 0 {
		return geom.Vec3{}
	}
	return body.WhereFree(f.Fall.Scale(s.GravityScale), s.InvMass)
}

// Against returns how far b will move against a. Two that both move are taken to fall alike, unless they fall far.
func (f *Forecast) Against(a, b *body.State) geom.Vec3 {
	move := b.Vel.Lin.Sub(a.Vel.Lin).Scale(f.Dt)
	if a.Vel.Lin == (geom.Vec3{}) || b.Vel.Lin == (geom.Vec3{}) || 4*f.Fall.LenSq() > tolerance.ContactMargin*tolerance.ContactMargin {
		move = move.Add(f.fallOf(b)).Sub(f.fallOf(a))
	}
	return move
}

// Slack returns how far a body may move unforeseen, since the contact margin covers that and its fall.
func (f *Forecast) Slack() float32 { return tolerance.ContactMargin - f.Fall.Len() }

// OverlapOfBalls returns when in a step the balls about the bodies' centres that hold two parts are within the
// contact margin, as b's centre, at offset from a's, makes a move. They never are if enter > leave.
func OverlapOfBalls(a, b *Part, offset, move geom.Vec3) (enter, leave float32) {
	radius := a.Reach + a.Radius + b.Reach + b.Radius + tolerance.ContactMargin
	moveSq := move.LenSq() + 1e-12
	chordSq := float32(moveSq*radius*radius) - offset.Cross(move).LenSq()
	if chordSq < 0 {
		return 1, 0
	}
	middle, half := -offset.Dot(move), geom.Sqrt(chordSq)
	return lanes.Max((middle-half)/moveSq, 0), lanes.Min((middle+half)/moveSq, 1)
}
