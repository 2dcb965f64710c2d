package arena

import (
	"bytes"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"
)

func openPartitions(t testing.TB, config Config, nodes ...int) *Partitions {
	t.Helper()
	p, err := OpenPartitions(config, nodes)
	check(t, err)
	t.Cleanup(func() { check(t, p.Close()) })
	return p
}

// runFrames takes the given bytes from each partition in each of n frames.
func runFrames(p *Partitions, n int, needs ...int) {
	for range n {
		for i, need := range needs {
			p.At(i).Alloc(need)
			p.At(i).Reset()
		}
		p.Rebalance()
	}
}

func TestBudgetFollowsRecentUse(t *testing.T) {
	const budget = 1 << 20
	var log bytes.Buffer
	logger := slog.New(slog.NewTextHandler(&log, nil))
	for _, config := range []Config{{Size: budget, Logger: logger}, {Buffer: make([]byte, budget+1)[1:], Logger: logger}} {
		p := openPartitions(t, config, -1, 0, -1)
		for _, needs := range [][]int{{1000, 900 << 10, 1000}, {1000, 1000, 900 << 10}, {300 << 10, 300 << 10, 300 << 10}} {
			runFrames(p, 3*window, needs...)
			before := p.Stats().Overflows
			if runFrames(p, 10, needs...); p.Stats().Overflows != before || before == 0 {
				t.Errorf("%v overflows: %+v", needs, p.Stats())
			}
			if got := p.Stats().Capacity; got > budget || got < budget-2*line {
				t.Errorf("the capacity is %d", got)
			}
		}
		if memory := p.At(1).config.Memory; !memory.Bind || p.At(2).config.Memory.Bind {
			t.Error("a partition has changed nodes")
		}
	}
	if log.Len() > 0 {
		t.Errorf("a budget that suffices logged %q", log.String())
	}
}

func TestBudgetMovesAtOnce(t *testing.T) {
	p := openPartitions(t, Config{Size: 1 << 20, Logger: silent}, -1, -1)
	runFrames(p, 10, 900<<10, 1000)
	if runFrames(p, 10, 1000, 900<<10); p.At(0).Stats().Overflows > 1 || p.At(1).Stats().Overflows > 2*cooldownFrames {
		t.Errorf("%+v and %+v", p.At(0).Stats(), p.At(1).Stats())
	}
}

func TestSmallBudgetWarnsOnceAndSettles(t *testing.T) {
	var log bytes.Buffer
	p := openPartitions(t, Config{Size: 64 << 10, Logger: slog.New(slog.NewTextHandler(&log, nil))}, -1, -1)
	runFrames(p, 20, 100<<10, 300<<10)
	shares := [2]int{p.At(0).Stats().Capacity, p.At(1).Stats().Capacity}
	if runFrames(p, 50, 101<<10, 299<<10); shares[0] != p.At(0).Stats().Capacity || shares[1] < 2*shares[0] {
		t.Errorf("the shares were %v and are %v", shares, p.shares)
	}
	if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), "recommended=491520") {
		t.Errorf("logged %q", log.String())
	}
}

func TestPartitionsOfABufferNeverShareALine(t *testing.T) {
	seeds(t, func(t *testing.T, r *rand.Rand) {
		p := openPartitions(t, Config{Logger: silent}, -1, -1, -1, -1)
		buffer := make([]byte, 8+r.IntN(1<<r.IntN(17)))[r.IntN(8):]
		check(t, p.SetBuffer(buffer))
		for range 20 {
			runFrames(p, 2, r.IntN(100), r.IntN(1000), r.IntN(10000), r.IntN(1<<r.IntN(17)))
			end := address(buffer)
			for _, a := range p.arenas {
				if len(a.primary) > 0 {
					if address(a.primary) < end || address(a.primary)%line != 0 {
						t.Fatalf("a partition starts at %#x after one that ends at %#x", address(a.primary), end)
					}
					end = address(a.primary) + uintptr(len(a.primary))
				}
			}
			if end > address(buffer)+uintptr(len(buffer)) {
				t.Fatal("the partitions pass the buffer's end")
			}
		}
	})
}

func TestTinyBudgets(t *testing.T) {
	for _, size := range []int{1, 63, 64, 200} {
		p := openPartitions(t, Config{Size: size, Logger: silent}, -1, -1, -1)
		if runFrames(p, 10, 10, 500, 10); p.Stats().Capacity > size {
			t.Errorf("a budget of %d has %+v", size, p.Stats())
		}
	}
}

func TestBusyPartitionsAreLeftAlone(t *testing.T) {
	p := openPartitions(t, Config{Size: 64 << 10, Logger: silent}, -1, -1)
	kept := New[int](p.At(0))
	p.At(1).Alloc(40 << 10)
	p.At(1).Reset()
	p.Rebalance()
	if *kept = 1; p.At(0).Used() == 0 {
		t.Error("a partition in use was moved")
	}
}

func TestUnusedPartitionShrinks(t *testing.T) {
	p := openPartitions(t, Config{}, -1, -1)
	runFrames(p, 1, 10, 1<<20)
	p.At(1).usage.since = p.At(1).usage.since.Add(-shrinkTime)
	if runFrames(p, shrinkFrames, 10); p.At(1).Stats().Capacity > 64<<10 {
		t.Errorf("%+v", p.At(1).Stats())
	}
}
