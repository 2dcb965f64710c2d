package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/mem"
	"github.com/slate/slate/physics"
)

const stepsPerSnapshot = 30

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A simulation is the child's side.
type simulation struct {
	*exchange
	progress
	world  *physics.World
	bodies []physics.BodyPose
	cubes  [cubes]physics.Body
}

// child steps the world until the parent closes its standard input, as dying does too.
func child() {
	go func() {
		io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	s := &simulation{exchange: exchangeIn(must(mem.OpenShared(os.NewFile(3, "exchange"))))}
	s.world = must(physics.NewWorld(must(slate.New(slate.Config{})), physics.Config{Gravity: geom.Vec3{Y: -10}, NoSleep: true}))
	s.build()
	if n := s.snapshots.Load(); n > 0 {
		from := &s.places[n%2]
		check(s.world.Restore(from.bytes[:from.size]))
		s.progress = from.progress
	}
	// Handles do not carry over between processes, but user data does.
	for _, b := range must(s.world.Bodies(nil)) {
		if b.UserData > 0 {
			s.cubes[b.UserData-1] = b.Body
		}
	}
	for due := time.Now(); ; time.Sleep(time.Until(due)) {
		start := time.Now()
		s.step()
		s.cost(s.steps).Store(int64(time.Since(start)))
		due = due.Add(time.Duration(s.period.Load()))
	}
}

func (s *simulation) build() {
	floor, cube := must(physics.NewBox(geom.Vec3{X: 500, Y: 1, Z: 500})), must(physics.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}))
	must(s.world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: floor, Pos: geom.Vec3{Y: -1}}))
	n := uint64(0)
	for layer := range layers {
		side, y := layers-layer, float32(layer)
		for i := range side * side {
			n++
			pos := geom.Vec3{X: float32(i%side) + y/2, Y: y + 0.5, Z: float32(i/side) + y/2}
			must(s.world.AddBody(physics.BodyDef{Shape: cube, Pos: pos, Mass: 1, UserData: n}))
		}
	}
}

func (s *simulation) step() {
	for sent := s.sent.Load(); s.progress.commands < sent; s.progress.commands++ {
		c := s.exchange.commands[s.progress.commands%maxCommands]
		check(s.world.AddImpulse(s.cubes[c.cube], c.impulse, geom.Vec3{}))
	}
	check(s.world.Step(1. / 60))
	s.steps++

	spare := s.spareFrame()
	f := &s.frames[spare]
	f.progress = s.progress
	s.bodies = must(s.world.Bodies(s.bodies[:0]))
	for _, b := range s.bodies {
		if b.UserData > 0 {
			f.poses[b.UserData-1] = geom.Transform{Pos: b.Pos, Rot: b.Rot}
		}
	}
	s.publish(spare)
	if s.steps%stepsPerSnapshot == 0 {
		s.save()
	}
}

func (s *simulation) save() {
	to := &s.places[(s.snapshots.Load()+1)%2]
	to.progress, to.size = s.progress, len(must(s.world.Save(to.bytes[:0])))
	if to.size > len(to.bytes) {
		check(fmt.Errorf("a snapshot of %d bytes does not fit in %d", to.size, len(to.bytes)))
	}
	s.snapshots.Add(1)
	s.saved.Store(s.progress.commands)
}
