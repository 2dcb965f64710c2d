package query

import (
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/state/statetest"
)

func TestARayFindsTheNearestPartThatItsFilterAccepts(t *testing.T) {
	w := statetest.New(t)
	far, near := w.Cube(state.Static, 8, 0, 0), w.Cube(state.Dynamic, 3, 0, 0)
	for _, c := range []struct {
		filter Filter
		want   int32
	}{
		{Filter{}, near}, {Filter{SkipDynamic: true}, far}, {Filter{Skip: w.Bodies.Handle(near)}, far},
		{Filter{Skip: state.Handle{Index: near, Generation: 7}}, near}, {Filter{Ignore: 1}, 0},
	} {
		ray := Cast{Move: geom.Vec3{X: 10}, Filter: c.filter}
		if hit, ok := ray.First(&w.Colliders); hit.Part != c.want || ok != (c.want != 0) {
			t.Errorf("with %+v the ray hit part %d, want %d", c.filter, hit.Part, c.want)
		}
	}
}
