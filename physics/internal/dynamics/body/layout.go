//lint:file-ignore U1000 the assembly uses them

package body

import "github.com/slate/slate/internal/lanes"

// locals is the stack frame of the kernels.
type locals struct {
	x, y, z, inv, moments lanes.Vec3
	inertia               [2]lanes.Vec3
	k, spin, gain         lanes.Vec3
	axes                  lanes.Quat
	lin, ang, gyroscopic  lanes.Float
	states, count         uintptr
}
