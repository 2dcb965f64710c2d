package mesh

import (
	"testing"
	"unsafe"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/physics/internal/collision/heightfield"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

func TestFramesHoldTheLocals(t *testing.T) { lanestest.FramesHold(t, unsafe.Sizeof(locals{})) }

func TestKernelsMatchTheirTwins(t *testing.T) {
	lanestest.NeedAsm(t)
	src, m := shapetest.New(1), torus()
	blocks, nodes := lanestest.Clone(t, m.blocks), lanestest.Clone(t, m.nodes)
	kept := map[string]bool{}
	same := func(kernel string, agree, some bool) {
		t.Helper()
		if kept[kernel] = kept[kernel] || some; !agree {
			t.Fatalf("%s differs from its twin", kernel)
		}
	}
	s := &Collider{}
	for i := range shapetest.Rounds(8000) {
		b := &blocks[i%len(blocks)]
		s.Query = Query{
			Shape: src.Shape(shape.Kind(i % 4)), MeshPose: unmoved, Pose: geom.Transform{Pos: b.corner[0].At(0).Add(src.InCube(1)), Rot: src.Rotation()},
			Ahead: Twist{src.InCube(0.5), src.InCube(0.1)}, Reach: 0.07, Horizon: 0.5,
		}
		s.aim(m)
		s.prepare()
		f, twin := s.filter, s.filter

		var gaps, twinGaps lanes.Float
		mask := nearNodesAsm(&nodes[i%len(nodes)], &f.probe, &gaps)
		same("nearNodes", mask == nearNodesGo(&nodes[i%len(nodes)], &twin.probe, &twinGaps) && gaps == twinGaps, mask != 0)

		var at, twinAt placed
		mask = placeAsm(b, &f.probe, &at)
		same("place", mask == placeGo(b, &twin.probe, &twinAt) && at == twinAt && f.gaps == twin.gaps, mask != 0)
		mask = lowCornersAsm(b, &f, &at)
		same("lowCorners", mask == lowCornersGo(b, &twin, &twinAt) && at == twinAt && f.gaps == twin.gaps && f.corners == twin.corners, f.corners[0] != 0)

		var found, twinFound candidates
		nearSegmentAsm(&at, &f, &found)
		nearSegmentGo(&at, &f, &twinFound)
		same("nearSegment", found == twinFound, found.edge[0] != 0)
		if wedges := s.Shape.Wedges; len(wedges) > 0 {
			nearFacesAsm(&at, &f, &found)
			nearFacesGo(&at, &f, &twinFound)
			same("nearFaces", found == twinFound, found.peak[0] != 0)

			var set, twinSet edgeSet
			a := arc{along: src.Direction(), middle: src.Direction(), cos: src.Between(0, 0.9), sin: -0.2}
			crossingsAsm(&wedges[0], &a, &set, len(wedges))
			crossingsGo(wedges, &a, &twinSet)
			same("crossings", set == twinSet, set[0] != 0)
		}

		r := ray{from: src.InCube(4), move: src.InCube(9), limit: src.Float32(), slack: 0.1}
		r.right, r.up = squareTo(r.move.Normalize())
		mask = pierceAsm(b, &r)
		same("pierce", mask == pierceGo(b, &r), mask != 0)
	}
	for kernel, some := range kept {
		if !some {
			t.Errorf("%s never kept a lane", kernel)
		}
	}
}

func TestDerivedBlocksMatchTheirTwinsAndAStoredMesh(t *testing.T) {
	lanestest.NeedAsm(t)
	src, m := shapetest.New(2), torus()
	field, err := heightfield.New(&heightfield.Region{Columns: 9, Heights: make([]float32, 81)}, 0.3, 0)
	if err != nil {
		t.Fatal(err)
	}
	g := &lanestest.Clone(t, []grid{FromField(field).grid})[0]
	for i := range shapetest.Rounds(2000) {
		s := samples{column: float32(src.IntN(4000)), row: float32(src.IntN(4000)), first: tag(i)}
		for k := range 3 * lanes.Width {
			s.corner[k%3][k/3], s.beyond[k%3][k/3] = float32(src.IntN(3))*src.Between(0, 1), float32(src.IntN(3))*src.Between(0, 1)
		}
		var got, want block
		triangulateAsm(g, &s, &got)
		if triangulateGo(g, &s, &want); got != want {
			t.Fatal("triangulate differs from its twin")
		}
		by := &m.Scaled(src.InCube(4)).scaling
		want = m.blocks[i%len(m.blocks)]
		stretchAsm(by, &want, &got)
		if stretchGo(by, &want, &want); got != want {
			t.Fatal("stretch differs from its twin")
		}
	}

	// Each triangle of a scaled field bends as that of a mesh of the same triangles does.
	heights := make([]float32, 7*6)
	for i := range heights {
		heights[i] = src.Between(0, 0.6)
	}
	if field, err = heightfield.New(&heightfield.Region{Columns: 7, Heights: heights}, 0.5, 0); err != nil {
		t.Fatal(err)
	}
	derived := FromField(field).Scaled(geom.Vec3{X: -2, Y: 0.7, Z: 1})
	var vertices []geom.Vec3
	var triangles [][3]uint32
	derived.Visit(derived.Bounds, func(_ int32, corners [3]geom.Vec3) bool {
		n := uint32(len(vertices))
		vertices, triangles = append(vertices, corners[:]...), append(triangles, [3]uint32{n, n + 1, n + 2})
		return true
	})
	bends := func(m *Mesh) map[[3]geom.Vec3]geom.Vec3 {
		all, p := map[[3]geom.Vec3]geom.Vec3{}, probe{basis: unturned}
		p.enclose(geom.Vec3{}, geom.Vec3{}, 100)
		m.walk(&p, func(index int32) bool {
			b := m.block(index, new(block))
			for lane, tag := range b.tag {
				if tag&isFace != 0 {
					all[b.corners(lane)] = geom.Vec3{X: b.bend[0][lane], Y: b.bend[1][lane], Z: b.bend[2][lane]}
				}
			}
			return true
		})
		return all
	}
	got, want := bends(derived), bends(must(vertices, triangles))
	for corners, bend := range want {
		if len(want) != 60 || got[corners].Sub(bend).Len() > 1e-3 {
			t.Fatalf("of %d triangles, %v has the bends %v, want %v", len(want), corners, got[corners], bend)
		}
	}
}
