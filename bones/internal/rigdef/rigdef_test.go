package rigdef

import (
	"reflect"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

func TestDefinitionSurvivesItsBytes(t *testing.T) {
	def := Rig{
		Nodes:        []Node{{Name: "root", Parent: -1, Scale: &geom.Vec3{X: 1, Y: 2, Z: 3}}},
		Colliders:    []Collider{{Shape: Capsule, Inside: true, Tail: geom.Vec3{Y: 1}, Radius: 2}},
		Springs:      []Spring{{Name: "hair", Joints: []Joint{{Limit: Limit{Kind: LimitHinge, Angle: 1}}}, Center: new(0), Colliders: []int{0}}},
		SpringTrees:  []SpringTree{{Roots: []int{0}, FirstChild: map[int]int{3: 4, 1: 2}}},
		DynamicBones: []DynamicBone{{Owner: new(0), Mode: UpdatePhysics, Curves: DynamicCurves{Radius: Curve{{At: 1, Value: 2}}}}},
	}
	var w wire.Writer
	def.Write(&w)
	var got Rig
	r := wire.Reader{Buf: w.Buf}
	if got.Read(&r); r.End() != nil || !reflect.DeepEqual(got, def) {
		t.Errorf("read %+v (%v), want %+v", got, r.End(), def)
	}
}
