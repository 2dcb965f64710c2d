package physics

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

func TestShapesRefuseBadArguments(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	refusal := func(_ *Shape, err error) error { return err }
	corners := []geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}}
	for _, c := range []struct {
		err, want error
		names     string
	}{
		{refusal(NewSphere(nan)), ErrNotFinite, "radius"},
		{refusal(NewSphere(0)), ErrInvalid, "radius"},
		{refusal(NewSphere(1e6)), ErrInvalid, "radius"},
		{refusal(NewBox(geom.Vec3{X: 1, Y: -1, Z: 1})), ErrInvalid, "half extent"},
		{refusal(NewBox(geom.Vec3{X: 1, Y: 1, Z: inf})), ErrNotFinite, "half extent"},
		{refusal(NewCapsule(geom.Vec3{}, geom.Vec3{Y: nan}, 1)), ErrNotFinite, "end"},
		{refusal(NewCapsule(geom.Vec3{X: 1e30}, geom.Vec3{}, 1)), ErrInvalid, "end"},
		{refusal(NewCapsule(geom.Vec3{}, geom.Vec3{Y: 1}, -1)), ErrInvalid, "radius"},
		{refusal(NewHull(nil)), ErrInvalid, "at least 4"},
		{refusal(NewHull(append(corners, geom.Vec3{Z: -inf}))), ErrNotFinite, "point 4"},
		{refusal(NewHull([]geom.Vec3{{}, {X: 1e-9}, {Y: 1e-9}, {Z: 1e-9}})), ErrInvalid, "radius"},
		{refusal(NewHull(make([]geom.Vec3, maxHullPoints+1))), ErrLimit, "points"},
		{refusal(NewMesh(append(corners, geom.Vec3{X: nan}), [][3]uint32{{0, 1, 4}})), ErrNotFinite, "vertex 4"},
	} {
		if !errors.Is(c.err, c.want) || !strings.Contains(c.err.Error(), c.names) {
			t.Errorf("got %v, want %v naming %q", c.err, c.want, c.names)
		}
	}
}

func TestShapesSurviveTheWire(t *testing.T) {
	r := shapetest.New(1)
	cloud := make([]geom.Vec3, 300)
	for i := range cloud {
		cloud[i] = r.Direction()
	}
	hashes := map[uint64]bool{}
	check := func(s *Shape, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		if hashes[s.hash] {
			t.Error("two shapes share a hash")
		}
		hashes[s.hash] = true
		var w wire.Writer
		appendShape(&w, s)
		whole := wire.Reader{Buf: w.Buf}
		if got := readShape(&whole); whole.End() != nil || !reflect.DeepEqual(got, s) {
			t.Errorf("read back a different shape: %v", whole.Err)
		}
		for _, n := range []int{0, 4, len(w.Buf) - 1} {
			if cut := (wire.Reader{Buf: w.Buf[:n]}); readShape(&cut) != nil || cut.Err == nil {
				t.Errorf("read a shape from %d of %d bytes", n, len(w.Buf))
			}
		}
	}
	check(NewSphere(1))
	check(NewSphere(2))
	check(NewCapsule(geom.Vec3{}, geom.Vec3{}, 1))
	check(NewCapsule(cloud[0], cloud[1], 1))
	check(NewBox(geom.Vec3{X: 1, Y: 2, Z: 3}))
	check(NewHull(cloud[:20]))
	check(NewHull(cloud))
	check(NewMesh(cloud[:4], [][3]uint32{{0, 1, 2}, {2, 1, 3}}))
}
