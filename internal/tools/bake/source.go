// Package bake describes the rig in a glTF file, and writes the file again
// with the motion of its springs as an animation.
package bake

import (
	"fmt"
	"os"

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
func Open(path string, options vrm.Options) (*Source, error) {
	model, err := options.Open(path)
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
	return suggest.Find("node", name, names)
}
