package bake

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/internal/tools/scenes"
)

const (
	// rate is the steps, and keys, a second. A clip gets the nearest rate that divides its length.
	rate = 60
	// settleFrames is how long springs get, before a clip's first key, to forget how they started.
	settleFrames = 3 * rate
	// MaxSeconds is the longest motion that is baked.
	MaxSeconds = 3600
)

// A motion is what drives the character: a clip, or the sway.
type motion struct {
	name     string
	index    int       // of the clip, if it is the file's own; or -1
	clip     *vrm.Clip // nil for the sway
	seconds  float32
	frames   int // the last key; the first is 0
	loops    bool
	warnings []string
}

func (s *Source) motion(opts *Options) (*motion, error) {
	m := &motion{name: "sway", index: -1, seconds: opts.Seconds}
	if opts.Clip != "" || opts.Animation != "" {
		opened, err := scenes.OpenMotion(s.model, cmp.Or(opts.Animation, s.path), opts.Clip, opts.Animation != "")
		if err != nil {
			return nil, err
		}
		m.clip, m.seconds, m.warnings = opened.Clip, opened.Clip.Seconds(), opened.Warnings
		if opts.Animation == "" {
			m.index, m.name = opened.Index, cmp.Or(m.clip.Name, fmt.Sprintf("clip%d", opened.Index))
		} else {
			m.name = strings.TrimSuffix(filepath.Base(opts.Animation), filepath.Ext(opts.Animation))
		}
		m.loops = !opts.Once && m.seconds > 0 && endsAsItStarts(m.clip, s.model.Rig.RestPose())
	}
	if !(m.seconds <= MaxSeconds) {
		return nil, fmt.Errorf("%s lasts %v s, more than %d: %w", m.name, m.seconds, MaxSeconds, gltf.ErrLimit)
	}
	if m.seconds > 0 {
		m.frames = max(1, int(math.Round(float64(m.seconds)*rate)))
	}
	if m.clip == nil {
		m.seconds = float32(m.frames) / rate
	}
	return m, nil
}

// endsAsItStarts allows for the small mismatch that hand-made cycles have.
func endsAsItStarts(clip *vrm.Clip, first []bones.Pose) bool {
	const (
		sameTurn = 0.9995 // the cosine of half of 3.6°
		sameSize = 0.02   // a share of the skeleton's longest offset
	)
	last := slices.Clone(first)
	if clip.Sample(0, first) != nil || clip.Sample(clip.Seconds(), last) != nil {
		return false
	}
	var size, moved float32
	for i, a := range first {
		b := last[i]
		if math.Abs(float64(a.Rot.Dot(b.Rot))) < sameTurn || a.Scale.Sub(b.Scale).Len() > sameSize*a.Scale.Len() {
			return false
		}
		size, moved = max(size, a.Pos.Len()), max(moved, a.Pos.Sub(b.Pos).Len())
	}
	return moved <= sameSize*size
}

// dt returns the length of a step.
func (m *motion) dt() float32 {
	if m.frames == 0 || m.clip == nil {
		return 1.0 / rate
	}
	return m.seconds / float32(m.frames)
}

// start returns the frame at which to begin simulating. The sway begins at rest.
func (m *motion) start() int {
	if m.clip == nil {
		return 0
	}
	return -settleFrames
}

// time returns the moment of a frame. Before frame 0, a loop is already playing and any other clip waits.
func (m *motion) time(frame int) float32 {
	if frame < 0 && m.loops {
		frame = (frame%m.frames + m.frames) % m.frames
	}
	if frame <= 0 {
		return 0
	}
	return float32(float64(m.seconds) * float64(frame) / float64(m.frames))
}

// at updates the pose to a frame, and returns the character's placement.
func (m *motion) at(frame int, pose []bones.Pose) (geom.Transform, error) {
	if m.clip == nil {
		return scenes.Sway(frame), nil
	}
	return geom.Transform{Rot: geom.Identity()}, m.clip.Sample(m.time(frame), pose)
}
