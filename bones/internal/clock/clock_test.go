package clock

import (
	"slices"
	"testing"
)

func TestFramesBecomeTicksAndATrialStep(t *testing.T) {
	var c Clock
	var s Schedule
	for _, frame := range []struct {
		dt      float32
		want    []Pass
		skipped bool
	}{
		{0.25, []Pass{{1, 1, 1}}, false},
		{0, nil, false},
		{1, []Pass{{0.75, 1, 2}, {1, 1, 3}}, true},
		{0.125, []Pass{{1, 0.5, 0}}, false},
		{0.125, []Pass{{1, 1, 4}}, false},
	} {
		if c.Advance(frame.dt, 4, 2, &s); !slices.Equal(s.Passes, frame.want) || s.Skipped != frame.skipped {
			t.Errorf("%v s gives %+v, want %+v", frame.dt, s, frame)
		}
	}
}
