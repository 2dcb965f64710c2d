package shape_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// checkHull checks that the hull of points is closed, convex, holds them and rebuilds.
func checkHull(t *testing.T, points []geom.Vec3) *shape.Convex {
	t.Helper()
	c, err := shape.NewHull(points)
	if err != nil {
		t.Fatal(err)
	}
	tolerance := 1e-4*c.Bounds.Max.Sub(c.Bounds.Min).Len() + 1e-6*c.Center.Len()
	if len(c.Points) > shape.MaxVertices || len(c.Points)-len(c.Edges)+len(c.Faces) != 2 {
		t.Fatalf("%d vertices, %d edges, %d faces", len(c.Points), len(c.Edges), len(c.Faces))
	}
	sides := 0
	for i, f := range c.Faces {
		sides += len(c.Loop(i))
		for _, v := range c.Loop(i) {
			if d := f.Normal.Dot(c.Points[v]) - f.Offset; d > 0 || d < -tolerance {
				t.Fatalf("a corner is %g off its face", d)
			}
		}
		for _, p := range points {
			if d := f.Normal.Dot(p) - f.Offset; d > tolerance {
				t.Fatalf("point %v is %g outside", p, d)
			}
		}
	}
	if sides != 2*len(c.Edges) || !(c.Volume > 0 && c.Inner > 0) {
		t.Fatalf("%d sides for %d edges, volume %g, inner radius %g", sides, len(c.Edges), c.Volume, c.Inner)
	}
	if again, err := shape.NewHull(c.Points); err != nil || !reflect.DeepEqual(c, again) {
		t.Fatalf("the hull of its own points differs: %v", err)
	}
	return c
}

func TestHullRefusesFlatPoints(t *testing.T) {
	r := shapetest.New(1)
	tilt := r.Rotation()
	for _, c := range []struct {
		size geom.Vec3
		n    int
		want error
	}{
		{geom.Vec3{X: 1, Y: 1, Z: 1}, 3, shape.ErrTooFew},
		{geom.Vec3{}, 50, shape.ErrCoincident},
		{geom.Vec3{X: 1}, 50, shape.ErrCollinear},
		{geom.Vec3{X: 1, Y: 1}, 50, shape.ErrCoplanar},
		{geom.Vec3{X: 1, Y: 1, Z: 1e-6}, 50, shape.ErrCoplanar},
	} {
		points := make([]geom.Vec3, c.n)
		for i := range points {
			points[i] = tilt.Rotate(r.InCube(1).Mul(c.size)).Add(geom.Vec3{X: 3})
		}
		if _, err := shape.NewHull(points); !errors.Is(err, c.want) {
			t.Errorf("size %v: got %v, want %v", c.size, err, c.want)
		}
	}
}

func TestHullOfNoisyLattice(t *testing.T) {
	r := shapetest.New(2)
	for range shapetest.Rounds(20) {
		for _, noise := range []float32{0, 1e-6, 1e-5, 3e-5, 1e-4, 1e-3} {
			pose := r.Pose(2)
			var points []geom.Vec3
			for i := range 250 {
				p := geom.Vec3{X: float32(i % 5), Y: float32(i / 5 % 5), Z: float32(i / 25 % 5)}
				points = append(points, pose.Apply(p.Scale(0.25).Add(r.InCube(noise))))
			}
			r.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
			c := checkHull(t, points)
			if noise <= 1e-6 && (len(c.Points) != 8 || len(c.Faces) != 6) {
				t.Fatalf("noise %g: a cube of %d vertices and %d faces", noise, len(c.Points), len(c.Faces))
			}
			if math.Abs(float64(c.Volume-1)) > 1e-4+20*float64(noise) {
				t.Fatalf("noise %g: volume %g", noise, c.Volume)
			}
		}
	}
}

func TestHullOfClouds(t *testing.T) {
	r := shapetest.New(3)
	for range shapetest.Rounds(60) {
		size := geom.Vec3{X: 1, Y: 1, Z: 1}
		for range r.IntN(4) {
			size.Y *= 0.1
			size.Z *= r.Between(0.1, 1)
		}
		pose, scale := r.Pose(10), []float32{0.1, 1, 1000}[r.IntN(3)]
		points := make([]geom.Vec3, 8+r.IntN(200))
		for i := range points {
			points[i] = pose.Apply(r.Direction().Mul(size)).Scale(scale)
		}
		checkHull(t, points)
	}
}

