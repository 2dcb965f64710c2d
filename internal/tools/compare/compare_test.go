package compare

import (
	"encoding/xml"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate/internal/tools/scenes"
)

// fakeBox3D returns a peer that takes 12 ms a step on joint_grid, on any number of threads.
func fakeBox3D(t *testing.T) Peer {
	if runtime.GOOS == "windows" || runtime.GOOS == "js" {
		t.Skip("the stand-in for a peer is a shell script")
	}
	path := filepath.Join(t.TempDir(), "benchmark")
	script := "#!/bin/sh\nprintf 'benchmark: joint_grid, steps = 100\\nthread count: %s\\nrun 0 : 1188 (ms)\\n' ${2#-w=}\n"
	if err := os.WriteFile(path, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	peer, err := Box3D(path)
	if err != nil {
		t.Fatal(err)
	}
	return peer
}

func TestMeasureResumeAndChart(t *testing.T) {
	scene, err := scenes.Find("joint_grid")
	if err != nil {
		t.Fatal(err)
	}
	stop := errors.New("stop")
	path, report := filepath.Join(t.TempDir(), "report.json"), &Report{Machine: "R&D"}
	times := []float64{4, 2.5, 3, 2}
	plan := Plan{
		Scenes: []scenes.Scene{scene}, Workers: []int{1, 2}, Rounds: 3, Peers: []Peer{fakeBox3D(t)}, Build: "old",
		Run: func(scenes.Scene, int) (*scenes.Result, error) {
			if len(times) == 0 {
				return nil, stop
			}
			result := &scenes.Result{MsPerStep: times[0], Quality: &scenes.Quality{Bodies: 7}}
			times = times[1:]
			return result, nil
		},
		Measured: func() error { return report.Save(path) },
	}
	if err := report.Measure(t.Context(), plan); err != stop {
		t.Fatalf("got %v, want the run's error", err)
	}

	if report, err = Load(path); err != nil {
		t.Fatal(err)
	}
	times = []float64{6, 3}
	plan.Cores, plan.Project = []int{2, 8}, func(_ scenes.Scene, cores int) (*scenes.Result, error) {
		return &scenes.Result{Projection: &scenes.Projection{ProjectedMs: 4 / float64(cores)}}, nil
	}
	if err := report.Measure(t.Context(), plan); err != nil {
		t.Fatal(err)
	}
	one, two := report.Row("joint_grid", 1), report.Row("joint_grid", 2)
	if !slices.Equal(one.Rounds, []float64{4, 3, 6}) || one.Ratio != 3 || one.MinRatio != 2 || one.MaxRatio != 4 ||
		one.Fastest.MsPerStep != 3 || one.Fastest.Bodies != 7 {
		t.Errorf("one worker: %+v", one)
	}
	if two.MsPerStep != 2.5 || two.Speedup != 1.6 || math.Abs(*two.SerialShare-0.25) > 1e-9 {
		t.Errorf("two workers: %+v, serial share %v", two, *two.SerialShare)
	}
	if want := []Projection{{Cores: 2, MsPerStep: 2, Speedup: 2, Measured: 1.6}, {Cores: 8, MsPerStep: 0.5, Speedup: 8}}; !slices.Equal(one.Projections, want) {
		t.Errorf("projections %+v, want %+v", one.Projections, want)
	}

	svg, err := report.Chart()
	if err == nil {
		err = xml.Unmarshal(svg, new(struct{}))
	}
	if err != nil || !strings.Contains(string(svg), "4.8× Box3D (2.5 / 12 ms)") {
		t.Errorf("error %v in the chart:\n%s", err, svg)
	}

	times, plan.Build, plan.Rounds, plan.Workers = []float64{1}, "new", 1, []int{1}
	if err := report.Measure(t.Context(), plan); err != nil || !slices.Equal(one.Rounds, []float64{1}) || two.Speedup != 0 {
		t.Errorf("another build's rounds were mixed in: %v, %+v, %+v", err, one, two)
	}
}

func TestReadPeers(t *testing.T) {
	box3D, err := Box3D("./absent")
	if err == nil {
		t.Error("found a program that is not there")
	}
	jolt, _ := Jolt("./absent")
	for _, c := range []struct {
		peer   Peer
		output string
		want   float64 // 0 is an error
	}{
		{jolt, "Motion Quality, Thread Count, Steps / Second, Hash\nDiscrete, 2, 125.000000, 0x1\n", 8},
		{jolt, "LinearCast, 2, 250.000000, 0x1\n", 4},
		{jolt, "Discrete, 1, 125.000000, 0x1\n", 0},
		{jolt, "Discrete, 2, inf, 0x1\n", 0},
		{box3D, "benchmark: rain, steps = 400\r\nthread count: 2\r\nrun 0 : 798 (ms)\r\n", 2},
		{box3D, "benchmark: rain, steps = 10\nthread count: 2\nrun 0 : 798 (ms)\n", 0},
		{box3D, "steps = 400\nthread count: 2\nBox3D: WARNING: complex mesh\nrun 0 : 399 (ms)\n", 1},
		{box3D, "", 0},
	} {
		if got, err := c.peer.read([]byte(c.output), 400, 2); got != c.want || (err != nil) != (c.want == 0) {
			t.Errorf("%q: %v ms, %v; want %v", c.output, got, err, c.want)
		}
	}
}

func TestLoadRefusesOtherFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.json")
	for _, text := range []string{"", "{}", "[]", `{"machine":"m","rows":[null]}`, `{"machine":"m","rows":[{"fastest":{}}]}`} {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil {
			t.Errorf("loaded %q", text)
		}
	}
}
