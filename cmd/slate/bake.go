package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/slate/slate/internal/tools/bake"
	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/internal/tools/suggest"
)

const bakeHelp = `Usage: slate bake IN [ANIMATION.vrma] -o OUT [flags]

Plays a clip of a .glb, .vrm or .gltf file, or without -clip a swaying motion, and
simulates the file's springs. OUT is the same file with one more animation: the clip
and the springs' motion together. Clips and nodes are given by name or by number, as
"slate inspect IN" lists them. With a .vrma, its clip is retargeted to the avatar IN.

For a file without springs, -chain names the root of each. The flags marked "chains"
set them all, and a chain can differ: -chain tail,damping=0.2,end=0

  slate bake avatar.vrm -o swaying.glb
  slate bake avatar.vrm dance.vrma -o dancing.vrm -drop-springs
  slate bake Fox.glb -o springy.glb -clip Run -chain b_Tail01_012 -elasticity 0.05`

// A chainSetting is a number that a flag sets for all chains, or a -chain for one.
type chainSetting struct {
	name, about string
	value       *float32
	most        float64
}

func chainSettings(c *bake.Chain) []chainSetting {
	const large = 1e6
	return []chainSetting{
		{"damping", "the share of speed lost in a step, 0 to 1", &c.Damping, 1},
		{"elasticity", "the pull back to the animated pose, 0 to 1", &c.Elasticity, 1},
		{"stiffness", "how closely the animated pose is kept, 0 to 1", &c.Stiffness, 1},
		{"inertia", "the share of the sway's travel that is ignored, 0 to 1", &c.Inertia, 1},
		{"gravity", "downward acceleration, in the file's units a second squared", &c.Gravity, large},
		{"radius", "the radius of a joint against each -collider", &c.Radius, large},
		{"end", "how far the last node points, as a share of the bone before it", &c.End, large},
	}
}

func (s chainSetting) Set(text string) error {
	x, err := strconv.ParseFloat(text, 32)
	if err != nil || !(x >= 0 && x <= s.most) {
		return fmt.Errorf("not a number from 0 to %v", s.most)
	}
	*s.value = float32(x)
	return nil
}

func (s chainSetting) String() string {
	if s.value == nil {
		return "0"
	}
	return fmt.Sprint(*s.value)
}

// parseChain reads NODE[,setting=value]... over the shared settings. A node's name may hold commas.
func parseChain(text string, c bake.Chain) (bake.Chain, error) {
	var names []string
	settings := chainSettings(&c)
	for _, s := range settings {
		names = append(names, s.name)
	}
	for c.Root = text; ; {
		comma := strings.LastIndexByte(c.Root, ',')
		name, value, ok := strings.Cut(c.Root[comma+1:], "=")
		if comma < 0 || !ok {
			return c, nil
		}
		i := slices.Index(names, strings.TrimSpace(name))
		if i < 0 {
			return c, cli.Usagef("-chain %s: %w", text, suggest.Unknown("setting", name, names))
		}
		if err := settings[i].Set(strings.TrimSpace(value)); err != nil {
			return c, cli.Usagef("-chain %s: %s is %w", text, name, err)
		}
		c.Root = c.Root[:comma]
	}
}

func parseSphere(text string) (s bake.Sphere, err error) {
	comma := strings.LastIndexByte(text, ',')
	if comma < 0 {
		return s, errors.New("not of the form NODE,RADIUS")
	}
	s.Node = text[:comma]
	err = chainSetting{value: &s.Radius, most: 1e6}.Set(strings.TrimSpace(text[comma+1:]))
	return s, err
}

