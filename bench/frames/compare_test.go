package frames

import (
	"slices"
	"testing"
	"time"
)

// A side does a batch of some milliseconds and returns the number of operations in it.
type side struct {
	name string
	run  func() int
}

// compare alternates the sides. It reports each one's median time for an
// operation, and the median of its ratio to the first.
func compare(b *testing.B, sides ...side) {
	times, ratios := make([][]float64, len(sides)), make([][]float64, len(sides))
	for _, s := range sides {
		s.run()
	}
	for b.Loop() {
		for i, s := range sides {
			start := time.Now()
			operations := s.run()
			ns := float64(time.Since(start)) / float64(operations)
			times[i] = append(times[i], ns)
			ratios[i] = append(ratios[i], ns/times[0][len(times[0])-1])
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, s := range sides {
		if b.ReportMetric(median(times[i]), s.name+"-ns"); i > 0 {
			b.ReportMetric(median(ratios[i]), s.name+"/"+sides[0].name)
		}
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func check(b *testing.B, err error) {
	if err != nil {
		b.Helper()
		b.Fatal(err)
	}
}
