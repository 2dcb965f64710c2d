package physics_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"reflect"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// everyShape returns one of each kind and variety.
func everyShape() []*physics.Shape {
	r := shapetest.New(1)
	field, mesh := roughField(r, 6, 5)
	vertices, triangles := gridMesh(5, 1, 0.4)
	return append(roundShapes(), ball(1), cube(1), must(physics.NewCapsule(vec(0, 1, 0), vec(1, 0, 0), 0.2)), must(physics.NewHull(rock(r, vec(1, 2, 3)))),
		field, mesh, must(field.Scaled(vec(1, 2, -1))), must(mesh.Scaled(vec(-3, 1, 1))), must(physics.NewMesh(vertices, triangles)),
		must(physics.NewMeshFrom(physics.MeshDef{Vertices: vertices, Triangles: triangles, TwoSided: true})))
}

func TestShapesLoadAsTheyWereBuilt(t *testing.T) {
	for _, s := range everyShape() {
		data := must(s.MarshalBinary())
		if loaded := must(physics.LoadShape(data)); !reflect.DeepEqual(loaded.Geometry(), s.Geometry()) || loaded.Info() != s.Info() || !bytes.Equal(must(loaded.MarshalBinary()), data) {
			t.Errorf("a %v changed on the way", s.Info().Kind)
		}
		for n := range data {
			if _, err := physics.LoadShape(data[:n]); !errors.Is(err, physics.ErrInvalid) {
				t.Fatalf("%d bytes of a %v: %v", n, s.Info().Kind, err)
			}
		}
	}
}

// The fixture is everyShape as format 1 has them, each after its length.
func TestStoredShapesLoad(t *testing.T) {
	data := must(os.ReadFile("testdata/shapes-v1.bin"))
	for _, want := range everyShape() {
		n := binary.LittleEndian.Uint32(data)
		if got := must(physics.LoadShape(data[4:][:n])).Info(); got.Kind != want.Info().Kind || got.Bounds.Max.Sub(want.Info().Bounds.Max).Len() > 1e-5 {
			t.Errorf("got %v, want %v", got, want.Info())
		}
		data = data[4+n:]
	}
}

// useShape loads bytes under a checksum that fits them and, if they are accepted, uses the shape.
func useShape(t *testing.T, data []byte) {
	if n := len(data) - 4; n > 0 {
		binary.LittleEndian.PutUint32(data[n:], crc32.Checksum(data[:n], crc32.MakeTable(crc32.Castagnoli)))
	}
	s, err := physics.LoadShape(data)
	if err != nil {
		if !errors.Is(err, physics.ErrInvalid) {
			t.Error(err)
		}
		return
	}
	for _, other := range []*physics.Shape{cube(0.7), ball(0.7), cylinder(0.5, 0.5)} {
		must(s.Distance(geom.Transform{}, physics.Volume{Shape: other, Pos: vec(0.6, 0.6, 0.4)}))
	}
}

func TestDamagedShapesAreRefusedOrSafe(t *testing.T) {
	r := shapetest.New(2)
	for _, s := range everyShape() {
		data := must(s.MarshalBinary())
		for range shapetest.Rounds(400) {
			damaged := bytes.Clone(data)
			damaged[r.IntN(len(data))] ^= 1 << r.IntN(8)
			useShape(t, damaged)
		}
	}
}

func FuzzLoadShape(f *testing.F) {
	for _, s := range everyShape() {
		f.Add(must(s.MarshalBinary()))
	}
	f.Fuzz(func(t *testing.T, data []byte) { useShape(t, bytes.Clone(data)) })
}

