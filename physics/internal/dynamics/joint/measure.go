package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// measureGo factors the base rows, and finds the axes, errors and limits of the free ones.
func (c *call) measureGo() {
	for k := range c.lanes {
		for i := range lanes.Width {
			switch {
			case c.rods != 0:
				c.rows[k].measureRod(i)
			case c.transmits != 0:
				c.frames(k, i)
			case c.axes != nil:
				c.frames(k, i)
				c.rows[k].measureTurn(i)
			case c.slides != 0:
				c.frames(k, i)
				c.rows[k].measureSlide(i)
			case c.turns != 0:
				c.frames(k, i)
				c.rows[k].measureTurn(i)
				c.rows[k].factorPoint(i)
			default:
				c.points[k].factorPoint(i)
			}
		}
	}
}

// mass returns the sum of the inverse masses.
func (p *pivots) mass(i int) geom.Vec3 {
	return p.a.mass.At(i).Scale(p.a.shares(i)).AddScaled(p.b.mass.At(i), p.b.shares(i))
}

// factorPoint factors the inverse mass that the pivots have against each other:
//
//	K = 1/mA + 1/mB − [rA]ₓ·IA⁻¹·[rA]ₓ − [rB]ₓ·IB⁻¹·[rB]ₓ = L·D·Lᵀ
func (p *pivots) factorPoint(i int) {
	mass := p.mass(i)
	d, o := mass, geom.Vec3{}
	for _, s := range [...]*side{&p.a, &p.b} {
		// Component j of nx is the spin about x that a unit impulse along j gives; and so on.
		m, r := &s.inertia, s.arm.At(i).Scale(s.split[i])
		nx := geom.Vec3{X: m.xx[i], Y: m.xy[i], Z: m.xz[i]}.Cross(r)
		ny := geom.Vec3{X: m.xy[i], Y: m.yy[i], Z: m.yz[i]}.Cross(r)
		nz := geom.Vec3{X: m.xz[i], Y: m.yz[i], Z: m.zz[i]}.Cross(r)
		d.X = d.X + float32(ny.X*r.Z) - float32(nz.X*r.Y)
		d.Y = d.Y - float32(nx.Y*r.Z) + float32(nz.Y*r.X)
		d.Z = d.Z + float32(nx.Z*r.Y) - float32(ny.Z*r.X)
		o.X = o.X - float32(nx.X*r.Z) + float32(nz.X*r.X)
		o.Y = o.Y + float32(nx.X*r.Y) - float32(ny.X*r.X)
		o.Z = o.Z + float32(nx.Y*r.Y) - float32(ny.Y*r.X)
	}
	// Where no axis is locked, no row can be empty, however small its pivot looks.
	floor := noise(d.X + d.Y + d.Z)
	least := lanes.Min(lanes.Min(mass.X, mass.Y), mass.Z)
	p.factor.set(i, d, o.X, o.Y, o.Z, floor, floor-float32(least*constants.linearWeight))
}

// frames finds the axes of frame A, and how frame B is turned within it.
func (c *call) frames(k, i int) {
	l, r := &c.lanes[k], &c.rows[k]
	a := turnBy(c.motions[l.RowA[i]].Delta.Ang).Mul(r.frameA.At(i))
	b := turnBy(c.motions[l.RowB[i]].Delta.Ang).Mul(r.frameB.At(i))
	x, y, z := a.Axes()
	r.row[0].axis.Set(i, x)
	r.row[1].axis.Set(i, y)
	r.row[2].axis.Set(i, z)
	a.W = -a.W
	r.turn.Set(i, shortWay(a.Mul(b)))
}

func (r *rows) measureTurn(i int) {
	q := r.turn.At(i)
	twist, x, y, w := swingTwist(q)
	twist = unwrap(twist, r.position[i], r.windowMin[i], r.windowMax[i])
	r.place(i, twist)

	// The twist turns about the bisector of the two z axes.
	cos := lanes.Max(w, constants.minCos)
	r.limit.dir.Set(i, geom.Vec3{X: y / cos, Y: -x / cos, Z: 1})

	sin := lanes.Max(geom.Sqrt(float32(x*x)+float32(y*y)), constants.small)
	r.cone.dir.Set(i, geom.Vec3{X: x / sin, Y: y / sin})
	r.cone.lower[i], r.cone.upper[i] = constants.lowest, r.maxSwing[i]-arc(sin/(w+1))

	hinge := geom.Vec3{X: x + x, Y: y + y, Z: twist - r.target[i]}
	r.err.Set(i, choose(r.ball[i], rotationVector(shortWay(q.Mul(r.invRest.At(i)))), hinge))
}

func (r *rows) measureSlide(i int) {
	gap, q := r.gap.At(i), r.turn.At(i)
	x, y, z := r.row[0].axis.At(i), r.row[1].axis.At(i), r.row[2].axis.At(i)
	r.placeLinear(i, geom.Vec3{X: gap.Dot(x), Y: gap.Dot(y), Z: gap.Dot(z)})
	half := x.Scale(q.X).AddScaled(y, q.Y).AddScaled(z, q.Z)
	r.gap.Set(i, half.Add(half))

	a, b := &r.a.inertia, &r.b.inertia
	sum := func(a, b *lanes.Float) float32 { return float32(a[i]*r.a.shares(i)) + float32(b[i]*r.b.shares(i)) }
	d := geom.Vec3{X: sum(&a.xx, &b.xx), Y: sum(&a.yy, &b.yy), Z: sum(&a.zz, &b.zz)}
	floor := noise(d.X + d.Y + d.Z)
	r.factor.set(i, d, sum(&a.xy, &b.xy), sum(&a.xz, &b.xz), sum(&a.yz, &b.yz), floor, floor)
}

func (r *rows) measureRod(i int) {
	// Pivots that coincide part along y.
	gap := r.gap.At(i)
	gap.Y += constants.small
	length := lanes.Max(gap.Len(), constants.small)
	r.row[0].axis.Set(i, geom.Vec3{})
	r.row[1].axis.Set(i, geom.Vec3{})
	r.row[2].axis.Set(i, gap.Scale(1/length))
	r.placeLinear(i, geom.Vec3{Z: length})
	f := &r.factor
	f.yx[i], f.zx[i], f.zy[i] = 0, 0, 0
	f.mass.Set(i, geom.Vec3{})
}

// place records the joint's coordinate.
func (r *rows) place(i int, position float32) {
	r.position[i] = position
	r.limit.lower[i], r.limit.upper[i] = r.min[i]-position, r.max[i]-position
}

// placeLinear records where B's pivot is along the free rows.
func (r *rows) placeLinear(i int, at geom.Vec3) {
	r.place(i, at.Z)
	at.Z -= r.target[i]
	r.err.Set(i, at)
	r.limit.dir.Set(i, geom.Vec3{Z: 1})
	r.cone.dir.Set(i, geom.Vec3{})
	r.cone.lower[i], r.cone.upper[i] = 0, 0
}
