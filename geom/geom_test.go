package geom_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/geom"
)

func ExampleTransform_Apply() {
	t := geom.Transform{Pos: geom.Vec3{X: 10}, Rot: geom.AxisAngle(geom.Vec3{Y: 1}, math.Pi/2)}
	p := t.Apply(geom.Vec3{X: 1, Y: 2})
	fmt.Printf("%.1f %.1f %.1f\n", p.X, p.Y, p.Z)
	// Output: 10.0 2.0 -1.0
}

func near(t *testing.T, what string, got, want geom.Vec3) {
	t.Helper()
	if !(got.Sub(want).Len() <= 2e-5*max(1, want.Len())) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestRotationsAndTransformsAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	vec := func() geom.Vec3 {
		return geom.Vec3{X: r.Float32() - 0.5, Y: r.Float32() - 0.5, Z: r.Float32() - 0.5}.Scale(4)
	}
	for range 2000 {
		axis, angle, v := vec().Normalize(), 7*r.Float32(), vec()
		p, q := geom.AxisAngle(axis, angle), geom.AxisAngle(vec(), 7*r.Float32())
		sin, cos := math.Sincos(float64(angle))
		rodrigues := v.Scale(float32(cos)).AddScaled(axis.Cross(v), float32(sin)).AddScaled(axis, axis.Dot(v)*float32(1-cos))
		near(t, "Rotate", p.Rotate(v), rodrigues)
		near(t, "Unrotate", p.Unrotate(rodrigues), v)
		near(t, "Mul", p.Mul(q).Rotate(v), p.Rotate(q.Rotate(v)))
		near(t, "Integrate", q.Integrate(axis, 0.01).Rotate(v), geom.AxisAngle(axis, 0.01).Rotate(q.Rotate(v)))
		near(t, "Nlerp", geom.Identity().Nlerp(geom.AxisAngle(axis, 2*math.Pi+1), 0.5).Rotate(v), geom.AxisAngle(axis, 0.5).Rotate(v))
		near(t, "Arc of opposites", geom.Arc(v, v.Neg()).Rotate(v), v.Neg())
		if to := v.Normalize(); to.Dot(axis) > -0.9 {
			near(t, "Arc", geom.Arc(axis.Scale(3), v).Rotate(axis), to)
		}
		near(t, "Perp", geom.Vec3{X: axis.Perp().Dot(axis), Y: axis.Perp().Len()}, geom.Vec3{Y: 1})

		a, b := geom.Transform{Pos: vec(), Rot: p}, geom.Transform{Pos: vec(), Rot: q}
		near(t, "Transform.Mul", a.Mul(b).Apply(v), a.Apply(b.Apply(v)))
		near(t, "Transform.Inverse", a.Inverse().Apply(v), a.Unapply(v))

		scale := vec().Abs().Add(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})
		scale.Y *= float32(1 - 2*r.IntN(2))
		m, n := geom.NewAffine(a.Pos, p, scale), geom.NewAffine(b.Pos, q, scale)
		near(t, "NewAffine", m.Apply(v), a.Apply(v.Mul(scale)))
		near(t, "Det", geom.Vec3{X: m.Det()}, geom.Vec3{X: scale.X * scale.Y * scale.Z})
		product, rebuilt := m.Mul(&n), geom.NewAffine(m.Decompose())
		near(t, "Affine.Mul", product.Apply(v), m.Apply(n.Apply(v)))
		near(t, "Decompose", rebuilt.Apply(v), m.Apply(v))
		inverse, _ := m.Inverse()
		near(t, "Affine.Inverse", inverse.Apply(m.Apply(v)), v)
	}
}

func TestDegenerateInput(t *testing.T) {
	v, nan := geom.Vec3{X: 1, Y: 2, Z: 3}, float32(math.NaN())
	flat := geom.NewAffine(v, geom.AxisAngle(v, 1), geom.Vec3{X: 1, Z: 2})
	_, inverted := flat.Inverse()
	rebuilt := geom.NewAffine(flat.Decompose())
	near(t, "a flat matrix, rebuilt", rebuilt.Apply(v), flat.Apply(v))
	unit, q := geom.Bounds{}.Expand(1), geom.AxisAngle(v, 1)
	for what, ok := range map[string]bool{
		"the zero Quat rotates nothing":       geom.Quat{}.Rotate(v) == v && geom.Quat{}.Normalize() == geom.Identity(),
		"the zero Quat is the identity":       geom.Quat{}.Mul(q) == q && q.Mul(geom.Quat{}) == q && geom.Transform{}.Mul(geom.Transform{Rot: q}).Rot == q,
		"it turns and blends as the identity": geom.Quat{}.Integrate(v, 0.1) == geom.Identity().Integrate(v, 0.1) && geom.Quat{}.Nlerp(q, 0.5) == geom.Identity().Nlerp(q, 0.5),
		"the zero vector has no direction":    geom.Vec3{}.Normalize() == geom.Vec3{} && geom.Arc(geom.Vec3{}, v) == geom.Identity(),
		"a flat matrix has no inverse":        !inverted,
		"NaN and infinity are not finite":     !geom.Vec3{Z: nan}.IsFinite() && !geom.Quat{W: float32(math.Inf(1))}.IsFinite(),
		"the largest float is finite":         geom.Vec3{X: math.MaxFloat32, Y: math.MaxFloat32}.IsFinite(),
		"bounds that share a face overlap":    unit.Overlaps(geom.Bounds{Min: geom.Vec3{X: 1}, Max: v}) && !unit.Overlaps(geom.Bounds{Min: v, Max: v}),
		"a union holds both, and no other":    unit.Union(geom.Bounds{Min: v, Max: v}) == geom.Bounds{Min: unit.Min, Max: v} && !unit.Contains(unit.Expand(0.1)),
	} {
		if !ok {
			t.Error("it is not so that", what)
		}
	}
}

func TestFunctionsMatchPackageMath(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for i := range 20000 {
		x, y := float32(r.NormFloat64())*[]float32{0.01, 1, 20, 2e7}[i%4], float32(r.NormFloat64())*float32(i%3)
		sin, cos := geom.SinCos(x)
		exp := math.Exp(float64(x))
		switch {
		case math.Abs(float64(sin)-math.Sin(float64(x))) > 1e-7 || math.Abs(float64(cos)-math.Cos(float64(x))) > 1e-7:
			t.Fatalf("SinCos(%v) is %v, %v", x, sin, cos)
		case math.Abs(float64(geom.Atan2(y, x))-math.Atan2(float64(y)+0, float64(x))) > 2e-7:
			t.Fatalf("Atan2(%v, %v) is %v", y, x, geom.Atan2(y, x))
		case x < 88 && math.Abs(float64(geom.Exp(x))-exp) > 1e-7*exp+2e-38, x > 89 && geom.Exp(x) <= math.MaxFloat32:
			t.Fatalf("Exp(%v) is %v", x, geom.Exp(x))
		}
	}
}
