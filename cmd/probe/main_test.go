package main

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/affinity"
	"github.com/slate/slate/internal/tools/cli"
)

func probe(ctx context.Context, args ...string) (code int, output string) {
	var out strings.Builder
	return cli.Run(ctx, "probe", run, args, &out, &out), out.String()
}

func TestExitCodes(t *testing.T) {
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		args, output string
		code         int
	}{
		{"-h", "Usage: probe", 0},
		{"-version", "probe ", 0},
		{"-jsno", "-json", cli.ExitUsage},
		{"cpu", `"cpu"`, cli.ExitUsage},
		{"-json", "interrupted", cli.ExitInterrupted},
	} {
		if code, output := probe(interrupted, c.args); code != c.code || !strings.Contains(output, c.output) {
			t.Errorf("%s: exit %d, %q", c.args, code, output)
		}
	}
}

func TestJSON(t *testing.T) {
	if testing.Short() {
		t.Skip("measures for a second")
	}
	code, output := probe(t.Context(), "-json")
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(output), &fields); code != 0 || err != nil {
		t.Fatalf("exit %d, %v:\n%s", code, err, output)
	}
	for _, name := range []string{"kernels", "cpus", "numa_nodes", "huge_pages", "pinning", "recommended", "advice"} {
		if fields[name] == nil {
			t.Errorf("no %s", name)
		}
	}
	var r slate.Report
	if err := json.Unmarshal([]byte(output), &r); err != nil {
		t.Fatal(err)
	}
	if m := r.Measured; min(m.ArenaAllocNs, m.HeapAllocNs, m.ReadGBps, m.WriteGBps, m.LatencyNs, m.GFlops, m.JitterMaxUs) <= 0 {
		t.Errorf("%+v", m)
	}
	rt, err := slate.New(r.Recommended)
	if err != nil {
		t.Fatal(err)
	}
	rt.Close()
}

func TestText(t *testing.T) {
	r := slate.Report{
		Pinning:     slate.Trial{Detail: "not permitted"},
		Recommended: slate.Config{Workers: 3, NoPin: true},
		Advice:      []string{"Allow it."},
	}
	for id := range 8 {
		r.Topology.CPUs = append(r.Topology.CPUs, affinity.CPU{ID: id, Core: id % 4, Allowed: id != 3 && id != 5, Isolated: id == 7})
		r.Topology.Caches = append(r.Topology.Caches, affinity.Cache{Level: 1 + id/6, Bytes: 32 << 10})
	}
	got := text(&r)
	for _, want := range []string{
		"1 package, 1 NUMA node, 4 cores, 8 CPUs", "L1 6 × 32 KiB, L2 2 × 32 KiB", "Allowed       0-2,4,6-7", "Isolated      7",
		"no: not permitted", "not measured", "slate.Config{Workers: 3, NoPin: true}", "- Allow it.",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}
