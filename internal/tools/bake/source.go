// Package bake describes the rig in a glTF file, and writes the file again
// with the motion of its springs as an animation.
package bake

import (
	"fmt"
	"os"
	"strconv"

	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/internal/tools/suggest"
)

// A Source is an open input file.
type Source struct {
	path  string
	os    *os.File
	file  *gltf.File
	model *vrm.Model
	nodes []gltf.Node
	clips []gltf.ClipInfo
}

// Open reads the rig of a .glb, .vrm or .gltf file and lists its clips.
func Open(path string) (*Source, error) {
	model, err := vrm.Open(path)
	if err != nil {
		return nil, err
	}
	r, size, err := gltf.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	s := &Source{path: path, os: r, model: model}
	if err := s.index(size); err != nil {
		r.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *Source) index(size int64) (err error) {
	if s.file, err = gltf.Read(s.os, size); err != nil {
		return err
	}
	if s.nodes, err = s.file.Nodes(); err != nil {
		return err
	}
	s.clips, err = s.file.Clips()
	return err
}

// Close closes the file.
func (s *Source) Close() error { return s.os.Close() }

func (s *Source) clipNames() []string {
	names := make([]string, len(s.clips))
	for i, clip := range s.clips {
		names[i] = clip.Name
	}
	return names
}

func (s *Source) findNode(name string) (int, error) {
	names := make([]string, len(s.nodes))
	for i := range s.nodes {
		names[i] = s.nodes[i].Name
	}
	return find("node", name, names)
}

// find returns the one thing of that name or, failing that, of that number.
func find(kind, name string, names []string) (int, error) {
	var matches []int
	labels := make([]string, len(names))
	for i, candidate := range names {
		if labels[i] = candidate; candidate == "" {
			labels[i] = strconv.Itoa(i)
		} else if candidate == name {
			matches = append(matches, i)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(names) {
		return i, nil
	}
	if len(matches) > 1 {
		return 0, fmt.Errorf("%ss %d and %d are both named %q: give a number instead", kind, matches[0], matches[1], name)
	}
	return 0, suggest.Unknown(kind, name, labels)
}
