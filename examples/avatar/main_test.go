package main

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestFigureFallsAndItsChainsLieOnTheFloor(t *testing.T) {
	var out strings.Builder
	if err := run(&out, nil); err != nil {
		t.Fatal(err)
	}
	var seconds, along, up, lowest float32
	for line := range strings.Lines(out.String()) {
		if _, err := fmt.Sscanf(line, "%f s: the head is %f m along and %f m up, and the lowest tip %f m up", &seconds, &along, &up, &lowest); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		if lowest < 0.015 || seconds <= 1 && up < 1.4 {
			t.Error(line)
		}
	}
	if along < 4 || up > 0.5 || lowest > 0.025 {
		t.Errorf("it does not end on the floor beyond the crate:\n%s", &out)
	}
}

func TestSkirtIsLinkedAllRound(t *testing.T) {
	model, err := newFigure()
	if err == nil {
		err = linkSkirt(model)
	}
	if cloths := model.Rig.Def().Cloths; err != nil || len(cloths) != 1 || len(cloths[0].Chains) != 10 || !cloths[0].Closed {
		t.Errorf("the cloths are %+v, with the error %v", cloths, err)
	}
}

func TestFilesPlay(t *testing.T) {
	const dir = "../../bones/vrm/testdata/humanoid/"
	if err := run(io.Discard, []string{dir + "avatar.gltf", dir + "dance.vrma"}); err != nil {
		t.Error(err)
	}
}
