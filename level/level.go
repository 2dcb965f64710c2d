// Package level loads a designer's file into a physics world: .glb, .gltf, .obj, or a height map in a .png.
//
// A file is read once into a [Level], which is immutable, and then added to any number of worlds
// any number of times. Plain geometry becomes static meshes. Godot's name suffixes and the glTF
// extensions KHR_physics_rigid_bodies and OMI_physics_body make bodies, triggers and joints.
// What is left out or approximated is listed in Level.Warnings; docs/levels.md has the rules.
//
// Files may be untrusted. Nothing outside a file's own folder is opened, and a level may have
// 512 MiB of files, 100,000 nodes and 10,000,000 triangles in its distinct shapes.
package level

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/physics"
)

// An error in reading wraps one of these, or the failure to open or read. A bad argument wraps one of package physics.
var (
	// ErrFormat reports a file that is damaged, or of a kind that is not read.
	ErrFormat = gltf.ErrFormat
	// ErrLimit reports a file that exceeds a limit.
	ErrLimit = gltf.ErrLimit
	// ErrEmpty reports a file without a body.
	ErrEmpty = errors.New("nothing to simulate")
)

// A Level is the bodies and joints of a file. Goroutines may share one.
type Level struct {
	_ struct{}

	// Names has the name of each body's node or object, in the order of Instance.Bodies.
	// The static body that anchors joints to the world has none.
	Names []string
	// Triangles counts those of the static and kinematic meshes, once for each node that has them.
	Triangles int
	// Bounds is a box around every shape, in metres.
	Bounds geom.Bounds
	// Warnings says what was left out or approximated, and where.
	Warnings []string

	bodies []body
	joints []joint
	apart  [][2]int // bodies that do not collide, since a joint that limits nothing joins them
	forms  []form
	shapes []*physics.Shape // of forms, at a scale of 1
	byName map[string][]int

	// The shapes at the last other scale. A world keeps one copy of equal shapes, so this only saves time.
	mu     sync.Mutex
	scale  float32
	scaled []*physics.Shape
}

// Options change how a level is read. The zero Options are those of Open and OpenFS.
type Options struct {
	_ struct{}

	// Unit is the length in metres of the file's unit, such as 0.01 for centimetres. Zero means 1.
	// A height map's pixels are one unit apart.
	Unit float32
	// Height is how far a height map's white is above its black, in metres. Zero means 100.
	Height float32
	// AllSolid makes static meshes of unmarked geometry even in a file that marks its colliders.
	AllSolid bool
	// FirstLayer is the lowest of the layers that the file's collision filters take. Zero means 32.
	// Give levels with different filters different layers, if they share a world.
	FirstLayer uint8
}

// Open reads the level in the file at path.
func Open(path string) (*Level, error) { return Options{}.Open(path) }

// OpenFS reads the level in the named file of fsys.
func OpenFS(fsys fs.FS, name string) (*Level, error) { return Options{}.OpenFS(fsys, name) }

// Open is the function Open with these options.
func (o Options) Open(path string) (*Level, error) {
	return o.read(path, diskFolder(filepath.Dir(path)), func() ([]byte, error) { return readPath(path) })
}

// OpenFS is the function OpenFS with these options.
func (o Options) OpenFS(fsys fs.FS, name string) (*Level, error) {
	if fsys == nil {
		return nil, fmt.Errorf("level: the file system is nil: %w", physics.ErrInvalid)
	}
	return o.read(name, fsFolder(fsys, path.Dir(name)), func() ([]byte, error) { return readFile(fsys, name) })
}

func (o Options) read(name string, linked folder, contents func() ([]byte, error)) (*Level, error) {
	o.Unit, o.Height, o.FirstLayer = cmp.Or(o.Unit, 1), cmp.Or(o.Height, 100), cmp.Or(o.FirstLayer, 32)
	if err := cmp.Or(checkPositive("Options.Unit", o.Unit), checkPositive("Options.Height", o.Height)); err != nil {
		return nil, err
	}
	if o.FirstLayer >= layers {
		return nil, fmt.Errorf("level: Options.FirstLayer is %d, not under %d: %w", o.FirstLayer, layers, physics.ErrInvalid)
	}
	data, err := contents()
	if err != nil {
		return nil, fmt.Errorf("level: %w", err)
	}
	b := newBuilder(o)
	switch strings.ToLower(filepath.Ext(name)) {
	case ".obj":
		err = b.readOBJ(data)
	case ".png":
		err = b.readHeightMap(data)
	default:
		err = b.readGLTF(data, linked)
	}
	if err == nil {
		err = b.finish()
	}
	if err != nil {
		return nil, fmt.Errorf("level: %s: %w", name, err)
	}
	return b.Level, nil
}

func checkPositive(what string, x float32) error {
	const least, most = 1e-6, 1e6
	if !(x >= least && x <= most) {
		return fmt.Errorf("level: %s is %v, not from %v to %v: %w", what, x, least, most, physics.ErrInvalid)
	}
	return nil
}
