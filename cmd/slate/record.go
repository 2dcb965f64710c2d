package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/internal/tools/outfile"
	"github.com/slate/slate/internal/tools/scenes"
	"github.com/slate/slate/internal/tools/timeline"
	"github.com/slate/slate/record"
)

// recordings are the files that a run is asked to leave.
type recordings struct {
	motionPath, tracePath string

	title    string
	motion   *record.Recorder
	timeline slate.Timeline
}

func recordingFlags(flags *flag.FlagSet) *recordings {
	r := &recordings{}
	flags.StringVar(&r.motionPath, "o", "", "record the motion in `FILE`.glb, for Blender or any glTF viewer")
	flags.StringVar(&r.tracePath, "trace", "", "write each worker's stages and scratch use to `FILE`, for Perfetto")
	return r
}

// check refuses, before the run, what could not be written after it.
func (r *recordings) check(scene string) error {
	if r.motionPath != "" && !strings.EqualFold(filepath.Ext(r.motionPath), ".glb") {
		return cli.Usagef("-o %s: the name must end in .glb", r.motionPath)
	}
	if r.motionPath != "" && outfile.Same(r.motionPath, r.tracePath) {
		return cli.Usagef("-o and -trace name the same file")
	}
	for _, path := range []string{r.motionPath, r.tracePath} {
		if path == "" {
			continue
		}
		if outfile.Same(path, scene) {
			return fmt.Errorf("%s is the input, which is never overwritten", path)
		}
		if err := outfile.Check(path); err != nil {
			return err
		}
	}
	return nil
}

// run runs a scene and keeps what is to be written.
func (r *recordings) run(ctx context.Context, scene scenes.Scene, rt *slate.Runtime, options scenes.Options) (*scenes.Result, error) {
	r.title = filepath.Base(scene.Name)
	if r.motionPath != "" {
		options.Watch = r.frame
	}
	if r.tracePath != "" {
		rt.StartTrace(0)
		defer func() { r.timeline = rt.StopTrace() }()
	}
	return scenes.Run(ctx, scene, rt, options)
}

func (r *recordings) frame(s *scenes.Sim) error {
	if r.motion == nil {
		r.motion = record.New(record.Scene{Title: r.title, World: s.World, Bones: s.Bones, Name: s.Name, Looks: s.Looks, SpringColor: s.SpringColor})
	}
	return r.motion.Frame(scenes.Dt)
}

func (r *recordings) write(ctx context.Context, notes io.Writer) error {
	if r.motionPath != "" {
		if err := outfile.Write(ctx, r.motionPath, r.motion.WriteGLB); err != nil {
			return err
		}
		fmt.Fprintf(notes, "wrote %s\n", r.motionPath)
	}
	if r.tracePath != "" {
		trace := func(w io.Writer) error { return timeline.Write(w, r.title, r.timeline) }
		if err := outfile.Write(ctx, r.tracePath, trace); err != nil {
			return err
		}
		fmt.Fprintf(notes, "wrote %s\n", r.tracePath)
		if r.timeline.Dropped > 0 {
			fmt.Fprintf(notes, "slate: warning: the trace was full, and lacks the last %d spans\n", r.timeline.Dropped)
		}
	}
	return nil
}