func TestSnapshotsHoldEveryShape(t *testing.T) {
	w, other := newWorld(t, physics.Config{Gravity: down}), newWorld(t, physics.Config{})
	for i, s := range everyShape() {
		if s.Info().Scale != vec(1, 1, 1) { // so that only the snapshot can bring the bases of the scaled ones
			w.add(physics.BodyDef{Kind: physics.Static, Shape: s, Pos: vec(float32(i), 0, 0)})
			w.add(physics.BodyDef{Shape: cylinder(0.2, 0.3), Pos: vec(float32(i)-0.1, 2.5, 0.1)})
		}
	}
	w.run(40)
	other.ok(other.Restore(must(w.SaveAll(nil))))
	w.run(40)
	if other.run(40); must(other.Hash()) != must(w.Hash()) {
		t.Error("the worlds differ")
	}
}

func TestScaledSolidsHaveTheRightMassAndSide(t *testing.T) {
	w, scale := newWorld(t, physics.Config{}), vec(-2, 0.5, 3)
	for _, s := range []*physics.Shape{cube(1), must(physics.NewHull(append(cubeCorners(1), vec(3, 0, 0))))} {
		plain, scaled := must(w.Mass(w.add(physics.BodyDef{Shape: s}))), must(s.Scaled(scale))
		mass := must(w.Mass(w.add(physics.BodyDef{Shape: scaled})))
		w.near("the mass", mass.Total, 3*plain.Total, 0.1)
		w.near("the centre", mass.Center.X, -2*plain.Center.X, 1e-4)
		if hit, _, _ := scaled.CastRay(geom.Transform{}, physics.Ray{From: vec(9, 0, 0)}); hit.Normal != vec(1, 0, 0) || hit.Pos.X != 2 {
			t.Errorf("a ray hits %v", hit)
		}
	}
	if got := must(must(physics.NewTaperedCylinder(1, 2, 1)).Scaled(vec(2, -3, 2))).Info(); got.A.Y != -3 || got.RadiusA != 2 || got.RadiusB != 4 {
		t.Errorf("the mirrored cone is %v", got)
	}
}

func TestScaledSolidsHaveTheRightInertia(t *testing.T) {
	w, scale := newWorld(t, physics.Config{}), vec(-2, 0.5, 3)
	for name, c := range map[string]struct {
		shape          *physics.Shape
		volume         float32
		center, spread geom.Vec3 // the mean square from the centre along each axis
	}{
		"box":        {must(cube(1).Scaled(scale)), 24, geom.Vec3{}, scale.Mul(scale).Scale(1. / 3)},
		"hull":       {must(must(physics.NewHull(cubeCorners(1))).Scaled(scale)), 24, geom.Vec3{}, scale.Mul(scale).Scale(1. / 3)},
		"octahedron": {must(must(physics.NewHull([]geom.Vec3{{}, {X: 2}, {X: 1, Y: 1}, {X: 1, Y: -1}, {X: 1, Z: 1}, {X: 1, Z: -1}})).Scaled(scale)), 4, vec(-2, 0, 0), scale.Mul(scale).Scale(0.1)},
		"cone":       {must(must(physics.NewTaperedCylinder(1, 1, 0)).Scaled(vec(2, -3, -2))), 8 * math.Pi, vec(0, 1.5, 0), vec(0.6, 1.35, 0.6)},
	} {
		m := must(w.Mass(w.add(physics.BodyDef{Shape: c.shape})))
		w.near(name+": the volume", m.Total/1000, c.volume, 1e-4)
		w.near(name+": the centre's error", m.Center.Sub(c.center).Len(), 0, 1e-5)
		for _, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
			own := m.Axes.Unrotate(axis)
			w.near(name+": a moment", own.Mul(own).Dot(m.Moments)/m.Total, c.spread.Dot(vec(1, 1, 1).Sub(axis)), 1e-4)
		}
	}
}

func TestEnumsHaveNames(t *testing.T) {
	got := fmt.Sprint(physics.Kinematic, physics.ShapeTaperedCapsule, physics.CombineMax, physics.EventOutOfBounds, physics.JointWeld, physics.LineJoint,
		physics.LockX|physics.LockRotZ, physics.Lock(0), physics.Kind(9), physics.EventKind(0))
	if want := "Kinematic TaperedCapsule Max OutOfBounds Weld Joint X|RotZ None Kind(9) EventKind(0)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
