package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slate/slate/internal/tools/bake"
	"github.com/slate/slate/internal/tools/cli"
)

const capsuleRig = "../../bones/vrm/testdata/capsule.gltf"

// wantExit runs a command line and checks its exit code and a part of what it prints.
func wantExit(t *testing.T, code int, says string, args ...string) string {
	t.Helper()
	var out strings.Builder
	if got := cli.Run(t.Context(), "slate", dispatch, args, &out, &out); got != code || !strings.Contains(out.String(), says) {
		t.Errorf("%q exited with %d and printed %q; want %d and %q", args, got, out.String(), code, says)
	}
	return out.String()
}

func TestBakeThenInspect(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.glb")
	wantExit(t, 0, `"sway_springs": 0.5 s, 31 keys`, "bake", capsuleRig, "-o", out, "-seconds", "0.5")
	for _, says := range []string{"    2      j0 *\n", "sway_springs: 0.5 s", "j0 > j1 > j2 > j3 > tip", "capsule on anchor", "Warnings: 0"} {
		wantExit(t, 0, says, "inspect", out)
	}
	var report bake.Report
	if err := json.Unmarshal([]byte(wantExit(t, 0, "", "inspect", out, "-json")), &report); err != nil || len(report.Nodes) != 7 || len(report.Clips) != 1 {
		t.Errorf("the JSON report is %+v, error %v", report, err)
	}
}

func TestBakeExitCodes(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.glb")
	for says, flags := range map[string]string{
		"give one input":             "extra more",
		"must end in":                "-o out.fbx",
		"-damping needs a -chain":    "-damping 0.5",
		"from 0 to 1":                "-chain j0 -damping NaN",
		`did you mean "damping"`:     "-chain j0,dampng=1",
		"NODE,RADIUS":                "-chain j0 -collider anchor",
		"a clip has its own length":  "-clip 0 -seconds 2",
		"-seconds is -1: give more ": "-seconds -1",
	} {
		wantExit(t, cli.ExitUsage, says, append([]string{"bake", capsuleRig, "-o", out}, strings.Fields(flags)...)...)
	}
	wantExit(t, cli.ExitUsage, "give one file", "inspect")
	wantExit(t, cli.ExitFailure, "absent.vrm", "inspect", "absent.vrm")
	wantExit(t, cli.ExitFailure, `did you mean "anchor"`, "bake", capsuleRig, "-o", out, "-chain", "ankhor")
	wantExit(t, 0, "-elasticity", "bake", "-h")
}

func TestChainsOverrideTheSharedSettings(t *testing.T) {
	_, _, opts, err := parseBake(strings.Fields("in -o out.glb -chain a,b,end=0,damping=0.25 -chain c -damping 0.5"), nil)
	first, second := bake.DefaultChain(), bake.DefaultChain()
	first.Root, first.End, first.Damping = "a,b", 0, 0.25
	second.Root, second.Damping = "c", 0.5
	if err != nil || len(opts.Chains) != 2 || opts.Chains[0] != first || opts.Chains[1] != second {
		t.Errorf("got %+v, error %v", opts.Chains, err)
	}
}

func TestAnAvatarIsRunAndBakedWithAnAnimation(t *testing.T) {
	const avatar, dance = "../../bones/vrm/testdata/humanoid/avatar.gltf", "../../bones/vrm/testdata/humanoid/dance.vrma"
	out := filepath.Join(t.TempDir(), "out.vrm")
	wantExit(t, 0, `"steps": 120`, "run", avatar, dance, "-json")
	wantExit(t, 0, `"dance_springs": 2 s`, "bake", avatar, dance, "-o", out, "-drop-springs")
	wantExit(t, 0, "Chains: 0", "inspect", out)
	wantExit(t, 0, `"steps": 300`, "run", out, "-clip", "dance_springs", "-steps", "300", "-json")
	wantExit(t, cli.ExitFailure, "the model has no humanoid", "run", capsuleRig, dance)
	wantExit(t, cli.ExitFailure, "has no clips", "bake", dance, avatar, "-o", out)
	wantExit(t, cli.ExitUsage, "built-in scene", "run", "crowd", dance)
}
