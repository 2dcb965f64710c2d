package compare

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/slate/slate/internal/tools/scenes"
)

// A Peer is another engine's own benchmark program.
type Peer struct {
	Name   string
	path   string
	scenes map[string]string // its names for ours
	args   func(scene string, workers int) []string
	// figure finds the timing in the program's output, and msPerStep converts it.
	figure    func(steps, workers int) string
	msPerStep func(figure float64, steps int) float64
}

// Box3D returns Box3D's program "benchmark" at path. Like Slate, it does not time the first step.
func Box3D(path string) (Peer, error) {
	return locate(path, Peer{
		Name: "Box3D",
		scenes: map[string]string{
			"large_pyramid": "large_pyramid", "many_pyramids": "many_pyramids",
			"joint_grid": "joint_grid", "rain": "rain", "convex_pile": "convex_pile",
			"trees100": "trees100", "trees50": "trees50", "trees25": "trees25",
			"washer": "washer", "junkyard": "junkyard", "large_world": "large_world",
		},
		args: func(scene string, workers int) []string {
			return []string{fmt.Sprint("-t=", workers), fmt.Sprint("-w=", workers), "-r=1", "-b=" + scene}
		},
		// A debug build takes fewer steps, and so does not match. A fine mesh draws a warning.
		figure: func(steps, workers int) string {
			return fmt.Sprintf(`steps = %d\s+thread count: %d\s+(?:Box3D: .*\s+)*run 0 : (\S+) \(ms\)`, steps, workers)
		},
		msPerStep: func(total float64, steps int) float64 { return total / float64(steps-1) },
	})
}

// Jolt returns Jolt's program "PerformanceTest" at path. It times the first step too.
func Jolt(path string) (Peer, error) {
	return locate(path, Peer{
		Name:   "Jolt",
		scenes: map[string]string{"pyramid3d": "Pyramid", "convex_vs_mesh": "ConvexVsMesh", "high_speed": "HighSpeed", "characters": "CharacterVirtual"},
		args: func(scene string, workers int) []string {
			quality := "Discrete"
			if scene == "HighSpeed" {
				quality = "LinearCast"
			}
			return []string{"-s=" + scene, "-q=" + quality, fmt.Sprint("-t=", workers)}
		},
		figure:    func(_, workers int) string { return fmt.Sprintf(`(?:Discrete|LinearCast), %d, (\S+),`, workers) },
		msPerStep: func(perSecond float64, _ int) float64 { return 1000 / perSecond },
	})
}

func locate(path string, p Peer) (Peer, error) {
	found, err := exec.LookPath(path)
	if err == nil {
		p.path, err = filepath.Abs(found)
	}
	if err != nil {
		return p, fmt.Errorf("finding %s's program: %w", p.Name, err)
	}
	return p, nil
}

// time runs the peer's version of a scene and returns its milliseconds a step.
func (p *Peer) time(ctx context.Context, scene scenes.Scene, workers int) (float64, error) {
	dir, err := os.MkdirTemp("", "slate-peer") // Box3D leaves files behind
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	cmd := exec.CommandContext(ctx, p.path, p.args(p.scenes[scene.Name], workers)...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w, after printing %.500q", cmd, err, output)
	}
	return p.read(output, scene.Steps, workers)
}

func (p *Peer) read(output []byte, steps, workers int) (float64, error) {
	if match := regexp.MustCompile(p.figure(steps, workers)).FindSubmatch(output); match != nil {
		if figure, err := strconv.ParseFloat(string(match[1]), 64); err == nil && figure > 1e-9 && figure < 1e12 {
			return p.msPerStep(figure, steps), nil
		}
	}
	return 0, fmt.Errorf("%s printed no %s timing of %d steps on %d threads, but %.500q", p.path, p.Name, steps, workers, output)
}
