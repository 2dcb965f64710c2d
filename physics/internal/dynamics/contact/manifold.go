package contact

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

const (
	// unused is the separation of the points past a manifold's count: too far ever to push.
	unused = 1e6
)

// Manifold is a flat patch of up to four points. With tangents t and b, a point's offset d
// from the patch's centre enters the solver only as d×n = ArmT·t + ArmB·b, so that all four
// are solved in three coordinates: the speed along n and the tilt rates about t and b.
type Manifold struct {
	Normal      geom.Vec3 // from A to B
	Friction    float32
	AnchorA     geom.Vec3 // from A's centre to the patch's
	Restitution float32
	AnchorB     geom.Vec3
	Rolling     float32 // the most torque against rolling, over the normal force

	ArmT, ArmB [4]float32
	Sep        [4]float32 // as of the pair's cached poses

	Forces Forces

	Lever        float32 // the mean distance of the points from the centre, for twisting friction
	BeltT, BeltB float32 // how fast B's surface slides over A's while the bodies stand still
	Count        int32
	Triangle     int32
	AtEdge       bool // as in collide.Manifold
}

// Forces is what the solver leaves in a manifold.
type Forces struct {
	// Those of the last substep, from which the next step starts. Unlike impulses they stay
	// right if dt changes while the bodies sleep.
	Normal         [4]float32
	SlideT, SlideB float32
	Twist          float32
	RollT, RollB   float32

	Approach float32 // the highest closing speed, before the step, of a point that pushed
	Impulse  float32 // along the normal, over the whole step
	_        float32
}

// tangents completes the unit vector n to a right-handed frame (n, t, b).
func tangents(n geom.Vec3) (t, b geom.Vec3) {
	t = geom.Vec3{Y: n.Z, Z: -n.Y}
	if n.X*n.X > 0.5 {
		t = geom.Vec3{X: n.Y, Y: -n.X}
	}
	t = t.Scale(1 / t.Len())
	return t, n.Cross(t)
}

// Set takes the geometry from found, which has A's centre as its origin, and the forces
// from old, which may be nil and must not be m.
func (m *Manifold) Set(found *collide.Manifold, pair *Pair, old *Manifold) {
	points, n := found.Points[:found.Count], found.Normal
	t, b := tangents(n)
	m.Normal, m.Count, m.Triangle, m.AtEdge = n, found.Count, found.Triangle, found.AtEdge
	m.AnchorA, m.Lever = points[0].Pos, 0
	m.ArmT, m.ArmB, m.Sep = [4]float32{}, [4]float32{}, [4]float32{points[0].Sep, unused, unused, unused}
	if len(points) > 1 {
		m.spread(points, t, b, int(body.Scramble(pair.BodyA, pair.BodyB)>>1)%len(points))
	}
	m.AnchorB = m.AnchorA.Sub(pair.Offset)
	m.Forces = Forces{}
	if old != nil {
		m.inherit(old, pair, t, b)
	}
}

// spread places the centre, where friction acts, among the points that bear the load:
// one that is a contact margin farther away than the nearest has almost no say. The first point
// goes to the given slot, and the others follow it round.
func (m *Manifold) spread(points []collide.Point, t, b geom.Vec3, slot int) {
	nearest := points[0].Sep
	for _, p := range points[1:] {
		nearest = lanes.Min(p.Sep, nearest)
	}
	var weights [4]float32
	var center geom.Vec3
	var sum float32
	for k, p := range points {
		weights[k] = lanes.Max(1-float32((p.Sep-nearest)*(1/tolerance.ContactMargin)), 1e-3)
		center, sum = center.AddScaled(p.Pos, weights[k]), sum+weights[k]
	}
	m.AnchorA = center.Scale(1 / sum)
	for k, p := range points {
		d := p.Pos.Sub(m.AnchorA)
		x, y := d.Dot(b), -d.Dot(t)
		m.ArmT[slot], m.ArmB[slot], m.Sep[slot] = x, y, p.Sep
		if slot++; slot == len(points) {
			slot = 0
		}
		m.Lever += float32(weights[k] * geom.Sqrt(float32(x*x)+float32(y*y)))
	}
	m.Lever /= sum
}

