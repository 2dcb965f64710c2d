package bones

import (
	"errors"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
)

func TestRigsWithOneHashAreToldApart(t *testing.T) {
	want := func(err, want error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Fatalf("got %v, want %v", err, want)
		}
	}
	rt, err := slate.New(slate.Config{})
	want(err, nil)
	defer rt.Close()
	var rigs [2]*Rig
	var systems [2]*System
	for i := range rigs {
		rigs[i], err = NewRig(RigDef{Nodes: []Node{{Parent: -1, Pos: geom.Vec3{X: float32(i)}}}})
		want(err, nil)
		rigs[i].baked().ID = 1
		systems[i], err = NewSystem(rt, Config{})
		want(err, nil)
		defer systems[i].Close()
		_, err = systems[i].Add(rigs[i], geom.Transform{})
		want(err, nil)
	}
	_, err = systems[0].Add(rigs[1], geom.Transform{})
	want(err, ErrInvalid)
	want(systems[0].Retain(rigs[1]), ErrInvalid)
	snapshot, err := systems[1].SaveAll(nil)
	want(err, nil)
	want(systems[0].Restore(snapshot), ErrSnapshot)
}
