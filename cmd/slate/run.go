package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/internal/tools/scenes"
)

// maxWorkers is far above any machine's cores, and below what would exhaust its threads.
const maxWorkers = 1024

func runHelp() string {
	var b strings.Builder
	b.WriteString("Usage: slate run SCENE [ANIMATION.vrma] [flags]\n\n")
	b.WriteString("Steps a scene at 60 Hz as fast as it can, and prints times, memory and quality.\n")
	b.WriteString("SCENE is a level (.glb, .gltf, .obj or a height map in a .png), an avatar (.vrm, .glb\nor .gltf) that sways or plays a clip, or one of:\n\n")
	for _, scene := range scenes.All {
		fmt.Fprintf(&b, "  %-16s %s\n", scene.Name, scene.About)
	}
	return b.String()
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("slate run", flag.ContinueOnError)
	steps := flags.Int("steps", 0, "take `N` steps (default: the scene's own number)")
	workers := flags.Int("workers", 0, "use `N` workers, the caller included (default: to suit the machine)")
	project := flags.Int("project", 0, "project the step's time on `N` cores, by simulating that many workers on one")
	small := flags.Bool("small", false, "run the miniature of the scene that the tests use")
	asJSON := flags.Bool("json", false, "print JSON")
	profile := flags.String("cpuprofile", "", "write a CPU profile to `FILE`")
	files, avatar, level := recordingFlags(flags), avatarFlags(flags), levelFlags(flags, true)
	operands, err := cli.Parse(flags, args, runHelp(), stdout)
	if err != nil {
		return err
	}
	if len(operands) == 2 && filepath.Ext(operands[1]) != "" {
		avatar.animation = operands[1]
	} else if len(operands) != 1 {
		return cli.Usagef("run takes one scene or rig file, not %d; see slate run -h", len(operands))
	}
	if err := errors.Join(
		checkRange(flags, "steps", *steps, scenes.MaxSteps),
		checkRange(flags, "workers", *workers, maxWorkers),
		checkRange(flags, "project", *project, maxWorkers),
	); err != nil {
		return err
	}
	if *project > 0 && *workers > 0 {
		return cli.Usagef("-project sets the number of workers, so leave out -workers")
	}
	scene, err := findScene(operands[0], avatar, level, stderr)
	if err != nil {
		return err
	}
	if err := cmp.Or(files.check(operands[0]), files.check(avatar.animation)); err != nil {
		return err
	}
	warnIfIdle(*workers, stderr)

	progress := cli.NewProgress(stderr)
	options := scenes.Options{
		Steps:    *steps,
		Size:     scenes.Size(*small),
		Progress: func(done, total int) { progress.Show(scene.Name, done, total) },
	}
	config := slate.Config{Workers: cmp.Or(*project, *workers, slate.Auto), Simulate: *project > 0}
	if config.Simulate {
		if options.Barrier, err = scenes.MeasureBarrier(); err != nil {
			return err
		}
	}
	var result *scenes.Result
	err = profiled(*profile, func() error {
		return pinned(config, func(rt *slate.Runtime) (err error) {
			result, err = files.run(ctx, scene, rt, options)
			return err
		})
	})
	progress.Clear()
	if err != nil {
		return err
	}
	if err := files.write(ctx, stderr); err != nil {
		return err
	}
	if *asJSON {
		return printJSON(stdout, result)
	}
	return printResult(stdout, result)
}

// checkRange refuses a count that the user gave, unless it is from 1 to most.
func checkRange(flags *flag.FlagSet, name string, value, most int) (err error) {
	flags.Visit(func(f *flag.Flag) {
		if f.Name == name && (value < 1 || value > most) {
			err = cli.Usagef("-%s is %d, but must be from 1 to %d", name, value, most)
		}
	})
	return err
}

// findScene returns the built-in scene of that name, or else the scene of the level or avatar there.
func findScene(name string, avatar *avatarRun, level *levelRun, warnings io.Writer) (scenes.Scene, error) {
	scene, unknown := scenes.Find(name)
	if unknown == nil && *avatar != (avatarRun{}) {
		return scene, cli.Usagef("%s is a built-in scene; an animation, -clip and -univrm-gravity are for a model's file", name)
	}
	if *level != (levelRun{}) && (unknown == nil || *avatar != (avatarRun{})) {
		return scene, cli.Usagef("-drop, -unit, -height and -solid are for a level's file, not for a built-in scene or an avatar")
	}
	if unknown == nil {
		return scene, nil
	}
	if info, err := os.Stat(name); (err != nil || info.IsDir()) && filepath.Ext(name) == "" && filepath.Base(name) == name {
		return scene, cli.Usagef("%w", unknown)
	}
	if *avatar == (avatarRun{}) && level.claims(name) {
		return level.scene(name, warnings)
	}
	return avatar.scene(name, warnings)
}

// warnIfIdle says so if the runtime will leave some of the workers unused.
func warnIfIdle(workers int, warnings io.Writer) {
	if most := min(runtime.GOMAXPROCS(0), runtime.NumCPU()); workers > most {
		fmt.Fprintf(warnings, "slate: warning: only %d of %d workers can run here; the rest stay idle\n", most, workers)
	}
}

// pinned calls f on a pinned thread with a new runtime.
func pinned(config slate.Config, f func(*slate.Runtime) error) error {
	rt, err := slate.New(config)
	if err != nil {
		return err
	}
	// Where the system refuses to pin, the run goes on without; probe says why.
	unpin, _ := rt.PinCaller()
	defer unpin()
	return errors.Join(f(rt), rt.Close())
}

// profiled calls f, and writes its CPU profile to path unless that is empty.
func profiled(path string, f func() error) error {
	if path == "" {
		return f()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = f()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}
