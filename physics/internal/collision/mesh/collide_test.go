package mesh

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
	"github.com/slate/slate/physics/internal/tolerance"
)

const margin = 0.02

var kindNames = [...]string{"sphere", "capsule", "box", "hull"}

// contacts collides with the mesh and the shape both carried by frame, and returns
// the manifolds in the mesh's coordinates.
func contacts(m *Mesh, c *shape.Convex, pose, frame geom.Transform) (found []collide.Manifold, deepest, gap float32) {
	return contactsWithin(0.1, m, c, pose, frame)
}

func contactsWithin(depth float32, m *Mesh, c *shape.Convex, pose, frame geom.Transform) (found []collide.Manifold, deepest, gap float32) {
	s := &Collider{Query: Query{Shape: c, MeshPose: frame, Pose: frame.Mul(pose), Reach: margin + 0.05, Horizon: 100, History: History{Sunk: depth}}}
	s.Collide(m)
	deepest = math.MaxFloat32
	for i := range s.Manifolds() {
		f := &s.Manifolds()[i]
		f.Normal = frame.Rot.Unrotate(f.Normal)
		for k := range f.Points[:f.Count] {
			f.Points[k].Pos, deepest = frame.Unapply(f.Points[k].Pos), min(deepest, f.Points[k].Sep)
		}
	}
	if deepest > margin {
		return nil, deepest, max(s.Gap-margin, 0)
	}
	return s.Manifolds(), deepest, 0
}

// Shapes are cast at a mesh, then set a little short of it or a little into it.
func TestDepthsAgainstBruteForce(t *testing.T) {
	for name, m := range map[string]*Mesh{
		"coarse": must(terrain(12, 3, 5)), "fine": must(terrain(24, 0.4, 0.3)),
		"torus": torus(), "cube": slab(geom.Vec3{X: 1, Y: 1, Z: 1}), "plate": slab(geom.Vec3{X: 2, Y: 0.05, Z: 2}),
	} {
		src, tried := shapetest.New(6), 0
		for i := range shapetest.Rounds(2000) {
			c, pose := src.Shape(shape.Kind(i%4)), src.Pose(2)
			move := src.Direction().Scale(-12)
			if m.Bounds.Max.X > 4.5 {
				move = geom.Vec3{Y: -12}
			}
			pose.Pos = pose.Pos.Sub(move)
			move = move.Scale(2)
			hit, ok := m.Cast(c, &pose, move, 1)
			if !ok {
				continue
			}
			tried++
			further := src.Between(-0.06, 0.03)
			pose.Pos = pose.Pos.AddScaled(move, hit.T).AddScaled(move.Normalize(), further)
			want, _ := distance(m, c, pose)
			found, deepest, gap := contacts(m, c, pose, src.Pose(3))
			got := float64(deepest)
			// A polytope's nearest corner is not found exactly while it is clear of a peak.
			exact := c.Kind <= shape.Capsule || want < 0
			var fault string
			switch {
			case len(found) == 0 && float64(gap) > max(want-margin, 0)+1e-3 && want < 0.1:
				fault = "the gap is too wide"
			case len(found) == 0 && exact && want < margin-1e-4:
				fault = "no contact"
			case len(found) > 0 && got < min(want, 2*want-tolerance.Shallow, -1.5*float64(further))-1e-3 || len(found) > 0 && want > 0 && got < want-1e-3:
				fault = "too deep"
			case len(found) > 0 && exact && got > max(want, want/2)+1e-3:
				fault = "too shallow"
			}
			for _, f := range found {
				for _, p := range f.Points[:f.Count] {
					onMesh := geom.Transform{Pos: p.Pos.AddScaled(f.Normal, -Lift(f.Nearest())), Rot: unmoved.Rot}
					if d, _ := distance(m, shape.NewSphere(1e-9), onMesh); d > tolerance.Valley+0.01+float64(0.07*c.Radius) {
						fault = "a point is off the mesh"
					}
				}
			}
			if fault != "" {
				t.Errorf("%s, round %d, %s: %s: separation %.4g, gap %.4g, want %.4g", name, i, kindNames[c.Kind], fault, got, gap, want)
			}
		}
		if tried < shapetest.Rounds(2000)/4 {
			t.Errorf("%s: only %d casts met it", name, tried)
		}
	}
}

