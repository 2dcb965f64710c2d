package mesh

import (
	"bytes"
	"errors"
	"math"
	"math/bits"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

// sheet returns n by n cells whose corners are at place(i, k). Increasing k, then i,
// turns counter-clockwise.
func sheet(n int, place func(i, k int) geom.Vec3) (vertices []geom.Vec3, triangles [][3]uint32) {
	for i := range n + 1 {
		for k := range n + 1 {
			if v, row := uint32(len(vertices)), uint32(n+1); i < n && k < n {
				triangles = append(triangles, [3]uint32{v, v + 1, v + row}, [3]uint32{v + row, v + 1, v + row + 1})
			}
			vertices = append(vertices, place(i, k))
		}
	}
	return vertices, triangles
}

func must(vertices []geom.Vec3, triangles [][3]uint32) *Mesh {
	m, err := New(vertices, triangles)
	if err != nil {
		panic(err)
	}
	return m
}

// terrain is a sheet about the origin with waves of some height.
func terrain(n int, cell, height float32) ([]geom.Vec3, [][3]uint32) {
	return sheet(n, func(i, k int) geom.Vec3 {
		sin, _ := geom.SinCos(float32(i) / 2)
		_, cos := geom.SinCos(float32(k) / 2)
		return geom.Vec3{X: cell * float32(i-n/2), Y: height * sin * cos, Z: cell * float32(k-n/2)}
	})
}

// torus is closed, with the vertices of its seams given twice.
func torus() *Mesh {
	return must(sheet(12, func(i, k int) geom.Vec3 {
		sinU, cosU := geom.SinCos(float32(k%12) * math.Pi / 6)
		sinV, cosV := geom.SinCos(float32(i%12) * math.Pi / 6)
		return geom.Vec3{X: (3 + cosV) * cosU, Y: (3 + cosV) * sinU, Z: sinV}
	}))
}

// slab is a closed box.
func slab(half geom.Vec3) *Mesh {
	var vertices []geom.Vec3
	for i := range 8 {
		vertices = append(vertices, half.Mul(geom.Vec3{X: float32(i&1*2 - 1), Y: float32(i&2 - 1), Z: float32(i&4/2 - 1)}))
	}
	var triangles [][3]uint32
	for _, q := range [][4]uint32{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		triangles = append(triangles, [3]uint32{q[0], q[1], q[2]}, [3]uint32{q[0], q[2], q[3]})
	}
	return must(vertices, triangles)
}

func TestNewRefuses(t *testing.T) {
	corners := []geom.Vec3{{}, {X: 1}, {Z: 1}, {X: 2}}
	for name, c := range map[string]struct {
		vertices  []geom.Vec3
		triangles [][3]uint32
		want      error
	}{
		"nothing":   {nil, nil, ErrNoArea},
		"no area":   {corners, [][3]uint32{{0, 0, 1}, {0, 1, 3}}, ErrNoArea},
		"bad index": {corners, [][3]uint32{{0, 1, 2}, {0, 1, 4}}, ErrRange},
		"far":       {append(corners[:3:3], geom.Vec3{Y: -2e5}), [][3]uint32{{0, 1, 2}}, ErrRange},
		"NaN":       {append(corners[:3:3], geom.Vec3{Y: float32(math.NaN())}), [][3]uint32{{0, 1, 2}}, ErrNotFinite},
	} {
		if _, err := New(c.vertices, c.triangles); !errors.Is(err, c.want) {
			t.Errorf("%s: %v, want %v", name, err, c.want)
		}
	}
}

func TestEdgesAreClassed(t *testing.T) {
	count := func(m *Mesh) (flat, ridges, rims int) {
		for face, features := range m.link() {
			for i, bend := range features.bend {
				switch {
				case m.faces[face].across[i] == noNeighbour:
					rims++
				case bend == 0:
					flat++
				case math.Abs(float64(bend-1)) < 1e-6:
					ridges++
				}
			}
		}
		return flat, ridges, rims
	}
	if flat, ridges, rims := count(slab(geom.Vec3{X: 1, Y: 2, Z: 3})); flat != 12 || ridges != 24 || rims != 0 {
		t.Errorf("a box has %d flat, %d square and %d open edges", flat, ridges, rims)
	}
	if _, _, rims := count(torus()); rims != 0 {
		t.Errorf("a torus has %d open edges", rims)
	}
	vertices, triangles := terrain(4, 1, 0)
	for _, t := range triangles {
		triangles = append(triangles, [3]uint32{t[0], t[2], t[1]})
	}
	if flat, _, _ := count(must(vertices, triangles)); flat != 2*(3*32-16) {
		t.Errorf("a two-sided sheet has %d flat edges", flat)
	}
}

func TestWireForm(t *testing.T) {
	vertices, triangles := terrain(5, 1, 1)
	triangles[7][1] = triangles[7][0]
	m := must(vertices, triangles)
	var w, again wire.Writer
	m.Append(&w)
	r := wire.Reader{Buf: w.Buf}
	read := reread(&r)
	if err := r.End(); err != nil {
		t.Fatal(err)
	}
	if read.Append(&again); !bytes.Equal(again.Buf, w.Buf) || len(read.faces) != 49 {
		t.Error("the mesh changed on the way")
	}
	for n := range w.Buf {
		if r := (wire.Reader{Buf: w.Buf[:n]}); reread(&r) != nil || r.Err == nil {
			t.Fatalf("%d bytes of %d were accepted", n, len(w.Buf))
		}
	}
	w.Buf[len(w.Buf)-1] = 1
	if r := (wire.Reader{Buf: w.Buf}); reread(&r) != nil || !errors.Is(r.Err, ErrRange) {
		t.Errorf("a wild index: %v", r.Err)
	}
}

func TestEachConvexEdgeAndPeakHasOneOwner(t *testing.T) {
	var edges, peaks int
	for _, b := range slab(geom.Vec3{X: 1, Y: 2, Z: 3}).blocks {
		for _, tag := range b.tag {
			edges, peaks = edges+bits.OnesCount8(tag.edges()), peaks+bits.OnesCount8(tag.peaks())
		}
	}
	if edges != 12 || peaks != 8 {
		t.Errorf("a box has %d edges and %d peaks", edges, peaks)
	}
}

func reread(r *wire.Reader) *Mesh {
	m, err := New(ReadArguments(r))
	if err != nil {
		r.Fail(err)
	}
	if r.Err != nil {
		return nil
	}
	return m
}
