package scenes

import (
	"cmp"
	"fmt"
	"math"

	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/tools/suggest"
)

// A Motion is one clip of a file, ready to play on a model.
type Motion struct {
	Clip     *vrm.Clip
	Index    int // among its file's clips
	Warnings []string
}

// OpenMotion reads a clip by its name or number, or the first if that is empty. If retarget is set, the file is not the
// model's own.
func OpenMotion(model *vrm.Model, path, name string, retarget bool) (*Motion, error) {
	animation, err := vrm.OpenAnimation(path)
	if err != nil {
		return nil, err
	}
	if len(animation.Clips) == 0 {
		return nil, fmt.Errorf("%s has no clips", path)
	}
	names := make([]string, len(animation.Clips))
	for i, clip := range animation.Clips {
		names[i] = clip.Name
	}
	m := &Motion{Warnings: animation.Warnings}
	if name != "" {
		if m.Index, err = suggest.Find("clip", name, names); err != nil {
			return nil, err
		}
	}
	if m.Clip = animation.Clips[m.Index]; retarget {
		if m.Clip, err = model.Retarget(m.Clip); err != nil {
			return nil, fmt.Errorf("%s cannot be played on the avatar: %w", path, err)
		}
	}
	return m, nil
}

// OfClip returns a scene in which a model plays a clip: once, or in a loop if the run is longer.
func OfClip(name string, model *vrm.Model, clip *vrm.Clip) Scene {
	steps := int(min(max(math.Round(float64(clip.Seconds())/Dt), 1), MaxSteps))
	return Scene{Name: name, Steps: steps, Warmup: 1, Build: func(s *Sim, _ Size) {
		pose, c := model.Rig.RestPose(), s.AddCharacter(model.Rig, geom.Transform{})
		show := func(step int) error {
			return cmp.Or(clip.Sample(float32(step)*Dt, pose), model.SetPose(s.Bones, c, pose))
		}
		s.OK(cmp.Or(show(0), s.Bones.Reset(c)))
		s.Before = func() {
			if s.Steps > 0 && s.Steps%steps == 0 { // the clip starts again, and the chains are not to feel the jump
				s.OK(cmp.Or(show(0), s.Bones.Teleport(c, geom.Transform{})))
			}
			s.OK(show(s.Steps%steps + 1))
		}
	}}
}
