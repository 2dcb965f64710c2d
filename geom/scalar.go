package geom

import "math"

// minLenSq is the squared length at or under which a vector has no usable direction.
const minLenSq = 1e-30

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Sqrt returns the correctly rounded square root of x.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// series evaluates a polynomial in x by Horner's rule, highest coefficient first.
func series(x float64, coefficients []float64) float64 {
	var sum float64
	for _, c := range coefficients {
		sum = float64(sum*x) + c
	}
	return sum
}

// Taylor coefficients, with enough terms for 32-bit results on the reduced ranges.
var (
	sinTerms  = [...]float64{1. / 362880, -1. / 5040, 1. / 120, -1. / 6, 1}
	cosTerms  = [...]float64{-1. / 3628800, 1. / 40320, -1. / 720, 1. / 24, -1. / 2, 1}
	atanTerms = [...]float64{1. / 17, -1. / 15, 1. / 13, -1. / 11, 1. / 9, -1. / 7, 1. / 5, -1. / 3, 1}
	expTerms  = [...]float64{1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1}
)

// SinCos returns the sine and cosine of an angle in radians, within 1e-7 for angles
// up to 1e8. Beyond 1e15, and for a NaN, both are NaN.
func SinCos(angle float32) (sin, cos float32) {
	if !(abs(angle) <= 1e15) {
		nan := float32(math.NaN())
		return nan, nan
	}
	quarters := math.Floor(float64(float64(angle)*(2/math.Pi)) + 0.5)
	x := float64(angle) - float64(quarters*(math.Pi/2))
	sin, cos = float32(x*series(x*x, sinTerms[:])), float32(series(x*x, cosTerms[:]))
	switch int64(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 returns the angle of the finite point (x, y), from −π to π. That of the origin is 0.
func Atan2(y, x float32) float32 {
	small, large := float64(abs(y)), float64(abs(x))
	steep := small > large
	if steep {
		small, large = large, small
	}
	if large == 0 && small == 0 {
		return 0
	}
	t, angle := small/large, 0.0
	if t > math.Sqrt2-1 {
		t, angle = (t-1)/(t+1), math.Pi/4
	}
	angle += float64(t * series(t*t, atanTerms[:]))
	if steep {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	if y < 0 {
		angle = -angle
	}
	return float32(angle)
}

// Exp returns e to the power x. Results too small for a normal float are 0.
func Exp(x float32) float32 {
	switch {
	case x != x:
		return x
	case x < -87.3:
		return 0
	case x > 88.72283:
		return float32(math.Inf(1))
	}
	twos := math.Floor(float64(float64(x)*math.Log2E) + 0.5)
	rest := float64(x) - float64(twos*math.Ln2)
	return float32(series(rest, expTerms[:]) * math.Float64frombits(uint64(int64(twos)+1023)<<52))
}