func TestFlatMeshHasOneNormal(t *testing.T) {
	src := shapetest.New(7)
	vertices, triangles := terrain(40, 0.25, 0)
	// Turned vertices are rounded off the plane, which makes faint convex edges.
	for _, turn := range []geom.Quat{geom.Identity(), geom.AxisAngle(geom.Vec3{X: 0.6, Z: 0.8}, 0.7)} {
		far := geom.Transform{Pos: turn.Rotate(geom.Vec3{X: 300}), Rot: turn}
		var turned []geom.Vec3
		for _, v := range vertices {
			turned = append(turned, far.Apply(v))
		}
		m, up := must(turned, triangles), turn.Rotate(geom.Vec3{Y: 1})
		for i := range shapetest.Rounds(6000) {
			c := []*shape.Convex{
				shape.NewSphere(0.5), shape.NewCapsule(geom.Vec3{X: -1}, geom.Vec3{X: 1}, 0.5), shape.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}),
			}[i%3]
			sep := src.Between(-0.1, 0.015)
			pose := geom.Transform{Pos: src.InCube(3), Rot: geom.AxisAngle(geom.Vec3{Y: 1}, src.Between(0, 7))}
			if i%2 == 0 {
				pose = geom.Transform{Pos: geom.Vec3{X: float32(src.IntN(9)) / 8, Z: float32(src.IntN(9)) / 8}, Rot: unmoved.Rot}
			}
			pose.Pos.Y = 0.5 + sep
			found, deepest, _ := contacts(m, c, far.Mul(pose), unmoved)
			if len(found) != 1 || found[0].Normal.Sub(up).Len() > 2e-3 || found[0].Count < 1<<(i%3) || math.Abs(float64(deepest-sep)) > 5e-4 {
				t.Fatalf("round %d, %s at %v: %+v", i, kindNames[c.Kind], pose, found)
			}
		}
	}
}

func TestRestingShapesAreHeldAtTheirEnds(t *testing.T) {
	roof := must(sheet(8, func(i, k int) geom.Vec3 {
		return geom.Vec3{X: float32(i-4) / 2, Y: -float32(math.Abs(float64(i-4))) / 4, Z: float32(k-4) / 2}
	}))
	box, rod := shape.NewBox(geom.Vec3{X: 0.7, Y: 0.5, Z: 0.7}), shape.NewCapsule(geom.Vec3{Z: -0.7}, geom.Vec3{Z: 0.7}, 0.5)
	for name, c := range map[string]struct {
		m     *Mesh
		shape *shape.Convex
		top   float32
		want  geom.Vec3 // half the extent of the points
	}{
		"box on a roof":         {roof, box, 0, geom.Vec3{Z: 0.7}},
		"capsule along a roof":  {roof, rod, 0, geom.Vec3{Z: 0.7}},
		"box on a post":         {slab(geom.Vec3{X: 0.2, Y: 1, Z: 0.3}), box, 1, geom.Vec3{X: 0.2, Z: 0.3}},
		"box on its own size":   {slab(geom.Vec3{X: 0.7, Y: 1, Z: 0.7}), box, 1, geom.Vec3{X: 0.7, Z: 0.7}},
		"box across a beam":     {slab(geom.Vec3{X: 3, Y: 1, Z: 0.3}), box, 1, geom.Vec3{X: 0.7, Z: 0.3}},
		"capsule across a beam": {slab(geom.Vec3{X: 3, Y: 1, Z: 0.3}), rod, 1, geom.Vec3{Z: 0.3}},
	} {
		src := shapetest.New(8)
		for range shapetest.Rounds(400) {
			tilt := geom.AxisAngle(src.Direction(), src.Between(0, 0.001))
			pose := geom.Transform{Pos: geom.Vec3{Y: c.top + 0.5 + src.Between(-0.01, 0.01)}, Rot: tilt}
			found, _, _ := contacts(c.m, c.shape, pose, src.Pose(1))
			var span geom.Bounds
			for _, f := range found {
				for _, p := range f.Points[:f.Count] {
					if p.Pos.Y = 0; f.Normal.Y > 0.999 {
						span = span.Union(geom.Bounds{Min: p.Pos, Max: p.Pos})
					} else if p.Sep < 0 {
						t.Fatalf("%s: pushed along %v", name, f.Normal)
					}
				}
			}
			if span.Max.Sub(c.want).Len() > 0.005 || span.Min.Add(c.want).Len() > 0.005 {
				t.Fatalf("%s: held over %v, want ±%v: %+v", name, span, c.want, found)
			}
		}
	}
}

