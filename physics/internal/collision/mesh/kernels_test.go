package mesh

import (
	"testing"
	"unsafe"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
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
