package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/internal/tools/compare"
)

const crowdRig = "../../internal/tools/scenes/rigs/crowd_colliders.gltf"

// slateSays runs the command, and returns its exit code and everything that it printed.
func slateSays(t *testing.T, args ...string) (int, string) {
	var out strings.Builder
	return cli.Run(t.Context(), "slate", dispatch, args, &out, &out), out.String()
}

func TestManners(t *testing.T) {
	for _, c := range []struct {
		args string
		code int
		says string
	}{
		{"-h", 0, "bench"},
		{"help", 0, "bench"},
		{"help run", 0, "large_pyramid"},
		{"-version", 0, "slate "},
		{"bench -h", 0, "-box3d"},
		{"run pyramid3d -small -steps 1", 0, "1 step,"},
		{"run -steps 2 " + crowdRig, 0, "1, with 45 joints"},
		{"", 2, "Commands:"},
		{"rnu", 2, `did you mean "run"?`},
		{"run", 2, "one scene"},
		{"run rain drum", 2, "one scene"},
		{"run large_piramid", 2, `did you mean "large_pyramid"?`},
		{"run rain -steps 0", 2, "-steps is 0"},
		{"run rain -steps 99999999", 2, "from 1 to"},
		{"run rain -workers -1", 2, "-workers is -1"},
		{"run rain -jsno", 2, `did you mean "-json"?`},
		{"run absent.vrm", 1, "absent.vrm"},
		{"run main.go", 1, "main.go"},
		{"run rain -cpuprofile absent/cpu", 1, "absent"},
		{"bench rian", 2, `did you mean "rain"?`},
		{"bench -workers 1,,2", 2, "must list numbers"},
		{"bench -project 0", 2, "-project is"},
		{"run rain -project 8 -workers 2", 2, "leave out -workers"},
		{"bench -repeats 0", 2, "-repeats is 0"},
		{"bench -jolt ./absent", 1, "Jolt"},
		{"bench -o main.go", 1, "not a report"},
		{"bench -o absent/report.json", 1, "absent"},
	} {
		if code, out := slateSays(t, strings.Fields(c.args)...); code != c.code || !strings.Contains(out, c.says) {
			t.Errorf("slate %s: exit %d, want %d and %q in:\n%s", c.args, code, c.code, c.says, out)
		}
	}
}

func TestRunJSON(t *testing.T) {
	const always = "scene steps workers kernels ms_per_step p50_ms p99_ms allocs_per_step hash stages serial_ms loops_per_step "
	for scene, keys := range map[string]struct{ present, absent string }{
		"large_pyramid": {"bodies touching last_dy last_sideways slid fell max_overlap", "peak_gap ns_per_joint"},
		"joint_grid":    {"bodies peak_gap", "ns_per_joint"},
		"crowd":         {"ns_per_joint", "bodies peak_gap"},
	} {
		code, out := slateSays(t, "run", scene, "-small", "-steps", "3", "-workers", "1", "-json")
		var fields map[string]json.RawMessage
		if err := json.Unmarshal([]byte(out), &fields); code != 0 || err != nil {
			t.Fatalf("%s: exit %d, %v:\n%s", scene, code, err, out)
		}
		for key := range strings.FieldsSeq(always + keys.present) {
			if fields[key] == nil {
				t.Errorf("%s lacks %s", scene, key)
			}
		}
		for key := range strings.FieldsSeq(keys.absent) {
			if fields[key] != nil {
				t.Errorf("%s has %s", scene, key)
			}
		}
	}
}

func TestCtrlC(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, args := range []string{"run tray -small", "bench crowd"} {
		if code := cli.Run(ctx, "slate", dispatch, strings.Fields(args), io.Discard, io.Discard); code != cli.ExitInterrupted {
			t.Errorf("slate %s: exit %d", args, code)
		}
	}
}

func TestBenchContinuesItsReport(t *testing.T) {
	if testing.Short() {
		t.Skip("runs a scene at full size")
	}
	path := filepath.Join(t.TempDir(), "report.json")
	var first float64
	for i, repeats := range []string{"1", "2"} {
		code, out := slateSays(t, "bench", "crowd", "-workers", "1", "-project", "", "-repeats", repeats, "-o", path)
		report, err := compare.Load(path)
		if code != 0 || err != nil || !strings.Contains(out, "ns a joint") {
			t.Fatalf("exit %d, %v:\n%s", code, err, out)
		}
		rounds := report.Row("crowd", 1).Rounds
		if i == 0 {
			first = rounds[0]
		}
		if len(rounds) != i+1 || rounds[0] != first {
			t.Errorf("rounds %v after -repeats %s; the first was %v", rounds, repeats, first)
		}
	}
	if err := os.WriteFile(path, []byte(`{"machine": "an abacus"}`), 0o644); err != nil {
		t.Fatal(err)
	}
	if code, out := slateSays(t, "bench", "crowd", "-o", path); code != 1 || !strings.Contains(out, "an abacus") {
		t.Errorf("continued another machine's report: exit %d:\n%s", code, out)
	}
}
