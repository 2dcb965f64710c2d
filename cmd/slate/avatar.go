package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/internal/tools/scenes"
)

func readingFlags(flags *flag.FlagSet, options *vrm.Options) {
	flags.BoolVar(&options.UniVRMGravity, "univrm-gravity", false, "negate the z of a VRM 0.x gravityDir, as UniVRM does")
}

// An avatarRun is what "slate run" is to do with a model.
type avatarRun struct {
	reading   vrm.Options
	clip      string
	animation string // a path
}

func avatarFlags(flags *flag.FlagSet) *avatarRun {
	a := &avatarRun{}
	flags.StringVar(&a.clip, "clip", "", "play the model's or the animation's `clip`, by name or number")
	readingFlags(flags, &a.reading)
	return a
}

// scene returns the scene of the model at path.
func (a *avatarRun) scene(path string, warnings io.Writer) (scenes.Scene, error) {
	model, err := a.reading.Open(path)
	if err != nil {
		return scenes.Scene{}, err
	}
	scene, list := scenes.OfRig(path, model.Rig), model.Warnings
	if a.clip != "" || a.animation != "" {
		motion, err := scenes.OpenMotion(model, cmp.Or(a.animation, path), a.clip, a.animation != "")
		if err != nil {
			return scene, err
		}
		scene, list = scenes.OfClip(path, model, motion.Clip), append(list, motion.Warnings...)
	}
	for i, warning := range list {
		if slices.Index(list, warning) == i {
			fmt.Fprintf(warnings, "slate: warning: %s\n", printable(warning))
		}
	}
	return scene, nil
}
