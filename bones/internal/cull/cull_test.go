package cull

import (
	"testing"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/state/statetest"
	"github.com/slate/slate/geom"
)

func TestIntervalFallsOnlyWellWithinTheDistance(t *testing.T) {
	view, interval := state.View{HalfRate: 10, Cutoff: 20}, uint8(1)
	for _, step := range [][2]float32{{9.9, 1}, {10.1, 2}, {9.9, 2}, {21, 0}, {19.5, 0}, {18, 2}, {9, 1}} {
		if interval = Interval(&view, geom.Vec3{X: step[0]}, interval); float32(interval) != step[1] {
			t.Errorf("at %v m the interval is %d, want %v", step[0], interval, step[1])
		}
	}
}

func TestFrustumKeepsWhatABoneCouldReach(t *testing.T) {
	s, _ := statetest.New(t, 3)
	scratch, err := arena.Open(arena.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer scratch.Close()
	SetView(s, &state.View{Frustum: [6]state.HalfSpace{{Normal: geom.Vec3{Z: -1}, Offset: 0.7}}})
	if Update(s, scratch); s.Characters[1].OutsideFrustum || !s.Characters[2].OutsideFrustum {
		t.Error("want the strand 0.3 m outside kept, and the one 1.3 m outside left out")
	}
}
