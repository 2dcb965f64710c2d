package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/slate/slate/internal/tools/cli"
)

func TestRunRecordsAndTraces(t *testing.T) {
	motion, trace := filepath.Join(t.TempDir(), "out.glb"), filepath.Join(t.TempDir(), "out.json")
	wantExit(t, 0, "wrote "+trace, "run", "demo", "-small", "-steps", "6", "-workers", "1", "-o", motion, "-trace", trace)
	wantExit(t, 0, "demo: 0.1 s", "inspect", motion)

	var got struct{ TraceEvents []struct{ Name string } }
	data, err := os.ReadFile(trace)
	if err := errors.Join(err, json.Unmarshal(data, &got)); err != nil {
		t.Fatal(err)
	}
	count := map[string]int{}
	for _, e := range got.TraceEvents {
		count[e.Name]++
	}
	if count["bones"] != 6 || count["solve"] != 6 || count["worker 0 scratch"] == 0 {
		t.Errorf("the trace has these events: %v", count)
	}

	wantExit(t, cli.ExitFailure, "never overwritten", "run", motion, "-o", motion)
	wantExit(t, cli.ExitFailure, "cannot write", "run", "demo", "-trace", filepath.Join(trace, "below"))
	wantExit(t, cli.ExitUsage, "must end in .glb", "run", "demo", "-o", trace)
	wantExit(t, cli.ExitUsage, "same file", "run", "demo", "-o", motion, "-trace", motion)
}
