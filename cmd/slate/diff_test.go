package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func TestDiffNamesABodyAndAField(t *testing.T) {
	rt, err := slate.New(slate.Config{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	t.Chdir(t.TempDir())
	for name, speed := range map[string]float32{"a": 1, "same": 1, "b": 1.5} {
		w, err := physics.NewWorld(rt, physics.Config{})
		_, added := w.AddBody(physics.BodyDef{Vel: geom.Vec3{Y: speed}})
		data, saved := w.Save(nil)
		if err := errors.Join(err, added, saved, w.Close(), os.WriteFile(name, data, 0o600), os.WriteFile("cut", data[:50], 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args string
		code int
		says string
	}{
		{"a same", 0, "the same state"}, {"a same -json", 0, `"same": true`},
		{"a b", 1, "body with ID 1: Vel.Y is 1 in the first and 1.5 in the second"}, {"a b -json", 1, `"field": "Vel.Y"`},
		{"a cut", 1, "the second: it is truncated"}, {"a absent", 1, "absent"}, {"a", 2, "two files"},
	} {
		if code, out := slateSays(t, strings.Fields("diff "+c.args)...); code != c.code || !strings.Contains(out, c.says) {
			t.Errorf("slate diff %s: exit %d, want %d and %q in:\n%s", c.args, code, c.code, c.says, out)
		}
	}
}
