package collider

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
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
		{refusal(NewSphere(nan)), check.ErrNotFinite, "radius"},
		{refusal(NewSphere(0)), check.ErrInvalid, "radius"},
		{refusal(NewSphere(1e6)), check.ErrInvalid, "radius"},
		{refusal(NewBox(geom.Vec3{X: 1, Y: -1, Z: 1})), check.ErrInvalid, "half extent"},
		{refusal(NewBox(geom.Vec3{X: 1, Y: 1, Z: inf})), check.ErrNotFinite, "half extent"},
		{refusal(NewCapsule(geom.Vec3{}, geom.Vec3{Y: nan}, 1)), check.ErrNotFinite, "end"},
		{refusal(NewCapsule(geom.Vec3{X: 1e30}, geom.Vec3{}, 1)), check.ErrInvalid, "end"},
		{refusal(NewCapsule(geom.Vec3{}, geom.Vec3{Y: 1}, -1)), check.ErrInvalid, "radius"},
		{refusal(NewHull(nil)), check.ErrInvalid, "at least 4"},
		{refusal(NewHull(append(corners, geom.Vec3{Z: -inf}))), check.ErrNotFinite, "point 4"},
		{refusal(NewHull([]geom.Vec3{{}, {X: 1e-9}, {Y: 1e-9}, {Z: 1e-9}})), check.ErrInvalid, "radius"},
		{refusal(NewHull(make([]geom.Vec3, maxHullPoints+1))), check.ErrLimit, "points"},
		{refusal(NewMesh(append(corners, geom.Vec3{X: nan}), [][3]uint32{{0, 1, 4}})), check.ErrNotFinite, "vertex 4"},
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
	roundTrip := func(s *Shape, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		if hashes[s.hash] {
			t.Error("two shapes share a hash")
		}
		hashes[s.hash] = true
		var w wire.Writer
		s.Append(&w)
		whole := wire.Reader{Buf: w.Buf}
		if got := Read(&whole, nil); whole.End() != nil || !reflect.DeepEqual(got, s) {
			t.Errorf("read back a different shape: %v", whole.Err)
		}
		for _, n := range []int{0, 4, len(w.Buf) - 1} {
			if cut := (wire.Reader{Buf: w.Buf[:n]}); Read(&cut, nil) != nil || cut.Err == nil {
				t.Errorf("read a shape from %d of %d bytes", n, len(w.Buf))
			}
		}
	}
	roundTrip(NewSphere(1))
	roundTrip(NewSphere(2))
	roundTrip(NewCapsule(geom.Vec3{}, geom.Vec3{}, 1))
	roundTrip(NewCapsule(cloud[0], cloud[1], 1))
	roundTrip(NewBox(geom.Vec3{X: 1, Y: 2, Z: 3}))
	roundTrip(NewHull(cloud[:20]))
	roundTrip(NewHull(cloud))
	roundTrip(NewMesh(cloud[:4], [][3]uint32{{0, 1, 2}, {2, 1, 3}}))
}
