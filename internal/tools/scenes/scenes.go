// Package scenes builds, runs and judges the scenes that the commands, tests and benchmarks
// share. It uses only Slate's public API, and builds the same bits on every machine.
//
// large_pyramid, many_pyramids, joint_grid, convex_pile, rain, the trees, washer, junkyard and
// large_world restate the benchmarks of Box3D (Erin Catto, MIT licence); pyramid3d, convex_vs_mesh,
// high_speed and characters those of Jolt (Jorrit Rouwe, MIT).
package scenes

import (
	"slices"

	"github.com/slate/slate/internal/tools/suggest"
)

// Dt is the length of every step, in seconds.
const Dt = 1.0 / 60

// Size chooses between a scene as benchmarked and a miniature of it.
type Size bool

const (
	Full  Size = false
	Small Size = true // some tens of bodies, all in action within 100 steps: quick under an emulator
)

// Pick returns whichever value suits the size.
func Pick[T any](size Size, full, small T) T {
	if size == Small {
		return small
	}
	return full
}

// A Scene says how to fill a Sim and how long to run it.
type Scene struct {
	Name, About string
	Steps       int
	Warmup      int // the first steps, which are not timed
	Build       func(*Sim, Size)
}

// All lists the built-in scenes.
var All = []Scene{
	{"demo", "ragdolls with ponytails and crates tumbling down a hillside, runners and a car", 540, 1, demo},
	{"large_pyramid", "5,050 cubes in one island", 200, 1, largePyramid},
	{"many_pyramids", "196 pyramids of 55 cubes", 100, 1, manyPyramids},
	{"joint_grid", "a net of 10,000 spheres and 19,800 ball joints", 100, 1, jointGrid},
	{"rain", "300 ragdolls falling on meshes", 400, 1, rain},
	{"convex_pile", "5,120 hulls of 32 points", 500, 1, convexPile},
	{"pyramid3d", "1,240 cubes in a square pyramid", 500, 1, pyramid3D},
	{"convex_vs_mesh", "1,764 mixed shapes on 20,000 triangles", 500, 1, convexVsMesh},
	{"trees100", "50 trunks of 22 prisms falling on a mesh of 1 m cells", 500, 1, trees(1)},
	{"trees50", "the same on cells of 50 cm", 500, 1, trees(2)},
	{"trees25", "the same on cells of 25 cm", 500, 1, trees(4)},
	{"washer", "8,000 small cubes in a turning drum of 40 hulls", 1000, 1, washer},
	{"junkyard", "a plough through 10,584 rocks", 500, 1, junkyard},
	{"large_world", "spheres dropped on a million static boxes", 500, 1, largeWorld},
	{"high_speed", "5,000 bullets at 250 m/s in a closed room", 500, 1, highSpeed},
	{"characters", "100 characters running over hills and stairs, among cubes", 500, 1, characters},
	{"traffic", "500 cars in ten lanes on a height field", 500, 1, traffic},
	{"tumble", "1,024 mixed shapes tumbling on bumpy triangles of 25 cm", 300, 1, tumble},
	{"drum", "3,000 mixed shapes tumbling in a turning drum", 500, 1, drum},
	{"tray", "1,000 cubes on one dynamic tray", 300, 1, tray},
	{"cranes", "200 weights of a tonne, each swinging on 20 links of 1 kg", 300, 1, cranes},
	{"crowd", "50 characters with 45 VRM joints each", 1500, 300, crowd},
	{"crowd_colliders", "the crowd with four colliders each", 1500, 300, crowdColliders},
	{"crowd_5000", "5,000 characters with colliders", 400, 300, crowd5000},
	{"crowd_dynamic", "the crowd under the Dynamic Bone model", 1500, 300, crowdDynamic},
	{"crowd_posed", "crowd_colliders, posed and read back as by an engine", 1500, 300, crowdPosed},
}

// Find returns the built-in scene of that name, or an error that proposes the nearest.
func Find(name string) (Scene, error) {
	var names []string
	for _, scene := range All {
		names = append(names, scene.Name)
	}
	if i := slices.Index(names, name); i >= 0 {
		return All[i], nil
	}
	return Scene{}, suggest.Unknown("scene", name, names)
}
