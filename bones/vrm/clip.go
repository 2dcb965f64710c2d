package vrm

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/internal/gltf"
)

// An Animation is the clips of a file.
type Animation struct {
	_ struct{}

	// Clips are in the file's order, and move the file's own nodes. For another model, see Model.Retarget.
	Clips []*Clip
	// Warnings says what was forgiven, and where.
	Warnings []string
}

// OpenAnimation reads the clips of the file at path: a .vrma, or a model that has clips of its own. Keys that a .gltf
// keeps in another file are read if that is in its folder, or below.
func OpenAnimation(path string) (*Animation, error) { return fromPath(path, readAnimation) }

// ReadAnimation is OpenAnimation for a file of the given size in r. It opens no other file.
func ReadAnimation(r io.ReaderAt, size int64) (*Animation, error) {
	return fromReader(r, size, readAnimation)
}

func readAnimation(file *gltf.File, nodes []gltf.Node) (*Animation, error) {
	source := readSource(file.Root(), nodes)
	keys, err := file.AllClips()
	if err != nil {
		return nil, err
	}
	a := &Animation{}
	for _, k := range keys {
		a.Clips = append(a.Clips, &Clip{Name: k.Name, nodes: len(nodes), keys: k, tracks: k.Tracks, source: source})
	}
	if len(keys) == 0 {
		file.Root().Warnf("has no clips")
	}
	a.Warnings = file.Warnings()
	return a, nil
}

// readSource reads the humanoid that a file's clips move, if it has one.
func readSource(root gltf.Value, nodes []gltf.Node) *tPose {
	var humanoid map[string]int
	var facesBack bool
	extension := root.Extension("VRMC_vrm_animation")
	if extension.Exists() {
		humanoid = readHumanBones(extension, len(nodes))
	} else {
		humanoid, facesBack = readHumanoid(root, len(nodes))
	}
	if humanoid == nil {
		return nil
	}
	source := newTPose(rigNodes(nodes), humanoid, facesBack)
	if extension.Exists() && !(source.hipsHeight > minHipsHeight) {
		extension.Field("humanoid").Warnf("has no hips above the ground at rest; their travel is not scaled to the avatar")
	}
	return source
}

// A Clip is an animation of a model's nodes. It holds no time of its own, so characters and goroutines may share one.
type Clip struct {
	Name string

	nodes  int // of the model
	keys   *gltf.Clip
	source *tPose // of the file that the keys come from, or nil

	// A clip plays its tracks as they are, or else is retargeted.
	tracks []gltf.Track
	human  []humanChannel
	hips   hipsChannel
}

// track returns the last of the file's tracks for a property of one of its nodes, or nil.
func (c *Clip) track(node int, path string) *gltf.Track {
	for i, t := range slices.Backward(c.keys.Tracks) {
		if t.Node == node && t.Path == path {
			return &c.keys.Tracks[i]
		}
	}
	return nil
}

// Seconds returns the time of the last key.
func (c *Clip) Seconds() float32 {
	if c == nil || c.keys == nil {
		return 0
	}
	return c.keys.Seconds
}

// Wrap returns the time within the clip, from 0 up to Seconds, at which a loop is after playing for any time, forwards or
// backwards.
func (c *Clip) Wrap(seconds float32) float32 {
	length := c.Seconds()
	if length == 0 {
		return 0
	}
	if seconds = float32(math.Mod(float64(seconds), float64(length))); seconds < 0 {
		seconds += length
	}
	if seconds == length {
		return 0
	}
	return seconds
}

// Nodes returns the nodes that the clip moves, in ascending order.
func (c *Clip) Nodes() (nodes []int) {
	if c == nil {
		return nil
	}
	for i := range c.tracks {
		nodes = append(nodes, c.tracks[i].Node)
	}
	for i := range c.human {
		nodes = append(nodes, c.human[i].node)
	}
	if c.hips.track != nil {
		nodes = append(nodes, c.hips.node)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// Sample overwrites what the clip animates in a pose of all the model's nodes, such as Rig.RestPose returns, and leaves
// the rest as it is. Before its start and after its end the clip holds still. Sample allocates nothing.
func (c *Clip) Sample(seconds float32, pose []bones.Pose) error {
	switch {
	case c == nil || c.keys == nil:
		return fmt.Errorf("vrm: the clip does not come from a file: %w", bones.ErrInvalid)
	case len(pose) != c.nodes:
		return fmt.Errorf("vrm: the pose has %d nodes and the clip's model %d; retarget a clip of another file: %w", len(pose), c.nodes, bones.ErrInvalid)
	case seconds-seconds != 0:
		return fmt.Errorf("vrm: seconds is %v: %w", seconds, bones.ErrNotFinite)
	}
	for i := range c.tracks {
		switch t := &c.tracks[i]; t.Path {
		case gltf.Rotation:
			pose[t.Node].Rot = t.Quat(seconds)
		case gltf.Translation:
			pose[t.Node].Pos = t.Vec3(seconds)
		default:
			pose[t.Node].Scale = t.Vec3(seconds)
		}
	}
	for i := range c.human {
		pose[c.human[i].node].Rot = c.human[i].sample(seconds)
	}
	if h := &c.hips; h.track != nil {
		pose[h.node].Pos = h.toTarget.Apply(h.track.Vec3(seconds))
	}
	return nil
}

// Blend sets dst to a mix of two poses: a at a weight of 0, and b at 1. Rotations turn evenly, the short way.
// The three have one length, and dst may be a or b. Blend allocates nothing.
func Blend(a, b []bones.Pose, weight float32, dst []bones.Pose) error {
	switch {
	case len(a) != len(dst) || len(b) != len(dst):
		return fmt.Errorf("vrm: poses of %d and %d nodes cannot be blended into one of %d: %w", len(a), len(b), len(dst), bones.ErrInvalid)
	case weight-weight != 0:
		return fmt.Errorf("vrm: weight is %v: %w", weight, bones.ErrNotFinite)
	case weight < 0 || weight > 1:
		return fmt.Errorf("vrm: weight is %v, outside 0 to 1: %w", weight, bones.ErrInvalid)
	case weight == 0:
		copy(dst, a)
	case weight == 1:
		copy(dst, b)
	default:
		for i := range dst {
			rot := a[i].Rot
			if rot != b[i].Rot {
				rot = gltf.Slerp(rot.Normalize(), b[i].Rot.Normalize(), weight)
			}
			dst[i] = bones.Pose{Pos: a[i].Pos.Lerp(b[i].Pos, weight), Rot: rot, Scale: a[i].Scale.Lerp(b[i].Scale, weight)}
		}
	}
	return nil
}
