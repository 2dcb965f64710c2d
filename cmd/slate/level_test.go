package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/slate/slate/internal/tools/cli"
)

func writeLevel(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// islands has two floors, in centimetres, with a void between them.
const islands = "o west\nv 0 0 0\nv 0 0 4000\nv 1500 0 4000\nv 1500 0 0\nf 1 2 3 4\no east\nv 5000 0 0\nv 5000 0 4000\nv 6500 0 4000\nv 6500 0 0\nf 5 6 7 8\n"

func TestBodiesDropOnALevelsFloors(t *testing.T) {
	path := writeLevel(t, "islands.obj", islands)
	var out bytes.Buffer
	var got struct {
		Triangles, Bodies, Fell, Touching int
	}
	glb := filepath.Join(t.TempDir(), "recorded.glb")
	if err := dispatch(t.Context(), []string{"run", path, "-unit", "0.01", "-drop", "20", "-steps", "45", "-json", "-o", glb}, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(out.Bytes(), &got); err != nil || got.Triangles != 4 || got.Bodies != 22 || got.Fell != 0 || got.Touching < 18 {
		t.Errorf("%v: %+v", err, got)
	}
	for _, file := range []string{path, glb} {
		if out.Reset(); dispatch(t.Context(), []string{"inspect", file}, &out, io.Discard) != nil || !bytes.Contains(out.Bytes(), []byte("east: static")) {
			t.Errorf("inspecting %s: %s", file, &out)
		}
	}
}

func TestLevelsThatCannotRun(t *testing.T) {
	wantExit(t, cli.ExitFailure, "nothing to simulate", "run", writeLevel(t, "empty.gltf", `{"asset": {"version": "2.0"}, "nodes": [{}]}`))
	// A damaged avatar is not taken for a level.
	wantExit(t, cli.ExitFailure, "VRMC_springBone.springs", "run", writeLevel(t, "a.gltf", `{"nodes": [{}], "extensions": {"VRMC_springBone": {"springs": 1}}}`))
	wantExit(t, cli.ExitFailure, "missing port", "view", "tray", "-small", "-listen", "8080")
	wantExit(t, cli.ExitUsage, "for a level's file", "run", "demo", "-drop", "5")
	wantExit(t, cli.ExitUsage, "-drop is -1", "run", writeLevel(t, "a.obj", islands), "-drop", "-1")
}
