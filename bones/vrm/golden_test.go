package vrm_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
)

// publicModels holds avatars that may not be redistributed with this module.
const publicModels = "../../../shared/bones/models"

// A golden holds poses from @pixiv/three-vrm-springbone; testdata/README.md says how they were made.
type golden struct {
	Model     string
	Tolerance float64
	Frames    map[int]struct {
		Positions map[int][3]float64
		Rotations map[int][4]float64
	}
}

// rotationTolerance is per component: the position tolerance over the shortest bone, 5 cm.
const rotationTolerance = 2e-4

// swaying is the state of a character after a step.
type swaying struct {
	world []geom.Transform
	local []geom.Quat
}

func placement(frame int) geom.Transform {
	w := float64(frame) * (2 * math.Pi / 60)
	return geom.Transform{
		Pos: geom.Vec3{X: float32(0.3 * math.Sin(0.7*w)), Y: float32(0.04 * (1 - math.Cos(1.3*w))), Z: float32(0.25 * (1 - math.Cos(0.45*w)))},
		Rot: geom.Quat{Y: float32(math.Sin(0.45 * math.Sin(0.4*w))), W: float32(math.Cos(0.45 * math.Sin(0.4*w)))},
	}
}

// sway drives a character of the rig through the motion of the goldens.
func sway(t *testing.T, rig *bones.Rig, frames int, visit func(frame int, s *swaying)) {
	t.Helper()
	rt, err := slate.New(slate.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	system, err := bones.NewSystem(rt, bones.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer system.Close()
	c, err := system.Add(rig, placement(0))
	if err != nil {
		t.Fatal(err)
	}
	s := &swaying{world: make([]geom.Transform, rig.NumNodes()), local: make([]geom.Quat, rig.NumNodes())}
	for frame := 1; frame <= frames; frame++ {
		err := errors.Join(system.Place(c, placement(frame)), system.Step(1.0/60),
			system.WorldTransforms(c, s.world), system.LocalRotations(c, s.local))
		if err != nil {
			t.Fatal(err)
		}
		visit(frame, s)
	}
}

// compare checks one frame, and returns the largest distance from the golden.
func (g *golden) compare(t *testing.T, frame int, s *swaying) (worst float64) {
	for node, want := range g.Frames[frame].Positions {
		p := s.world[node].Pos
		off := math.Hypot(math.Hypot(float64(p.X)-want[0], float64(p.Y)-want[1]), float64(p.Z)-want[2])
		if worst = max(worst, off); !(off <= g.Tolerance) {
			t.Errorf("frame %d: node %d is at %v, %.2g from %v", frame, node, p, off, want)
		}
	}
	for node, want := range g.Frames[frame].Rotations {
		q := s.local[node]
		var same, opposite float64
		for i, x := range []float32{q.X, q.Y, q.Z, q.W} {
			same, opposite = max(same, math.Abs(float64(x)-want[i])), max(opposite, math.Abs(float64(x)+want[i]))
		}
		if !(min(same, opposite) <= rotationTolerance) {
			t.Errorf("frame %d: node %d has rotation %v, want %v", frame, node, q, want)
		}
	}
	return worst
}

func testGolden(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var g golden
	if err := json.Unmarshal(data, &g); err != nil {
		t.Fatal(err)
	}
	m, err := vrm.Open(filepath.Join(filepath.Dir(path), g.Model))
	if err != nil {
		t.Fatal(err)
	}
	var runs [][]geom.Transform
	lanestest.EachPath(t, func(t *testing.T) {
		var run []geom.Transform
		compared, worst := 0, 0.0
		sway(t, m.Rig, 240, func(frame int, s *swaying) {
			if len(g.Frames[frame].Positions) > 0 {
				compared, worst = compared+1, max(worst, g.compare(t, frame, s))
				run = append(run, s.world...)
			}
		})
		if compared == 0 || compared != len(g.Frames) {
			t.Errorf("compared %d of %d frames", compared, len(g.Frames))
		}
		t.Logf("within %.2g m", worst)
		runs = append(runs, run)
	})
	if !slices.Equal(runs[0], runs[len(runs)-1]) {
		t.Error("the portable and assembly kernels disagree")
	}
}

func testGoldens(t *testing.T, dir string, want int) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.golden.json"))
	if len(paths) < want {
		t.Fatalf("%s has %d goldens, want %d", dir, len(paths), want)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".golden.json"), func(t *testing.T) { testGolden(t, path) })
	}
}

func TestGoldens(t *testing.T) { testGoldens(t, "testdata", 9) }

func TestGoldensOfPublicModels(t *testing.T) {
	if _, err := os.Stat(publicModels); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("no public models in %s", publicModels)
	}
	testGoldens(t, publicModels, 3)
}
