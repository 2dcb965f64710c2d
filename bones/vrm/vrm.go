// Package vrm reads spring-bone rigs from .vrm, .glb and .gltf files.
//
// It reads VRM 1.0 (VRMC_springBone, with VRMC_springBone_extended_collider and
// VRMC_springBone_limit) and VRM 0.x (secondaryAnimation). A file's kind is told
// from its content, not its name.
//
// Files may be untrusted. No other file is opened, and meshes and textures are
// not held in memory, even those embedded in a .gltf. Faults that exporters
// commonly make are forgiven and listed in [Model.Warnings]; any other is an
// error that names the place in the file.
//
// A file may have 512 MiB, 100,000 nodes, and 8,000,000 JSON values nested 256
// deep. A spring may list 1,024 colliders, and all springs together 1,000,000
// joints and colliders.
package vrm

import (
	"errors"
	"fmt"
	"io"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/internal/gltf"
)

// An error of this package wraps one of these, or the failure to open or read.
var (
	// ErrFormat reports a file that is damaged or is not glTF 2.0.
	ErrFormat = gltf.ErrFormat
	// ErrLimit reports a file that exceeds a limit.
	ErrLimit = gltf.ErrLimit
)

// A Model is the skeleton and springs of a file.
type Model struct {
	_ struct{}

	// Rig has every node of the file, under the file's numbers, in glTF axes:
	// a 0.x model is not turned round. Rig.Def lists names, chains and colliders.
	Rig *bones.Rig
	// Version is the form of the springs: "1.0", "0.x", or "" if there are none.
	Version string
	// Warnings says what was forgiven, and where.
	Warnings []string
}

// Open reads the file at path.
func Open(path string) (*Model, error) {
	r, size, err := gltf.OpenRegular(path)
	if err != nil {
		return nil, fmt.Errorf("vrm: %w", err)
	}
	defer r.Close()
	m, err := read(r, size)
	if err != nil {
		return nil, fmt.Errorf("vrm: %s: %w", path, err)
	}
	return m, nil
}

// Read reads a file of the given size from r, such as a [bytes.Reader] or a part of an archive.
func Read(r io.ReaderAt, size int64) (*Model, error) {
	if r == nil {
		return nil, fmt.Errorf("vrm: the reader is nil: %w", ErrFormat)
	}
	m, err := read(r, size)
	if err != nil {
		return nil, fmt.Errorf("vrm: %w", err)
	}
	return m, nil
}

func read(r io.ReaderAt, size int64) (*Model, error) {
	file, err := gltf.Read(r, size)
	if err != nil {
		return nil, err
	}
	nodes, err := file.Nodes()
	if err != nil {
		return nil, err
	}
	b := newBuilder(nodes)
	m := &Model{}
	root := file.Root()
	modern, classic := root.Extension("VRMC_springBone"), root.Extension("VRM").Field("secondaryAnimation")
	switch {
	case modern.Exists():
		if classic.Exists() {
			classic.Warnf("was ignored, since the file also has VRM 1.0 springs")
		}
		m.Version = "1.0"
		b.readSpringBone(modern)
	case classic.Exists():
		m.Version = "0.x"
		b.readSecondaryAnimation(classic)
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	if len(b.def.Springs)+len(b.def.SpringTrees) == 0 {
		m.Version = ""
		root.Warnf("has no springs")
	}
	m.Warnings = file.Warnings()

	m.Rig, err = bones.NewRig(b.def)
	switch {
	case errors.Is(err, bones.ErrLimit):
		return nil, fmt.Errorf("%w: %w", ErrLimit, err)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrFormat, err)
	}
	return m, nil
}
