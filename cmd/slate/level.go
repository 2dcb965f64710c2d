package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/internal/tools/scenes"
	"github.com/slate/slate/level"
	"github.com/slate/slate/physics"
)

const maxDrop = 100_000

// A levelRun is what a command is to do with a level.
type levelRun struct {
	unit, height float64
	allSolid     bool
	drop         int
}

func levelFlags(flags *flag.FlagSet, drops bool) *levelRun {
	l := &levelRun{}
	flags.Float64Var(&l.unit, "unit", 0, "a level's unit in `metres`, such as 0.01 (default 1)")
	flags.Float64Var(&l.height, "height", 0, "the `metres` from black to white in a height map (default 100)")
	flags.BoolVar(&l.allSolid, "solid", false, "make all of a level's meshes solid, even if it marks its colliders")
	if drops {
		flags.IntVar(&l.drop, "drop", 0, "drop `N` mixed bodies over a level")
	}
	return l
}

func (l *levelRun) open(path string) (*level.Level, error) {
	if l.drop < 0 || l.drop > maxDrop {
		return nil, cli.Usagef("-drop is %d, but must be from 0 to %d", l.drop, maxDrop)
	}
	return level.Options{Unit: float32(l.unit), Height: float32(l.height), AllSolid: l.allSolid}.Open(path)
}

// claims reports whether a file is to be read as a level: by these flags, by its name, or because it has no VRM extension.
func (l *levelRun) claims(path string) bool {
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case *l != (levelRun{}), ext == ".obj", ext == ".png":
		return true
	case ext == ".vrm", ext == ".vrma":
		return false
	}
	return !hasVRM(path)
}

// hasVRM is false of a file that cannot be read, of which reading it as a level will say why.
func hasVRM(path string) bool {
	r, size, err := gltf.OpenRegular(path)
	if err != nil {
		return false
	}
	defer r.Close()
	file, err := gltf.Read(r, size)
	if err != nil {
		return false
	}
	for name := range file.Root().Field("extensions").Members() {
		if strings.HasPrefix(name, "VRM") {
			return true
		}
	}
	return false
}

func (l *levelRun) scene(path string, warnings io.Writer) (scenes.Scene, error) {
	loaded, err := l.open(path)
	if errors.Is(err, level.ErrEmpty) && strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".gl") {
		err = fmt.Errorf("%w; to play a skeleton without springs, give -clip", err)
	}
	if err != nil {
		return scenes.Scene{}, err
	}
	for _, warning := range loaded.Warnings {
		fmt.Fprintf(warnings, "slate: warning: %s\n", printable(warning))
	}
	return scenes.OfLevel(path, loaded, l.drop), nil
}

// A levelReport is what "slate inspect" says of a level.
type levelReport struct {
	Triangles int           `json:"triangles"`
	Bounds    [2][3]float32 `json:"bounds"`
	Bodies    []bodyReport  `json:"bodies"`
	Joints    int           `json:"joints"`
	Warnings  []string      `json:"warnings"`
}

type bodyReport struct {
	Name    string     `json:"name"`
	Kind    string     `json:"kind"`
	Pos     [3]float32 `json:"position"`
	Parts   int        `json:"parts"`
	Sensors int        `json:"sensors"` // among the parts
	Mass    float32    `json:"mass,omitempty"`
}

func (l *levelRun) inspect(path string) (report *levelReport, err error) {
	loaded, err := l.open(path)
	if err != nil {
		return nil, err
	}
	lo, hi := loaded.Bounds.Min, loaded.Bounds.Max
	report = &levelReport{Triangles: loaded.Triangles, Bounds: [2][3]float32{{lo.X, lo.Y, lo.Z}, {hi.X, hi.Y, hi.Z}}, Warnings: append([]string{}, loaded.Warnings...)}
	return report, pinned(slate.Config{}, func(rt *slate.Runtime) error {
		sim, err := scenes.Open(scenes.OfLevel(path, loaded, 0), rt, scenes.Full)
		if err != nil {
			return err
		}
		return errors.Join(report.describe(sim), sim.Close())
	})
}

func (r *levelReport) describe(sim *scenes.Sim) error {
	kinds := [...]string{physics.Dynamic: "dynamic", physics.Static: "static", physics.Kinematic: "kinematic"}
	for i, body := range sim.Bodies {
		pose, _ := sim.Pose(i)
		parts, errParts := sim.World.Parts(body.Handle, nil)
		mass, errMass := sim.World.Mass(body.Handle)
		if err := errors.Join(errParts, errMass); err != nil {
			return err
		}
		b := bodyReport{Name: body.Name, Kind: kinds[body.Kind], Pos: [3]float32{pose.Pos.X, pose.Pos.Y, pose.Pos.Z}, Parts: len(parts)}
		for _, p := range parts {
			if p.Sensor {
				b.Sensors++
			}
		}
		if body.Kind == physics.Dynamic {
			b.Mass = mass.Total
		}
		r.Bodies = append(r.Bodies, b)
	}
	stats, err := sim.World.Stats()
	r.Joints = stats.Joints
	return err
}

func (r *levelReport) print(out io.Writer) error {
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "Triangles: %d\nBounds: %.6g to %.6g\nJoints: %d\n\nBodies: %d\n", r.Triangles, r.Bounds[0], r.Bounds[1], r.Joints, len(r.Bodies))
	for i, b := range r.Bodies {
		fmt.Fprintf(w, "%5d  %s: %s at %.4g, %s", i, printable(b.Name), b.Kind, b.Pos, count(b.Parts, "part"))
		if b.Sensors > 0 {
			fmt.Fprintf(w, " (%s)", count(b.Sensors, "sensor"))
		}
		if b.Mass > 0 {
			fmt.Fprintf(w, ", %.4g kg", b.Mass)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "\nWarnings: %d\n", len(r.Warnings))
	for _, warning := range r.Warnings {
		fmt.Fprintf(w, "       %s\n", printable(warning))
	}
	return w.Flush()
}
