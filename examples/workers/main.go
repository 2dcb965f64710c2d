// Workers uses Slate's runtime alone, under an engine's own system: raindrops fall in a
// parallel loop, and each worker lists their splashes in scratch memory that lasts one frame.
package main

import (
	"fmt"
	"log"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
)

const (
	drops = 100_000
	top   = 5 // metres
	dt    = 1.0 / 60
)

// Types in an arena hold no pointers.
type (
	drop   struct{ height, speed float32 }
	splash struct{ speed float32 }
)

type rain struct {
	drops    []drop
	splashes []arena.List[splash] // one list for each worker, good until the frame ends
	fall     func(w *slate.Worker, lo, hi int)
}

func (r *rain) fallRange(w *slate.Worker, lo, hi int) {
	splashes := &r.splashes[w.Index()]
	for i := lo; i < hi; i++ {
		d := &r.drops[i]
		d.speed += 10 * dt
		d.height -= d.speed * dt
		if d.height < 0 {
			if len(splashes.Items()) == 0 {
				*splashes = arena.NewList[splash](w.Scratch(), 64)
			}
			splashes.Append(splash{d.speed})
			*d = drop{height: top}
		}
	}
}

// step runs one frame, and returns the number of splashes and the speed of the hardest.
func (r *rain) step(rt *slate.Runtime) (count int, hardest float32, err error) {
	frame, err := rt.Begin()
	if err != nil {
		return 0, 0, err
	}
	clear(r.splashes)
	frame.For(len(r.drops), 4096, r.fall)
	for i := range r.splashes {
		for _, s := range r.splashes[i].Items() {
			count, hardest = count+1, max(hardest, s.speed)
		}
	}
	return count, hardest, frame.End() // the lists are gone, at no cost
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

	// What outlives the frame goes in a store, which is off the Go heap too.
	store := rt.NewStore()
	defer store.Close()
	block, err := arena.Grow[drop](store, "drops", nil, drops)
	if err != nil {
		return err
	}
	r := &rain{drops: block[:drops], splashes: make([]arena.List[splash], rt.Workers())}
	r.fall = r.fallRange // bound once: making a func value each frame would allocate
	for i := range r.drops {
		r.drops[i].height = top * float32(i) / drops
	}

	for frame := 1; frame <= 120; frame++ {
		count, hardest, err := r.step(rt)
		if err != nil {
			return err
		}
		if frame%20 == 0 {
			fmt.Printf("frame %3d: %4d splashes, the hardest at %.1f m/s\n", frame, count, hardest)
		}
	}
	scratch := rt.Scratch()
	fmt.Printf("scratch peaked at %d bytes; Config.Scratch: %d would do\n", scratch.Peak, scratch.Recommended())
	return nil
}
