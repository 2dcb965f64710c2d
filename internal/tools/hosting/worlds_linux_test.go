package hosting

import (
	"runtime"
	"testing"

	"github.com/slate/slate/internal/systest"
	"github.com/slate/slate/mem"
)

// mapped returns the KiB of writable memory that are not Go's own.
func mapped(t *testing.T) int {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return systest.Status(t, "VmData") - int(stats.Sys>>10)
}

func TestThreadsAndMappingsStayBounded(t *testing.T) {
	total, alive := 1000, 128
	if *full {
		total, alive = 100_000, 1000
	} else if !systest.InChild(t) {
		return
	}
	threads, mappings, before := systest.Status(t, "Threads"), systest.Mappings(t), mapped(t)
	cycleWorlds(t, total, alive, func() {
		threads, mappings = systest.Status(t, "Threads")-threads, systest.Mappings(t)-mappings
		t.Logf("%d more threads, %d more mappings and %d KiB mapped", threads, mappings, mapped(t)-before)
		// Each goroutine may have had a thread in a system call, and has a frame.
		if threads > 64+8+runtime.NumCPU() || mappings > 2*alive+64+4*threads {
			t.Error("too many")
		}
	})
	const stackKiB = 8400 // of a thread, in builds with cgo
	if left := mapped(t) - before; mem.Mapped && left > 16<<10+threads*stackKiB {
		t.Errorf("%d KiB are still mapped", left)
	}
}
