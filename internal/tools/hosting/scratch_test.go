package hosting

import (
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/tools/scenes"
)

func run(t *testing.T, scene scenes.Scene, config slate.Config, options scenes.Options) (*scenes.Result, arena.Stats) {
	t.Helper()
	rt := start(t, config)
	result, err := scenes.Run(t.Context(), scene, rt, options)
	if err != nil {
		t.Fatalf("%s: %v", scene.Name, err)
	}
	return result, rt.Scratch()
}

// dirty returns a buffer in which nothing reads as zero.
func dirty(size int) []byte {
	buffer := make([]byte, size)
	for i := range buffer {
		buffer[i] = 0xa5
	}
	return buffer
}

func TestSameHashWithLittleScratch(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for an emulator")
	}
	roomy := dirty(16 << 20)
	compare := func(scene scenes.Scene, options scenes.Options) (overflows int) {
		want, _ := run(t, scene, slate.Config{Buffer: roomy}, options)
		for _, config := range []slate.Config{{Scratch: 32 << 10}, {Scratch: 32 << 10, Workers: 3, Oversubscribe: true}, {Buffer: dirty(256)}} {
			got, scratch := run(t, scene, config, options)
			if got.Hash != want.Hash {
				t.Errorf("%s on %d workers and %d bytes: hash %s, want %s", scene.Name, got.Workers, scratch.Capacity, got.Hash, want.Hash)
			}
			if config.Scratch > 0 {
				overflows += scratch.Overflows
			}
		}
		return overflows
	}
	for _, scene := range scenes.All {
		compare(scene, scenes.Options{Size: scenes.Small, Steps: 40})
	}
	if compare(must(scenes.Find("pyramid3d")), scenes.Options{Steps: 20}) == 0 {
		t.Error("32 KiB never overflowed")
	}
}

// The estimate is calibrated on the full scenes, which -full runs.
func TestEstimateCoversTheScenes(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for an emulator")
	}
	config, options, closest := slate.Config{}, scenes.Options{Size: scenes.Small, Steps: 100}, 0.0
	if *full {
		config.Workers, options = 2, scenes.Options{}
	}
	for _, scene := range scenes.All {
		result, scratch := run(t, scene, config, options)
		if result.Quality == nil {
			continue
		}
		part := float64(scratch.Peak) / float64(arena.Estimate(result.Bodies))
		t.Logf("%s: %d bytes for %d bodies, %.0f%% of the estimate", scene.Name, scratch.Peak, result.Bodies, 100*part)
		closest = max(closest, part)
	}
	if closest > 1 || closest < 0.25 {
		t.Errorf("the hungriest scene takes %.0f%% of the estimate", 100*closest)
	}
}
