package hosting

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/systest"
	"github.com/slate/slate/physics"
)

// churn is a world and a bone system in which something is replaced at every step.
type churn struct {
	*rand.Rand
	world      *physics.World
	system     *bones.System
	rigs       [2]*bones.Rig
	bodies     [40]physics.Body
	characters [8]bones.Character
	saved      []byte
}

func (c *churn) place() geom.Vec3 {
	return geom.Vec3{X: 8 * c.Float32(), Y: 1 + 4*c.Float32(), Z: 8 * c.Float32()}
}

func (c *churn) replaceBody(i int) {
	if c.bodies[i] != (physics.Body{}) {
		check(c.world.RemoveBody(c.bodies[i]))
	}
	shape := shapes[c.IntN(len(shapes))]
	if c.IntN(4) == 0 {
		shape = must(physics.NewSphere(0.2 + c.Float32()/2)) // one that the world must forget again
	}
	pos := c.place()
	c.bodies[i] = must(c.world.AddBody(physics.BodyDef{Shape: shape, Pos: pos}))
	if other := c.bodies[c.IntN(len(c.bodies))]; c.IntN(4) == 0 && other != (physics.Body{}) && other != c.bodies[i] {
		frame := geom.Transform{Pos: pos}
		must(c.world.AddJoint(other, c.bodies[i], physics.JointDef{FrameA: frame, FrameB: frame, InWorld: true}))
	}
}

func (c *churn) replaceCharacter(i int) {
	if c.characters[i] != (bones.Character{}) {
		check(c.system.Remove(c.characters[i]))
	}
	c.characters[i] = must(c.system.Add(c.rigs[c.IntN(len(c.rigs))], geom.Transform{Pos: c.place()}))
}

func (c *churn) run(steps int) {
	for i := range steps {
		c.replaceBody(c.IntN(len(c.bodies)))
		c.replaceCharacter(c.IntN(len(c.characters)))
		check(c.world.Step(1. / 60))
		check(c.system.Step(1. / 60))
		if i%100 == 0 {
			c.saved = must(c.world.Save(c.saved[:0]))
			check(c.world.Restore(c.saved))
		}
	}
}

func TestMemoryStaysFlatAsThingsComeAndGo(t *testing.T) {
	steps := 5000
	if *full {
		steps = 1_000_000
	} else if !systest.InChild(t) {
		return
	}
	rt := start(t, slate.Config{})
	c := churn{
		Rand:   rand.New(rand.NewPCG(1, 2)),
		world:  must(physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}})),
		system: must(bones.NewSystem(rt, bones.Config{})),
		rigs:   [2]*bones.Rig{must(vrm.Open("../scenes/rigs/crowd.gltf")).Rig, must(vrm.Open("../scenes/rigs/crowd_colliders.gltf")).Rig},
	}
	defer c.world.Close()
	defer c.system.Close()
	must(c.world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: floor, Pos: geom.Vec3{Y: -1}}))
	measure := func() (heap, kept, maps int) {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc), must(c.world.Stats()).Bytes + must(c.system.Stats()).Bytes, mapped(t) << 10
	}
	c.run(steps / 5)
	heap, kept, maps := measure()
	c.run(steps - steps/5)
	heapAfter, keptAfter, mapsAfter := measure()
	t.Logf("bytes after a fifth of %d steps and after all: heap %d and %d, stores %d and %d, mapped %d and %d",
		steps, heap, heapAfter, kept, keptAfter, maps, mapsAfter)
	// A rare crowded step may still double one small array.
	if heapAfter > heap+64<<10 || keptAfter > kept+64<<10 || mapsAfter > maps+1<<20 {
		t.Error("memory grew")
	}
}
