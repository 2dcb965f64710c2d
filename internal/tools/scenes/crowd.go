package scenes

import (
	"bytes"
	_ "embed"
	"math"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
)

var (
	//go:embed rigs/crowd.gltf
	crowdFile []byte
	//go:embed rigs/crowd_colliders.gltf
	crowdCollidersFile []byte
)

// SwayPeriod is the number of frames after which Sway repeats.
const SwayPeriod = 1200

// stagger is how many frames each character of a crowd is ahead of the one before.
const stagger = 17

// wave returns the sine and cosine, at a frame, of a motion with the given cycles to a SwayPeriod.
func wave(cycles, frame int) (sin, cos float32) {
	return geom.SinCos(float32(frame%SwayPeriod*cycles%SwayPeriod) * (2 * math.Pi / SwayPeriod))
}

// Sway returns a character's placement at a frame of 1/60 s: it rocks, bobs and turns on the spot.
func Sway(frame int) geom.Transform {
	x, _ := wave(14, frame)
	_, y := wave(26, frame)
	_, z := wave(9, frame)
	yaw, _ := wave(8, frame)
	return geom.Transform{Pos: vec(x, 1-y, 1-z).Mul(vec(0.3, 0.04, 0.25)), Rot: geom.AxisAngle(vec(0, 1, 0), 0.9*yaw)}
}

// OfRig returns a scene in which one character of the rig sways.
func OfRig(name string, rig *bones.Rig) Scene {
	return Scene{Name: name, Steps: 600, Warmup: 1, Build: func(s *Sim, _ Size) { s.sway(rig, 1) }}
}

// sway adds n characters and places them before each step.
func (s *Sim) sway(rig *bones.Rig, n int) {
	motion := make([]geom.Transform, SwayPeriod)
	for frame := range motion {
		motion[frame] = Sway(frame)
	}
	handles, places := make([]bones.Character, n), make([]geom.Transform, n)
	for i := range handles {
		handles[i] = s.AddCharacter(rig, motion[stagger*i%SwayPeriod])
	}
	s.Before = func() {
		for i := range places {
			places[i] = motion[s.swayFrame(i)]
		}
		s.OK(s.Bones.PlaceAll(handles, places))
	}
}

// swayFrame returns the frame that character i reaches in the step in progress.
func (s *Sim) swayFrame(i int) int { return (s.Steps + 1 + stagger*i) % SwayPeriod }

func (s *Sim) readRig(file []byte) *bones.Rig {
	model, err := vrm.Read(bytes.NewReader(file), int64(len(file)))
	if !s.OK(err) {
		return nil
	}
	return model.Rig
}

func crowdSize(size Size) int { return Pick(size, 50, 3) }

func crowd(s *Sim, size Size)          { s.sway(s.readRig(crowdFile), crowdSize(size)) }
func crowdColliders(s *Sim, size Size) { s.sway(s.readRig(crowdCollidersFile), crowdSize(size)) }
func crowd5000(s *Sim, size Size)      { s.sway(s.readRig(crowdCollidersFile), Pick(size, 5000, 20)) }

func crowdDynamic(s *Sim, size Size) {
	springs := s.readRig(crowdFile)
	if springs == nil {
		return
	}
	def, params := springs.Def(), bones.DefaultDynamicParams()
	params.Force = vec(0, -0.001, 0)
	for _, spring := range def.Springs {
		def.DynamicBones = append(def.DynamicBones, bones.DynamicBone{Roots: []int{spring.Joints[0].Node}, Params: params})
	}
	def.Springs = nil
	rig, err := bones.NewRig(def)
	s.OK(err)
	s.sway(rig, crowdSize(size))
}

// crowdPosed also bends each spine, nodes 1 to 5, and takes back every world matrix.
func crowdPosed(s *Sim, size Size) {
	crowdColliders(s, size)
	if s.err != nil {
		return
	}
	spines := make([][5]geom.Quat, SwayPeriod)
	for frame := range spines {
		for node := range spines[frame] {
			bend, _ := wave(10+3*node, frame)
			spines[frame][node] = geom.AxisAngle(vec(2, node-2, 1), 0.1*bend)
		}
	}
	place := s.Before
	s.Before = func() {
		place()
		for i, c := range s.Characters {
			s.OK(s.Bones.SetRotations(c.Handle, 1, spines[s.swayFrame(i)][:]))
		}
	}
	nodes := s.Characters[0].Rig.NumNodes()
	matrices := make([]geom.Affine, nodes*len(s.Characters))
	s.After = func() {
		for i, c := range s.Characters {
			s.OK(s.Bones.WorldMatrices(c.Handle, matrices[i*nodes:][:nodes]))
		}
	}
}
