// Package vrm reads avatars and their animation from .vrm, .vrma, .glb and .gltf files.
//
// It reads the springs, humanoid and node constraints of VRM 1.0 (with VRMC_springBone_extended_collider and
// VRMC_springBone_limit), the springs and humanoid of VRM 0.x, and the clips of any glTF file, among them
// VRMC_vrm_animation. A file's kind is told from its content, not its name. A frame of an animated avatar is:
//
//	seconds = clip.Wrap(seconds + dt)
//	clip.Sample(seconds, pose)
//	model.SetPose(system, character, pose)
//	system.Step(dt)
//
// Files may be untrusted. Meshes and textures are not held in memory, even those embedded in a .gltf, and only
// [OpenAnimation] opens other files. Faults that exporters commonly make are forgiven and listed as warnings; any other
// is an error that names the place in the file.
//
// A file may have 512 MiB, 100,000 nodes, and 8,000,000 JSON values nested 256
// deep. A spring may list 1,024 colliders, and all springs together 1,000,000
// joints and colliders.
package vrm

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/internal/gltf"
)

// An error in reading wraps one of these, or the failure to open or read. A bad argument to any other call wraps
// bones.ErrInvalid or bones.ErrNotFinite.
var (
	// ErrFormat reports a file that is damaged or is not glTF 2.0.
	ErrFormat = gltf.ErrFormat
	// ErrLimit reports a file that exceeds a limit.
	ErrLimit = gltf.ErrLimit
)

// A Model is the skeleton, springs, humanoid and constraints of a file. Goroutines may share one.
type Model struct {
	_ struct{}

	// Rig has every node of the file, under the file's numbers, in glTF axes:
	// a 0.x model is not turned round. Rig.Def lists names, chains and colliders.
	// It may be replaced by a rig with the same nodes.
	Rig *bones.Rig
	// Version is the form of the springs: "1.0", "0.x", or "" if there are none.
	Version string
	// Warnings says what was forgiven, and where.
	Warnings []string

	// Humanoid gives the node of each human bone, under the names of VRM 1.0, such as "hips" and "leftUpperArm".
	// It is nil if the file has none. Fill it to animate any other skeleton whose rest pose is a T-pose.
	Humanoid map[string]int
	// FacesBack is true if the humanoid faces −Z, as in VRM 0.x, and not +Z.
	FacesBack bool

	constraints constraints
}

// Options change how a model is read. The zero Options are those of Open and Read.
type Options struct {
	_ struct{}

	// UniVRMGravity negates the z of each VRM 0.x gravityDir, as UniVRM does. three-vrm keeps it.
	UniVRMGravity bool
}

// Open reads the model in the file at path.
func Open(path string) (*Model, error) { return Options{}.Open(path) }

// Read reads a model from a file of the given size in r, such as a [bytes.Reader] or a part of an archive.
func Read(r io.ReaderAt, size int64) (*Model, error) { return Options{}.Read(r, size) }

// Open is the function Open with these options.
func (o Options) Open(path string) (*Model, error) { return fromPath(path, o.read) }

// Read is the function Read with these options.
func (o Options) Read(r io.ReaderAt, size int64) (*Model, error) { return fromReader(r, size, o.read) }

// A reading makes something of a file whose nodes have been checked.
type reading[T any] func(*gltf.File, []gltf.Node) (*T, error)

func fromPath[T any](path string, read reading[T]) (*T, error) {
	r, size, err := gltf.OpenRegular(path)
	if err != nil {
		return nil, fmt.Errorf("vrm: %w", err)
	}
	defer r.Close()
	result, err := read.from(r, size, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("vrm: %s: %w", path, err)
	}
	return result, nil
}

func fromReader[T any](r io.ReaderAt, size int64, read reading[T]) (*T, error) {
	if r == nil {
		return nil, fmt.Errorf("vrm: the reader is nil: %w", ErrFormat)
	}
	result, err := read.from(r, size, "")
	if err != nil {
		return nil, fmt.Errorf("vrm: %w", err)
	}
	return result, nil
}

// knownExtensions are those that are read, and the families that concern only meshes, textures and materials.
var knownExtensions = []string{
	"VRM", "VRMC_vrm", "VRMC_vrm_animation", "VRMC_node_constraint", gltf.AnimationPointer,
	"VRMC_springBone", "VRMC_springBone_extended_collider", "VRMC_springBone_limit",
	"VRMC_materials_", "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_draco_mesh_compression", "KHR_mesh_quantization",
}

func (read reading[T]) from(r io.ReaderAt, size int64, dir string) (*T, error) {
	file, err := gltf.Read(r, size)
	if err != nil {
		return nil, err
	}
	file.Dir = dir
	file.CheckRequired(knownExtensions...)
	nodes, err := file.Nodes()
	if err != nil {
		return nil, err
	}
	return read(file, nodes)
}

func (o Options) read(file *gltf.File, nodes []gltf.Node) (m *Model, err error) {
	b := newBuilder(nodes)
	b.options, m = o, &Model{}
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
	m.Humanoid, m.FacesBack = readHumanoid(root, len(nodes))
	m.constraints = b.readConstraints(root.Field("nodes"))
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
