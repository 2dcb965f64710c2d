package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/internal/tools/compare"
	"github.com/slate/slate/internal/tools/scenes"
)

const benchHelp = `Usage: slate bench [SCENE...] [flags]

Runs the named scenes, or all, several times each, and prints the medians beside the quality.
Given a peer's own benchmark program, it runs that in turn with Slate and prints the ratios.`

const maxRepeats = 1000

func bench(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("slate bench", flag.ContinueOnError)
	repeats := flags.Int("repeats", 5, "run each scene `N` times")
	workers := flags.String("workers", "1,2", "a `LIST` of the numbers of workers to try")
	cores := flags.String("project", "2,4,8,16,64", "a `LIST` of the numbers of cores to project the speedup on, or \"\" for none")
	box3D := flags.String("box3d", "", "the `PATH` of Box3D's program \"benchmark\"")
	jolt := flags.String("jolt", "", "the `PATH` of Jolt's program \"PerformanceTest\"")
	saved := flags.String("o", "", "keep the report in `FILE` as JSON, and continue from what is there")
	asJSON := flags.Bool("json", false, "print JSON")
	names, err := cli.Parse(flags, args, benchHelp, stdout)
	if err != nil {
		return err
	}
	if err := checkRange(flags, "repeats", *repeats, maxRepeats); err != nil {
		return err
	}
	plan := compare.Plan{Rounds: *repeats}
	if plan.Scenes, err = findScenes(names); err != nil {
		return err
	}
	if plan.Workers, err = parseCounts("workers", *workers); err != nil {
		return err
	}
	if *cores != "" {
		if plan.Cores, err = parseCounts("project", *cores); err != nil {
			return err
		}
	}
	if plan.Peers, err = findPeers(*box3D, *jolt); err != nil {
		return err
	}
	if plan.Build, err = buildID(); err != nil {
		return err
	}
	report, err := openReport(*saved)
	if err != nil {
		return err
	}
	warnIfIdle(slices.Max(plan.Workers), stderr)

	progress := cli.NewProgress(stderr)
	measure := func(scene scenes.Scene, config slate.Config, barrier time.Duration, label string) (result *scenes.Result, err error) {
		label = scene.Name + " on " + label
		options := scenes.Options{Barrier: barrier, Progress: func(done, total int) { progress.Show(label, done, total) }}
		err = pinned(config, func(rt *slate.Runtime) (err error) {
			result, err = scenes.Run(ctx, scene, rt, options)
			return err
		})
		return result, err
	}
	plan.Run = func(scene scenes.Scene, workers int) (*scenes.Result, error) {
		return measure(scene, slate.Config{Workers: workers}, 0, count(workers, "worker"))
	}
	if len(plan.Cores) > 0 {
		barrier, err := scenes.MeasureBarrier()
		if err != nil {
			fmt.Fprintf(stderr, "slate: warning: no projections: %v\n", err)
			plan.Cores = nil
		}
		plan.Project = func(scene scenes.Scene, cores int) (*scenes.Result, error) {
			return measure(scene, slate.Config{Workers: cores, Simulate: true}, barrier, count(cores, "simulated core"))
		}
	}
	plan.Measured = func() error { return saveReport(report, *saved) }
	err = report.Measure(ctx, plan)
	progress.Clear()
	// What was measured before a failure or Ctrl-C is still worth seeing.
	switch {
	case len(report.Rows) == 0:
		return err
	case *asJSON:
		return errors.Join(err, printJSON(stdout, report))
	}
	return errors.Join(err, printReport(stdout, report))
}

func findScenes(names []string) ([]scenes.Scene, error) {
	if len(names) == 0 {
		return scenes.All, nil
	}
	var found []scenes.Scene
	for _, name := range names {
		scene, err := scenes.Find(name)
		if err != nil {
			return nil, cli.Usagef("%w", err)
		}
		found = append(found, scene)
	}
	return found, nil
}

func parseCounts(flag, list string) ([]int, error) {
	var counts []int
	for word := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || n < 1 || n > maxWorkers {
			return nil, cli.Usagef("-%s is %q, but must list numbers from 1 to %d, as in 1,2", flag, list, maxWorkers)
		}
		counts = append(counts, n)
	}
	slices.Sort(counts)
	return slices.Compact(counts), nil
}

func findPeers(box3D, jolt string) (peers []compare.Peer, err error) {
	add := func(path string, find func(string) (compare.Peer, error)) {
		if path != "" {
			peer, failure := find(path)
			peers, err = append(peers, peer), errors.Join(err, failure)
		}
	}
	add(box3D, compare.Box3D)
	add(jolt, compare.Jolt)
	return peers, err
}

// buildID tells this program from any other, even one built from uncommitted changes.
func buildID() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	sum := sha256.Sum256(program)
	return fmt.Sprintf("%s %s %x", cli.Version(), lanes.Name(), sum[:6]), err
}

// openReport returns the report saved at path, or else a new one, which it saves to prove that it can.
func openReport(path string) (*compare.Report, error) {
	machine := strings.TrimSpace(fmt.Sprintf("%s (%s/%s, %s)", cpuid.CPU.BrandName, runtime.GOOS, runtime.GOARCH, count(runtime.NumCPU(), "CPU")))
	report, err := compare.Load(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		report = &compare.Report{Machine: machine}
		return report, saveReport(report, path)
	}
	if err == nil && report.Machine != machine {
		err = fmt.Errorf("%s was measured on %s, but this is %s", path, report.Machine, machine)
	}
	return report, err
}

func saveReport(report *compare.Report, path string) error {
	if path == "" {
		return nil
	}
	return report.Save(path)
}
