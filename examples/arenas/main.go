// Arenas uses Slate's memory and workers without its physics: a particle
// system whose frames make no garbage.
package main

import (
	"fmt"
	"log"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
)

type particle struct{ height, speed float32 }

// A fountain keeps its particles in a store, and each frame's splashes in scratch.
type fountain struct {
	particles []particle
	splashes  []arena.List[int32] // by worker
	move      func(w *slate.Worker, lo, hi int)
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	rt, err := slate.New(slate.Config{Workers: slate.Auto})
	if err != nil {
		return err
	}
	defer rt.Close()
	unpin, _ := rt.PinCaller() // where pinning is refused, run unpinned
	defer unpin()

	store := rt.NewStore()
	defer store.Close()
	s := &fountain{splashes: make([]arena.List[int32], rt.Workers())}
	s.move = s.moveRange // bound once, as binding a method allocates
	const count = 100_000
	if s.particles, err = arena.Grow(store, "particles", s.particles, count); err != nil {
		return err
	}
	for i := range count {
		s.particles = append(s.particles, particle{speed: float32(1+i%500) / 50})
	}

	total := 0
	for range 120 {
		splashes, err := s.step(rt)
		if err != nil {
			return err
		}
		total += splashes
	}
	fmt.Printf("%d splashes on %d workers; %d KiB in the store, and Config.Scratch could be %d KiB\n",
		total, rt.Workers(), store.Bytes()>>10, rt.Scratch().Recommended()>>10)
	return nil
}

// step runs a frame and returns the number of particles that hit the water.
func (s *fountain) step(rt *slate.Runtime) (splashes int, err error) {
	frame, err := rt.Begin()
	if err != nil {
		return 0, err
	}
	frame.For(len(s.particles), 4096, s.move)
	for worker := range s.splashes {
		for _, i := range s.splashes[worker].Items() {
			s.particles[i] = particle{speed: 5}
			splashes++
		}
		s.splashes[worker] = arena.List[int32]{} // its memory goes with the frame
	}
	return splashes, frame.End()
}

func (s *fountain) moveRange(w *slate.Worker, lo, hi int) {
	const dt, gravity = 1.0 / 60, 10
	splashes := s.splashes[w.Index()]
	if splashes.Len() == 0 {
		splashes = arena.NewList[int32](w.Scratch(), 64)
	}
	for i := lo; i < hi; i++ {
		p := &s.particles[i]
		p.speed -= gravity * dt
		if p.height += p.speed * dt; p.height < 0 {
			splashes.Append(int32(i))
		}
	}
	s.splashes[w.Index()] = splashes
}
