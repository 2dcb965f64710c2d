package bake

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/internal/tools/outfile"
)

// Options says what to play and which chains to add to the file's own springs.
type Options struct {
	Animation string  // the path of a .vrma to take the clip from; empty for the file's own
	Clip      string  // a name or number; empty for the first of Animation, or else for the sway motion
	Seconds   float32 // of the sway motion
	Once      bool    // do not take a clip that ends as it starts for a loop
	Name      string  // of the new animation; empty for the motion's with "_springs"

	Reading     vrm.Options // what the Source was opened with
	DropSprings bool        // leave the file's springs out of the output

	Chains  []Chain
	Spheres []Sphere // for Chains only
	Exclude []string // nodes left out of Chains, with all below them
}

// A Result describes the animation that was written.
type Result struct {
	Name     string
	Seconds  float32
	Keys     int
	Nodes    int // that got keys
	Loops    bool
	Warnings []string
}

// Bake simulates the springs and writes the file, with one more animation, to
// out: as text if that ends in .gltf, and otherwise in the binary container.
func (s *Source) Bake(ctx context.Context, out string, opts Options) (*Result, error) {
	if outfile.Same(s.path, out) || opts.Animation != "" && outfile.Same(opts.Animation, out) {
		return nil, fmt.Errorf("%s is the input, which is never overwritten", out)
	}
	if err := outfile.Check(out); err != nil {
		return nil, err
	}
	m, err := s.motion(&opts)
	if err != nil {
		return nil, err
	}
	name, err := s.newName(opts.Name, m.name)
	if err != nil {
		return nil, err
	}
	rig, err := s.rig(&opts)
	if err != nil {
		return nil, err
	}
	tracks, err := s.tracks(rig, m)
	if err != nil {
		return nil, err
	}
	if err := s.simulate(ctx, rig, m, tracks); err != nil {
		return nil, err
	}
	result := &Result{Name: name, Seconds: m.seconds, Keys: m.frames + 1, Nodes: len(tracks), Loops: m.loops, Warnings: s.warnings(out, m, &opts)}
	addition := s.file.NewAddition(!strings.EqualFold(filepath.Ext(out), ".gltf"))
	addition.Base, addition.Animation.Name = m.index, name
	addChannels(addition, m, tracks)
	if opts.DropSprings {
		s.dropSprings(addition)
	}
	if err := outfile.Write(ctx, out, addition.Write); err != nil {
		return nil, err
	}
	return result, nil
}

// newName returns a name that no clip of the file has.
func (s *Source) newName(asked, motion string) (string, error) {
	taken := s.clipNames()
	if asked != "" {
		if slices.Contains(taken, asked) {
			return "", fmt.Errorf("%s already has a clip named %q", s.path, asked)
		}
		return asked, nil
	}
	name := motion + "_springs"
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprintf("%s_springs%d", motion, n)
	}
	return name, nil
}

func addChannels(a *gltf.Addition, m *motion, tracks []track) {
	seconds := make([]float32, m.frames+1)
	for frame := range seconds {
		seconds[frame] = m.time(frame)
	}
	times := a.Data.Times(seconds)
	for _, t := range tracks {
		if m.loops {
			t.closeLoop()
		}
		a.Animation.Add(gltf.Target{Node: t.node, Path: gltf.Rotation}, gltf.Sampler{Input: times, Output: a.Data.Rotations(t.rot)})
		if t.shifted {
			a.Animation.Add(gltf.Target{Node: t.node, Path: gltf.Translation}, gltf.Sampler{Input: times, Output: a.Data.Vectors(t.pos)})
		}
	}
}

func (s *Source) dropSprings(a *gltf.Addition) {
	a.DropExtensions = []string{"VRMC_springBone", "VRMC_springBone_extended_collider", "VRMC_springBone_limit"}
	if classic := s.file.Root().Extension("VRM").Field("secondaryAnimation"); classic.Exists() {
		a.Empty = append(a.Empty, classic)
	}
}

func (s *Source) warnings(out string, m *motion, opts *Options) (list []string) {
	for _, warning := range slices.Concat(s.model.Warnings, m.warnings) {
		if !strings.HasSuffix(warning, "has no springs") && !slices.Contains(list, warning) {
			list = append(list, warning)
		}
	}
	if s.model.Version != "" && !opts.DropSprings && strings.EqualFold(filepath.Ext(out), ".vrm") {
		list = append(list, "the output keeps its springs, which a VRM viewer simulates over the baked keys; -drop-springs leaves them out")
	}
	if links := s.file.Links(); len(links) > 0 && !outfile.Same(filepath.Dir(s.path), filepath.Dir(out)) {
		list = append(list, fmt.Sprintf("the output refers to %d files beside the input, such as %q; copy them beside it", len(links), links[0]))
	}
	return list
}
