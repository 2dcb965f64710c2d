package broad

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
)

// crowd is boxes that fly about in a room, with some eight neighbours each.
type crowd struct {
	*rig
	half  float32
	vel   []geom.Vec3
	moved []int32
	fly   func(w *slate.Worker, lo, hi int)
}

func newCrowd(t testing.TB, workers, n int, speed float32) *crowd {
	c := &crowd{rig: newRig(t, workers, n), half: float32(math.Cbrt(float64(n)))}
	r := rand.New(rand.NewPCG(7, 7))
	for id := range int32(n) {
		c.add(id, cube(within(r, c.half), 1), false)
		c.vel, c.moved = append(c.vel, within(r, speed)), append(c.moved, id)
	}
	c.fly = func(_ *slate.Worker, lo, hi int) {
		for id := lo; id < hi; id++ {
			box := shifted(c.boxes[id], c.vel[id])
			if at := box.Min.Abs(); max(at.X, at.Y, at.Z) > c.half+2 {
				c.vel[id] = c.vel[id].Neg()
			}
			c.boxes[id] = box
			c.Set(int32(id), box)
		}
	}
	return c
}

func keepFew(a, b int32) bool { return (a+b)%32 == 0 }

func (c *crowd) step() {
	c.frame(func(f *slate.Frame) {
		f.For(len(c.moved), 256, c.fly)
		c.Refit(f, c.moved)
		c.Pairs(f, c.moved, keepFew, 1<<30)
	})
}

func BenchmarkAllMoving(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			c := newCrowd(b, workers, 5000, 0.1)
			for b.Loop() {
				c.step()
			}
		})
	}
}

// Statics are cubes on a square grid over one floor, added in rows or at random.
func BenchmarkStatics(b *testing.B) {
	const side = 500
	for _, order := range []string{"rows", "shuffled"} {
		g, r := newRig(b, 1, side*side+1), rand.New(rand.NewPCG(1, 1))
		cells := r.Perm(side * side)
		fill := func() {
			g.Clear()
			g.add(side*side, geom.Bounds{Min: geom.Vec3{Y: -2}, Max: geom.Vec3{X: 2 * side, Z: 2 * side}}, true)
			for id, cell := range cells {
				if order == "rows" {
					cell = id
				}
				g.add(int32(id), cube(geom.Vec3{X: float32(cell / side * 2), Z: float32(cell % side * 2)}, 0.9), true)
			}
		}
		b.Run(order+"/add", func(b *testing.B) {
			for b.Loop() {
				fill()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(cells)), "ns/part")
		})
		b.Run(order+"/overlap", func(b *testing.B) {
			fill()
			for b.Loop() {
				at := geom.Vec3{X: r.Float32() * 200, Z: r.Float32() * 200}
				g.Overlap(cube(at, 1), All, func(int32) bool { return true })
			}
		})
	}
}