func TestReachingUnderAPlateIsNoContact(t *testing.T) {
	m := slab(geom.Vec3{X: 2, Y: 0.01, Z: 2})
	pose := geom.Transform{Pos: geom.Vec3{X: 2.5, Y: 0.1}, Rot: geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/4)}
	for _, c := range []*shape.Convex{shape.NewBox(geom.Vec3{X: 2, Y: 0.1, Z: 0.1}), shape.NewCapsule(geom.Vec3{X: -2}, geom.Vec3{X: 2}, 0.1)} {
		if found, _, _ := contacts(m, c, pose, unmoved); len(found) > 0 {
			t.Errorf("%s: %+v", kindNames[c.Kind], found)
		}
	}
}

func TestSmallShapesPassANarrowValley(t *testing.T) {
	const width = 0.002
	m := must([]geom.Vec3{{Z: -1}, {Z: 1}, {X: width, Y: width / 10}, {X: -width, Y: width / 10}}, [][3]uint32{{0, 1, 2}, {1, 0, 3}})
	for _, c := range []*shape.Convex{shape.NewSphere(0.008), shape.NewBox(geom.Vec3{X: 0.004, Y: 0.004, Z: 0.004})} {
		for _, x := range []float32{-0.018, -0.012, 0.012, 0.018} {
			if _, deepest, _ := contacts(m, c, geom.Transform{Pos: geom.Vec3{X: x, Y: 0.002}, Rot: unmoved.Rot}, unmoved); deepest < 0 {
				t.Errorf("a %s that is clear of it, at x = %v, is %v m deep", kindNames[c.Kind], x, -deepest)
			}
		}
	}
}

func TestDeepShapesArePushedOut(t *testing.T) {
	m, src := must(terrain(40, 0.25, 0.02)), shapetest.New(9)
	for i := range shapetest.Rounds(2000) {
		c, pose := src.Shape(shape.Kind(i%4)), src.Pose(2)
		pose.Pos.Y += 0.06 - pose.Apply(c.Centroid).Y
		want := c.BoundsAt(&pose).Min.Y
		found, deepest, _ := contactsWithin(far, m, c, pose, unmoved)
		if want < -0.05 && (deepest > 0.8*want+0.03 || deepest < 1.2*want-0.05 || found[0].Normal.Y < 0.98) {
			t.Errorf("round %d, %s: separation %v, want %v", i, kindNames[c.Kind], deepest, want)
		}
	}
}

func TestGapGrowsWithHeight(t *testing.T) {
	m, src := must(terrain(20, 3, 5)), shapetest.New(10)
	for i := range 40 {
		pose := src.Pose(20)
		pose.Pos.Y = 20
		if found, _, gap := contacts(m, src.Shape(shape.Kind(i%4)), pose, unmoved); len(found) > 0 || gap < 10 {
			t.Errorf("15 m over the hills, the gap is %v", gap)
		}
	}
}

func TestCallsAllocateNothing(t *testing.T) {
	m, src := torus(), shapetest.New(11)
	for kind := range shape.Hull + 1 {
		c, pose := src.Shape(kind), geom.Transform{Pos: geom.Vec3{X: 3, Z: 1.1}, Rot: src.Rotation()}
		if n := testing.AllocsPerRun(5, func() {
			s := Collider{Query: Query{Shape: c, MeshPose: unmoved, Pose: pose, Reach: margin, Horizon: 1}}
			s.Collide(m)
			m.Overlap(c, &pose)
			m.Cast(c, &pose, geom.Vec3{Z: -1}, 1)
			m.Ray(pose.Pos, geom.Vec3{Z: -1}, 1)
			m.Visit(m.Bounds, func(int32, [3]geom.Vec3) bool { return true })
		}); n != 0 {
			t.Errorf("%s: %v allocations", kindNames[kind], n)
		}
	}
}

