package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slate/slate"
	"github.com/slate/slate/affinity"
)

// notable are the features that the text shows. The JSON has them all.
var notable = []string{"SSE42", "AVX", "AVX2", "FMA3", "AVX512F", "ASIMD", "ATOMICS", "SVE", "HYPERVISOR"}

func text(r *slate.Report) string {
	var b strings.Builder
	row := func(name, format string, args ...any) {
		fmt.Fprintf(&b, "  %-14s%s\n", name, fmt.Sprintf(format, args...))
	}
	tried := func(name string, t slate.Trial) {
		if t.OK {
			row(name, "yes: %s", t.Detail)
		} else {
			row(name, "no: %s", t.Detail)
		}
	}
	measured := func(name string, value float64, format string, args ...any) {
		if value == 0 {
			row(name, "not measured")
		} else {
			row(name, format, append([]any{value}, args...)...)
		}
	}

	t := r.Topology
	features := slices.DeleteFunc(slices.Clone(notable), func(f string) bool { return !slices.Contains(r.Features, f) })
	b.WriteString("Machine\n")
	row("CPU", "%s, %s", cmp.Or(r.CPU, "unknown"), r.Target)
	row("Features", "%s", cmp.Or(strings.Join(features, " "), "none of note"))
	row("Topology", "%s, %s, %s, %s", count(t.Packages(), "package"), count(t.Nodes(), "NUMA node"), count(t.Cores(), "core"), count(len(t.CPUs), "CPU"))
	row("Caches", "%s", cmp.Or(caches(t.Caches), "unknown"))
	row("Allowed", "%s", ranges(t, func(c affinity.CPU) bool { return c.Allowed }))
	if list := ranges(t, func(c affinity.CPU) bool { return c.Efficient }); list != "" {
		row("Efficiency", "%s", list)
	}
	if list := ranges(t, func(c affinity.CPU) bool { return c.Isolated }); list != "" {
		row("Isolated", "%s", list)
	}
	if t.Quota > 0 {
		row("Quota", "%g CPUs", t.Quota)
	}
	row("Kernels", "%s", r.Kernels)

	b.WriteString("\nTried\n")
	tried("Self-test", r.SelfTest)
	tried("Huge pages", r.HugePages)
	tried("NUMA binding", r.NUMABinding)
	tried("Locking", r.Locking)
	tried("Pinning", r.Pinning)

	m := r.Measured
	b.WriteString("\nMeasured on one thread\n")
	measured("Allocation", m.ArenaAllocNs, "%.1f ns in an arena, %.1f ns with new (64 zeroed bytes)", m.HeapAllocNs)
	measured("Bandwidth", m.ReadGBps, "%.1f GB/s reading, %.1f GB/s writing", m.WriteGBps)
	measured("Latency", m.LatencyNs, "%.0f ns")
	measured("Arithmetic", m.GFlops, "%.1f GFLOP/s (float32, unfused)")
	measured("Barrier", m.BarrierNs, "%.0f ns between two workers")
	measured("Jitter", m.JitterMaxUs, "%.0f µs at most, %.0f µs at p99 (on 100 µs of work)", m.JitterP99Us)

	fmt.Fprintf(&b, "\nRecommended\n  %s\n\nAdvice\n", literal(r.Recommended))
	for _, advice := range r.Advice {
		fmt.Fprintf(&b, "  - %s\n", advice)
	}
	if len(r.Advice) == 0 {
		b.WriteString("  Nothing is missing.\n")
	}
	return b.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// caches describes each kind of cache once, as in "L2 8 × 1024 KiB".
func caches(all []affinity.Cache) string {
	var kinds [][2]int
	counts := map[[2]int]int{}
	for _, c := range all {
		kind := [2]int{c.Level, c.Bytes}
		if counts[kind]++; counts[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	var parts []string
	for _, kind := range kinds {
		parts = append(parts, fmt.Sprintf("L%d %d × %d KiB", kind[0], counts[kind], kind[1]>>10))
	}
	return strings.Join(parts, ", ")
}

// ranges lists the chosen CPUs, as in "0-3,8".
func ranges(t affinity.Topology, chosen func(affinity.CPU) bool) string {
	var parts []string
	first, last := 0, -2
	for _, c := range t.CPUs {
		switch {
		case !chosen(c):
			continue
		case c.ID == last+1:
			parts[len(parts)-1] = fmt.Sprintf("%d-%d", first, c.ID)
		default:
			first, parts = c.ID, append(parts, fmt.Sprint(c.ID))
		}
		last = c.ID
	}
	return strings.Join(parts, ",")
}

// literal writes the config as Go source.
func literal(c slate.Config) string {
	source := fmt.Sprint("slate.Config{Workers: ", c.Workers)
	if c.NoPin {
		source += ", NoPin: true"
	}
	if c.HugePages {
		source += ", HugePages: true"
	}
	return source + "}"
}
