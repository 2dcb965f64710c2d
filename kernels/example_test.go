package kernels_test

import (
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/kernels"
)

// Particles move in place, and go back into an engine's own slice.
func Example() {
	particles := []geom.Vec3{{X: 1}, {Y: 2}, {Z: 3}}
	pos, vel := kernels.Make[kernels.Vec3s](3), kernels.Make[kernels.Vec3s](3)
	kernels.SplitVec3s(pos, particles)
	for i := range vel.Y {
		vel.Y[i] = -10
	}

	kernels.AddScaled(pos, pos, vel, 0.5)

	kernels.JoinVec3s(particles, pos)
	fmt.Println(particles)
	// Output: [{1 -5 0} {0 -3 0} {0 -5 3}]
}

func ExampleCollideSpheres() {
	a, b := kernels.Make[kernels.Spheres](2), kernels.Make[kernels.Spheres](2)
	copy(a.Radius, []float32{1, 1})
	copy(b.Radius, []float32{1, 1})
	b.Center.Set(0, geom.Vec3{X: 1.5})
	b.Center.Set(1, geom.Vec3{Z: 4})

	contacts := kernels.Make[kernels.Contacts](2)
	kernels.CollideSpheres(contacts, a, b)

	for i, depth := range contacts.Depth {
		fmt.Println(contacts.Normal.At(i), depth)
	}
	// Output:
	// {1 0 0} 0.5
	// {0 0 1} -2
}