// parseBake reads the command line.
func parseBake(args []string, stdout io.Writer) (in, out string, opts bake.Options, err error) {
	flags := flag.NewFlagSet("slate bake", flag.ContinueOnError)
	flags.StringVar(&out, "o", "", "the `file` to write: .glb, .vrm or .gltf")
	flags.StringVar(&opts.Clip, "clip", "", "the `clip` to play")
	flags.StringVar(&opts.Name, "name", "", "the `name` of the new animation (default: the clip's, with _springs)")
	flags.BoolVar(&opts.Once, "once", false, "start the springs from rest, even if the clip looks like a loop")
	flags.BoolVar(&opts.DropSprings, "drop-springs", false, "leave the springs out of OUT, so that no viewer simulates them over the clip")
	readingFlags(flags, &opts.Reading)
	seconds := flags.Float64("seconds", 4, "the length of the swaying motion")
	var chains []string
	flags.Func("chain", "make a `node` and all below it springy; may be repeated", func(text string) error {
		chains = append(chains, text)
		return nil
	})
	flags.Func("exclude", "chains: leave out a `node` and all below it; may be repeated", func(text string) error {
		opts.Exclude = append(opts.Exclude, text)
		return nil
	})
	flags.Func("collider", "chains: keep out of a sphere, given as `node,radius`; may be repeated", func(text string) error {
		sphere, err := parseSphere(text)
		opts.Spheres = append(opts.Spheres, sphere)
		return err
	})
	shared := bake.DefaultChain()
	for _, s := range chainSettings(&shared) {
		flags.Var(s, s.name, "chains: "+s.about)
	}

	operands, err := cli.Parse(flags, args, bakeHelp, stdout)
	switch {
	case err != nil:
	case len(operands) < 1 || len(operands) > 2 || out == "":
		err = cli.Usagef("give one input and an output: slate bake IN [ANIMATION.vrma] -o OUT")
	case !slices.Contains([]string{".glb", ".vrm", ".gltf"}, strings.ToLower(filepath.Ext(out))):
		err = cli.Usagef("-o %s: the name must end in .glb, .vrm or .gltf", out)
	case !(*seconds > 0 && *seconds <= bake.MaxSeconds):
		err = cli.Usagef("-seconds is %v: give more than 0 and at most %d", *seconds, bake.MaxSeconds)
	default:
		in, opts.Seconds = operands[0], float32(*seconds)
		if len(operands) == 2 {
			opts.Animation = operands[1]
		}
		err = checkBakeFlags(flags, len(chains) > 0, opts.Clip != "" || opts.Animation != "")
	}
	for i := 0; i < len(chains) && err == nil; i++ {
		var c bake.Chain
		c, err = parseChain(chains[i], shared)
		opts.Chains = append(opts.Chains, c)
	}
	return in, out, opts, err
}

// checkBakeFlags refuses a flag that would have no effect.
func checkBakeFlags(flags *flag.FlagSet, hasChain, hasClip bool) (err error) {
	flags.Visit(func(f *flag.Flag) {
		switch {
		case strings.HasPrefix(f.Usage, "chains:") && !hasChain:
			err = cli.Usagef("-%s needs a -chain: the file's own springs keep their settings", f.Name)
		case f.Name == "seconds" && hasClip:
			err = cli.Usagef("-seconds is for the swaying motion: a clip has its own length")
		case f.Name == "once" && !hasClip:
			err = cli.Usagef("-once needs a -clip")
		}
	})
	return err
}

func bakeCommand(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	in, out, opts, err := parseBake(args, stdout)
	if err != nil {
		return err
	}
	source, err := bake.Open(in, opts.Reading)
	if err != nil {
		return err
	}
	defer source.Close()
	result, err := source.Bake(ctx, out, opts)
	if errors.Is(err, bake.ErrNoSprings) {
		return fmt.Errorf("%w: name a root with -chain NODE (slate inspect lists the nodes)", err)
	}
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		fmt.Fprintf(stderr, "slate: warning: %s\n", printable(warning))
	}
	kind := "animation"
	if result.Loops {
		kind = "looping animation"
	}
	_, err = fmt.Fprintf(stdout, "wrote %s with the %s %q: %.4g s, %d keys on each of %d nodes\n",
		out, kind, result.Name, result.Seconds, result.Keys, result.Nodes)
	return err
}