// Each shape lies where it lands on hills of 3 m cells.
func BenchmarkCollide(b *testing.B) {
	m, src := must(terrain(100, 3, 5)), shapetest.New(12)
	for _, c := range []*shape.Convex{
		shape.NewSphere(0.5), shape.NewCapsule(geom.Vec3{Y: -0.75}, geom.Vec3{Y: 0.75}, 0.5), shape.NewBox(geom.Vec3{X: 0.5, Y: 0.75, Z: 1}),
		shapetest.MustHull([]geom.Vec3{{Y: 1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}}),
	} {
		var poses [2048]geom.Transform
		for i := range poses {
			poses[i] = src.Pose(75)
			poses[i].Pos.Y = 10
			hit, _ := m.Cast(c, &poses[i], geom.Vec3{Y: -20}, 1)
			poses[i].Pos.Y -= 20*hit.T + 0.002
			if found, _, _ := contacts(m, c, poses[i], unmoved); len(found) == 0 {
				b.Fatalf("no contact at %v, after %+v", poses[i], hit)
			}
		}
		b.Run(kindNames[c.Kind], func(b *testing.B) {
			s := Collider{Query: Query{Shape: c, MeshPose: unmoved, Reach: margin, Horizon: margin}}
			for i := 0; b.Loop(); i++ {
				s.Pose = poses[i%len(poses)]
				s.Collide(m)
			}
		})
	}
}

func BenchmarkNewMillionTriangles(b *testing.B) {
	vertices, triangles := terrain(707, 1, 1)
	b.ReportAllocs()
	for b.Loop() {
		must(vertices, triangles)
	}
}

// A ball that has sunk in beside a ridge belongs to a face or to the edge, and never to neither.
func TestATaperedCapsuleIsAsDeepAsItsBall(t *testing.T) {
	ridge := must([]geom.Vec3{{Z: -2}, {Z: 2}, {X: 2, Y: -2}, {X: -2, Y: -2}}, [][3]uint32{{0, 1, 2}, {1, 0, 3}})
	src, frame := shapetest.New(2), geom.Transform{Rot: geom.Identity()}
	ball, capsule := shape.NewSphere(0.15), shape.NewTaperedCapsule(0.25, 0.15, 0.05)
	for range 500 {
		at := geom.AxisAngle(geom.Vec3{Z: 1}, src.Between(-1.4, 1.4)).Rotate(geom.Vec3{Y: src.Between(0.08, 0.15)})
		_, want, _ := contacts(ridge, ball, geom.Transform{Pos: at, Rot: geom.Identity()}, frame)
		_, got, _ := contacts(ridge, capsule, geom.Transform{Pos: at.Sub(capsule.Profile.Ends[0]), Rot: geom.Identity()}, frame)
		if want > 0 || math.Abs(float64(got-want)) > 1e-4 {
			t.Fatalf("with its ball at %v it is %v deep, and the ball %v", at, -got, -want)
		}
	}
}

func TestACentroidFromTheFrontIsHeldWhileFacesArePassed(t *testing.T) {
	for _, c := range []*shape.Convex{shape.NewSphere(0.3), shape.NewFrustum(0.2, 0.3, 0.3)} {
		s := &Collider{Query: Query{
			Shape: c, MeshPose: unmoved, Pose: geom.Transform{Pos: geom.Vec3{Y: 0.99}, Rot: geom.Identity()}, Reach: margin, Horizon: margin,
			History: History{Sides: Sides{Passing: [2]geom.Vec3{{Y: 1}}}, Retreat: geom.Vec3{Y: 0.02}, Back: Twist{Move: geom.Vec3{Y: 0.02}}},
		}}
		s.Collide(slab(geom.Vec3{X: 1, Y: 1, Z: 1}))
		if found := s.Manifolds(); len(found) != 1 || found[0].Normal.Y < 0.99 || found[0].Nearest() > -0.2 {
			t.Errorf("a shape of kind %d has %+v", c.Kind, found)
		}
	}
}
