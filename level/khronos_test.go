package level_test

import (
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/level"
	"github.com/slate/slate/physics"
)

var khronosDir = flag.String("khronos", "", "a checkout of github.com/eoineoineoin/glTF_Physics")

// A history has the states of a file's moving bodies at the start, and after each step of three seconds.
type history [][]physics.BodyState

func (h history) start(i int) physics.BodyState { return h[i][0] }
func (h history) end(i int) physics.BodyState   { return h[i][len(h[i])-1] }

// most returns the greatest value that f has for body i.
func (h history) most(i int, f func(physics.BodyState) float32) float32 {
	most := float32(math.Inf(-1))
	for _, s := range h[i] {
		most = max(most, f(s))
	}
	return most
}

func (h history) rise(i int) float32 {
	return h.most(i, func(s physics.BodyState) float32 { return s.Vel.Y })
}
func (h history) moved(i int) geom.Vec3 { return h.end(i).Pos.Sub(h.start(i).Pos) }
func (h history) turned(i int) float32 {
	return h.most(i, func(s physics.BodyState) float32 {
		return 1 - max(s.Rot.Dot(h.start(i).Rot), -s.Rot.Dot(h.start(i).Rot))
	})
}

// holds reports whether each point of body 0 stays within 3 cm of where it starts.
func (h history) holds(points ...geom.Vec3) bool {
	for _, p := range points {
		local := h.start(0).Rot.Unrotate(p.Sub(h.start(0).Pos))
		if h.most(0, func(s physics.BodyState) float32 { return s.Pos.Add(s.Rot.Rotate(local)).Sub(p).Len() }) > 0.03 {
			return false
		}
	}
	return true
}

func same(a, b geom.Vec3) bool { return a.Sub(b).Len() < 0.05 }

// behaves reports whether a file of a group does what the group's README says.
func behaves(s *stage, h history, group string, n int) bool {
	x, y, z := vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)
	var joint physics.JointState
	if len(s.Joints) > 0 {
		joint = must(s.world.JointState(s.Joints[0]))
	}
	pivot := joint.FrameA.Pos
	hinged := func(axis geom.Vec3) bool { return joint.Kind == physics.JointHinge && h.holds(pivot, pivot.Add(axis)) }
	switch group {
	case "ColliderTypeMatrix":
		const top = -0.5 // of the lowest of the static shapes
		return h.end(0).Pos.Y > top-0.01 && h.moved(0).Y < 0
	case "CollisionFilter":
		return h.end(0).Pos.Y > 0 && h.end(1).Pos.Y < h.end(0).Pos.Y-1
	case "Materials":
		if n == 2 {
			return h.moved(0).Len() > 1 && h.moved(1).Len() < h.moved(0).Len()/2
		}
		return h.rise(1) > h.rise(0)+2
	case "MotionProperties":
		end := h.end(0)
		return [...]bool{
			h.holds(x, y, z), same(h.moved(0), x.Scale(3)), same(end.AngVel, x), same(h.moved(0), x.Scale(3)), same(end.AngVel, x), h.holds(x, y, z),
			len(h) == 4 && h.moved(3).X > 1.5*h.moved(2).X, h.turned(0) < 1e-6 && h.moved(0).Y < -1,
		}[n]
	}
	return [...]bool{
		h.holds(x, y, z), joint.Kind == physics.JointBall && h.holds(pivot), hinged(x), hinged(z), hinged(z), // the frames of 03 have their y along z
		near(joint.Position, -2, 0.03), near(joint.Position, 1, 0.05), joint.Position > 0.5 && joint.Position < 1.03,
		hinged(x) && h.turned(0) > 0.1, hinged(x) && near(joint.Speed, 1.57, 0.05), joint.Position > 1.7 && joint.Position < 2.03,
	}[n]
}

func TestKhronosTests(t *testing.T) {
	if *khronosDir == "" {
		t.Skip("needs -khronos")
	}
	for group, files := range map[string]int{"ColliderTypeMatrix": 36, "CollisionFilter": 4, "Joint": 11, "Materials": 3, "MotionProperties": 8} {
		for n := range files {
			name := fmt.Sprintf("RigidBodies_%s_%02d", group, n)
			t.Run(name, func(t *testing.T) {
				s := place(t, must(level.Open(filepath.Join(*khronosDir, "tests", "RigidBodies_"+group, name+".gltf"))), level.Placement{})
				var h history
				for step := range 181 {
					i := 0
					for _, b := range s.Bodies {
						if state := must(s.world.State(b)); state.Kind != physics.Static {
							if step == 0 {
								h = append(h, nil)
							}
							h[i], i = append(h[i], state), i+1
						}
					}
					s.run(1)
				}
				if !behaves(s, h, group, n) {
					t.Errorf("the first body goes from %v to %v; warnings %q", h.start(0).Pos, h.end(0).Pos, s.Warnings)
				}
			})
		}
	}
}

// The sample's screw turns so as to press the balls down. Turned the other way, it lifts them onto the wheel.
func TestKhronosWaterWheel(t *testing.T) {
	if *khronosDir == "" {
		t.Skip("needs -khronos")
	}
	l := must(level.Open(filepath.Join(*khronosDir, "samples", "WaterWheel", "WaterWheel.gltf")))
	world := newWorld(t, physics.Config{Gravity: vec(0, -9.81, 0), NoSleep: true}) // the rim starts slower than bodies fall asleep
	s := &stage{t, l, must(l.Add(world, level.Placement{})), world}
	must(0, s.world.SetVelocity(s.body("ArchimedesScrew_Insert.001"), geom.Vec3{}, vec(0, 6, 0)))
	var fastest float32
	lifted := map[physics.Body]bool{}
	for range 1200 {
		fastest = max(fastest, s.run(1).state("WaterWheel").AngVel.X)
		for n := 4; n <= 9; n++ { // those that start at the bottom
			if name := fmt.Sprintf("GeoSphere003.%03d", n); s.state(name).Pos.Sub(vec(0.057, 0.32, 0.02)).Len() < 0.03 {
				lifted[s.body(name)] = true
			}
		}
	}
	if len(lifted) < 3 || fastest < 0.5 {
		t.Errorf("%d balls reach the wheel, which turns at up to %v rad/s", len(lifted), fastest)
	}
}
