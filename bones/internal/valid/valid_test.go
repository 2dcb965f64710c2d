package valid

import (
	"errors"
	"math"
	"testing"

	"github.com/slate/slate/geom"
)

func TestChecksTellTheInfiniteFromTheLarge(t *testing.T) {
	for v, want := range map[float32]error{0: nil, MaxMagnitude: nil, 2 * MaxMagnitude: ErrInvalid, float32(math.Inf(1)): ErrNotFinite, float32(math.NaN()): ErrNotFinite} {
		for _, err := range []error{Float("x", v), Size("x", v), Vec("x", geom.Vec3{Z: v}), Quat("x", geom.Quat{W: v})} {
			if !errors.Is(err, want) {
				t.Errorf("%v gives %v, want %v", v, err, want)
			}
		}
	}
}