// inherit gives each old point's force to the nearest new point, which keeps the total
// whatever became of the features, and turns the other forces into the new frame.
func (m *Manifold) inherit(old *Manifold, pair *Pair, t, b geom.Vec3) {
	oldT, oldB := tangents(old.Normal)
	was, now := &old.Forces, &m.Forces
	slide, roll := oldT.Scale(was.SlideT).AddScaled(oldB, was.SlideB), oldT.Scale(was.RollT).AddScaled(oldB, was.RollB)
	now.SlideT, now.SlideB, now.Twist, now.RollT, now.RollB = slide.Dot(t), slide.Dot(b), was.Twist, roll.Dot(t), roll.Dot(b)
	if m.Count == 1 {
		now.Normal[0] = was.Normal[0] + was.Normal[1] + was.Normal[2] + was.Normal[3]
		return
	}
	// Points travel with the smaller of the two parts.
	shift := old.AnchorB.Sub(m.AnchorB)
	if pair.ReachA < pair.ReachB {
		shift = old.AnchorA.Sub(m.AnchorA)
	}
	now.Twist += shift.Cross(slide).Dot(m.Normal) // friction keeps its moment as the centre moves
	for j := range old.Count {
		d := shift.Add(old.offset(j, oldT, oldB))
		x, y := d.Dot(b), -d.Dot(t)
		best, bestSq := int32(0), float32(0)
		for k := range m.Count {
			dx, dy := x-m.ArmT[k], y-m.ArmB[k]
			if sq := float32(dx*dx) + float32(dy*dy); k == 0 || sq < bestSq {
				best, bestSq = k, sq
			}
		}
		now.Normal[best] += was.Normal[j]
	}
}

// offset returns point k's offset from the centre.
func (m *Manifold) offset(k int32, t, b geom.Vec3) geom.Vec3 {
	return b.Scale(m.ArmT[k]).Sub(t.Scale(m.ArmB[k]))
}

// Center returns where the patch's centre now is.
func (m *Manifold) Center(pair *Pair, a, b *body.State) geom.Vec3 {
	if pair.ReachA < pair.ReachB {
		return a.Center.Add(m.AnchorA)
	}
	return b.Center.Add(m.AnchorB)
}

// Closing returns the highest speed at which a point closes that will touch within dt, and whether any will.
func (m *Manifold) Closing(pair *Pair, a, b *body.State, dt float32) (speed float32, touches bool) {
	n := m.Normal
	ofA, ofB := pair.Drift(a, b)
	moved, turned := relative(&ofA, &ofB, m.AnchorA, m.AnchorB)
	lin, ang := relative(&a.Vel, &b.Vel, m.AnchorA, m.AnchorB)
	drift, rate := geom.Vec3{X: moved.Dot(n)}, geom.Vec3{X: lin.Dot(n)}
	if m.Count > 1 {
		t, bi := tangents(n)
		drift.Y, drift.Z, rate.Y, rate.Z = turned.Dot(t), turned.Dot(bi), ang.Dot(t), ang.Dot(bi)
	}
	for k := range m.Count {
		arm := geom.Vec3{X: 1, Y: m.ArmT[k], Z: m.ArmB[k]}
		if closing := -rate.Dot(arm); m.Sep[k]+drift.Dot(arm)-float32(closing*dt) < tolerance.MaxSag {
			speed, touches = lanes.Max(closing, speed), true
		}
	}
	return speed, touches
}

// Point returns where point k now is, and its separation.
func (m *Manifold) Point(k int32, pair *Pair, a, b *body.State) (pos geom.Vec3, sep float32) {
	t, bi := tangents(m.Normal)
	ofA, ofB := pair.Drift(a, b)
	lin, ang := relative(&ofA, &ofB, m.AnchorA, m.AnchorB)
	d := m.offset(k, t, bi)
	return m.Center(pair, a, b).Add(d), m.Sep[k] + lin.Add(ang.Cross(d)).Dot(m.Normal)
}
