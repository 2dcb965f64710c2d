// Rollback is a 60 Hz server loop. A player's input reaches it some ticks late, so it rewinds to
// the tick that the input was meant for and replays. It ends in agreement with the player's own world.
package main

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const (
	rate    = 60 // ticks a second
	window  = 16 // ticks that can be rewound
	latency = 6  // ticks that an input takes to arrive
)

// A match is a ball, a stack of crates, and what it takes to go back in time.
type match struct {
	world     *physics.World
	ball      physics.Body
	tick      int               // the next one to run
	kicks     map[int]geom.Vec3 // the inputs, by tick
	snapshots [window][]byte    // of the world before each recent tick
}

func newMatch(rt *slate.Runtime) (*match, error) {
	floor, err1 := physics.NewBox(geom.Vec3{X: 20, Y: 1, Z: 20})
	crate, err2 := physics.NewBox(geom.Vec3{X: 0.3, Y: 0.3, Z: 0.3})
	sphere, err3 := physics.NewSphere(0.5)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	world, err := physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}})
	if err != nil {
		return nil, err
	}
	add := func(def physics.BodyDef) physics.Body {
		body, failure := world.AddBody(def)
		err = errors.Join(err, failure)
		return body
	}
	add(physics.BodyDef{Kind: physics.Static, Shape: floor, Pos: geom.Vec3{Y: -1}})
	for i := range 5 {
		add(physics.BodyDef{Shape: crate, Pos: geom.Vec3{X: 3, Y: 0.3 + 0.6*float32(i)}})
	}
	ball := add(physics.BodyDef{Shape: sphere, Pos: geom.Vec3{Y: 0.5}})
	if err != nil {
		return nil, errors.Join(err, world.Close())
	}
	return &match{world: world, ball: ball, kicks: map[int]geom.Vec3{}}, nil
}

// advance saves the world, then runs one tick with whatever input is known for it.
func (m *match) advance() (err error) {
	slot := &m.snapshots[m.tick%window]
	if *slot, err = m.world.Save((*slot)[:0]); err != nil {
		return err
	}
	if kick, ok := m.kicks[m.tick]; ok {
		if err := m.world.SetVelocity(m.ball, kick, geom.Vec3{}); err != nil {
			return err
		}
	}
	m.tick++
	return m.world.Step(1.0 / rate)
}

// receive takes an input, and replays the ticks that have run without it.
func (m *match) receive(tick int, kick geom.Vec3) error {
	now := m.tick
	if tick < max(now-window, 0) {
		return fmt.Errorf("the input for tick %d came too late, at %d", tick, now)
	}
	m.kicks[tick] = kick
	if tick >= now {
		return nil
	}
	err := m.world.Restore(m.snapshots[tick%window])
	for m.tick = tick; m.tick < now && err == nil; {
		err = m.advance()
	}
	return err
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	rt, err := slate.New(slate.Config{}) // one worker, and no thread of its own
	if err != nil {
		return err
	}
	defer rt.Close()
	server, err := newMatch(rt)
	if err != nil {
		return err
	}
	defer server.world.Close()
	player, err := newMatch(rt)
	if err != nil {
		return err
	}
	defer player.world.Close()
	player.kicks[10] = geom.Vec3{X: 9, Y: 2}
	player.kicks[50] = geom.Vec3{X: -3, Y: 4, Z: 1}

	clock := time.NewTicker(time.Second / rate)
	defer clock.Stop()
	for now := range 90 {
		<-clock.C
		if kick, ok := player.kicks[now-latency]; ok {
			fmt.Printf("tick %d: replaying from tick %d for a late kick\n", now, now-latency)
			if err := server.receive(now-latency, kick); err != nil {
				return err
			}
		}
		if err := errors.Join(server.advance(), player.advance()); err != nil {
			return err
		}
	}

	ours, err1 := server.world.Hash()
	theirs, err2 := player.world.Hash()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	if ours != theirs {
		return fmt.Errorf("the server has hash %016x and the player %016x", ours, theirs)
	}
	fmt.Printf("server and player agree on hash %016x\n", ours)
	return nil
}