func TestHullSimplifies(t *testing.T) {
	r := shapetest.New(4)
	ball := make([]geom.Vec3, 300+shapetest.Rounds(10000))
	for i := range ball {
		ball[i] = r.Direction()
	}
	if c := checkHull(t, ball); c.Volume > 1.15*4/3*math.Pi {
		t.Errorf("a ball grew to a volume of %g", c.Volume)
	}
	if c := checkHull(t, shapetest.Prism(300, geom.Vec3{X: 1, Y: 0.005, Z: 1})); c.Volume > 1.02*0.01*math.Pi {
		t.Errorf("a coin grew to a volume of %g", c.Volume)
	}
	if c := checkHull(t, shapetest.Prism(64, geom.Vec3{X: 1, Y: 1, Z: 1})); len(c.Faces) != 66 {
		t.Errorf("a prism of 64 sides has %d faces", len(c.Faces))
	}
}

// TestMassProperties sums a fine grid of cells inside each kind of shape.
func TestMassProperties(t *testing.T) {
	r := shapetest.New(5)
	for i := range 4 + shapetest.Rounds(12) {
		c := r.Shape(shape.Kind(i % 4))
		n := 40 + shapetest.Rounds(40)
		cell := c.Bounds.Max.Sub(c.Bounds.Min).Scale(1 / float32(n))
		var sums [10]float64
		for k := range n * n * n {
			at := geom.Vec3{X: float32(k%n) + 0.5, Y: float32(k/n%n) + 0.5, Z: float32(k/n/n) + 0.5}
			if p := at.Mul(cell).Add(c.Bounds.Min); holds(c, p) {
				d := p.Sub(c.Centroid)
				x, y, z := float64(d.X), float64(d.Y), float64(d.Z)
				for j, v := range [10]float64{y*y + z*z, x*x + z*z, x*x + y*y, -x * y, -x * z, -y * z, x, y, z, 1} {
					sums[j] += v * float64(cell.X*cell.Y*cell.Z)
				}
			}
		}
		want := slices.Concat(c.Inertia[:], []float32{0, 0, 0, c.Volume})
		for j, sum := range sums {
			scale := c.Volume
			if j < 6 {
				scale = max(c.Inertia[0], c.Inertia[1], c.Inertia[2])
			}
			if math.Abs(sum-float64(want[j])) > 0.02*float64(scale) {
				t.Errorf("kind %d, moment %d: %g, but the cells sum to %g", c.Kind, j, want[j], sum)
			}
		}
	}
}

func holds(c *shape.Convex, p geom.Vec3) bool {
	if c.Kind > shape.Capsule {
		return !slices.ContainsFunc(c.Faces, func(f shape.Face) bool { return f.Normal.Dot(p) > f.Offset })
	}
	along := c.Points[len(c.Points)-1].Sub(c.Points[0])
	t := min(max(p.Sub(c.Points[0]).Dot(along)/(along.LenSq()+1e-20), 0), 1)
	return p.Sub(c.Points[0].AddScaled(along, t)).Len() <= c.Radius
}

func TestHullOfBoxHasItsMass(t *testing.T) {
	box := shape.NewBox(geom.Vec3{X: 0.5, Y: 2, Z: 1.25})
	hull := checkHull(t, box.Points)
	for i, want := range box.Inertia {
		if math.Abs(float64(hull.Inertia[i]-want)) > 1e-6 || hull.Volume != box.Volume || hull.Inner != box.Inner {
			t.Fatalf("inertia %v and volume %g, want %v and %g", hull.Inertia, hull.Volume, box.Inertia, box.Volume)
		}
	}
}

func TestBoundsAndSupport(t *testing.T) {
	r := shapetest.New(6)
	for i := range 4 + shapetest.Rounds(400) {
		c, pose, dir := r.Shape(shape.Kind(i%4)), r.Pose(3), r.Direction()
		pad := geom.Vec3{X: c.Radius, Y: c.Radius, Z: c.Radius}
		want := geom.Bounds{Min: pose.Apply(c.Points[0]), Max: pose.Apply(c.Points[0])}
		for _, p := range c.Points {
			want.Min, want.Max = want.Min.Min(pose.Apply(p).Sub(pad)), want.Max.Max(pose.Apply(p).Add(pad))
			if p.Dot(dir) > c.Points[c.Support(dir)].Dot(dir) {
				t.Fatalf("kind %d: %v is beyond the support", c.Kind, p)
			}
			if p.Sub(c.Center).Len()+c.Radius > c.Outer+1e-6 {
				t.Fatalf("kind %d: %v is outside the outer ball", c.Kind, p)
			}
		}
		if got := c.BoundsAt(&pose); got.Min.Sub(want.Min).Len()+got.Max.Sub(want.Max).Len() > 1e-5 {
			t.Fatalf("kind %d: bounds %v, want %v", c.Kind, got, want)
		}
	}
}
