package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
)

func TestHairTrailsSettlesAndFollowsTheHead(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil {
		t.Fatal(err)
	}
	tip := map[float32]geom.Vec3{}
	for line := range strings.Lines(out.String()) {
		var seconds float32
		var p geom.Vec3
		if _, err := fmt.Sscanf(line, "%f s: the tip is at (%f, %f, %f)", &seconds, &p.X, &p.Y, &p.Z); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		tip[seconds] = p
	}
	if running := tip[1]; running.Z > -0.35 {
		t.Errorf("while running, the tip is at %v, not trailing", running)
	}
	for seconds, hanging := range map[float32]geom.Vec3{2: {Y: -0.35, Z: -0.14}, 4: {X: -0.14, Y: -0.35, Z: -0.01}} {
		if tip[seconds].Sub(hanging).Len() > 0.03 {
			t.Errorf("at %v s the tip is at %v, want it to hang at %v", seconds, tip[seconds], hanging)
		}
	}
}
