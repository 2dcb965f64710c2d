package scenes

import (
	"errors"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
)

// Every head carries its character along, and every ponytail swings and stays out of the ground.
func TestDemoRagdollsDriveTheirPonytails(t *testing.T) {
	size, steps := Full, 540
	if testing.Short() {
		size, steps = Small, 60
	}
	rt, err := slate.New(slate.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	s, err := Open(Scene{Build: demo}, rt, size)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var heads []int
	for i, body := range s.Bodies {
		if len(body.Looks) > 1 && body.Looks[1].Kind == Sphere {
			heads = append(heads, i)
		}
	}
	if len(heads) == 0 || len(heads) != len(s.Characters) {
		t.Fatalf("%d heads for %d characters", len(heads), len(s.Characters))
	}

	world := make([]geom.Transform, s.Characters[0].Rig.NumNodes())
	firstTip, swing := make([]geom.Vec3, len(heads)), make([]float32, len(heads))
	var apart, sunk float32
	for step := range steps {
		err := s.Step()
		for n, c := range s.Characters {
			if err := errors.Join(err, s.Bones.WorldTransforms(c.Handle, world)); err != nil {
				t.Fatal(err)
			}
			head, _ := s.Pose(heads[n])
			apart = max(apart, head.Apply(s.Bodies[heads[n]].Parts[0].A).Sub(world[tumblerHead].Pos).Len())
			for _, node := range world[groundNode+1:] {
				sunk = max(sunk, s.Sunk(node.Pos))
			}
			tip := head.Unapply(world[len(world)-1].Pos)
			if step == 0 {
				firstTip[n] = tip
			}
			swing[n] = max(swing[n], tip.Sub(firstTip[n]).Len())
		}
	}
	t.Logf("heads within %v m, hair at most %v m deep", apart, sunk)
	if !(apart < 1e-4 && sunk < 0.25) {
		t.Errorf("a character is %v m from its head, and hair is %v m deep in the ground", apart, sunk)
	}
	for n, head := range heads {
		now, _ := s.Pose(head)
		if travel := now.Pos.Z - s.Bodies[head].start.Z; !(travel > 2 && swing[n] > 0.3) {
			t.Errorf("tumbler %d went %v m downhill, and its ponytail swung %v m", n, travel, swing[n])
		}
	}
	if q := s.quality(0); q.Fell > 0 {
		t.Errorf("%d bodies fell through", q.Fell)
	}
}
