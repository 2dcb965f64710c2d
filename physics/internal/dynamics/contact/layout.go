//lint:file-ignore U1000 the assembly uses them

package contact

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// go_asm.h has the offsets only of types that this package declares.
type (
	state  body.State
	motion body.Motion
	plan   body.Lanes
	axis   body.Axis
)

// locals is the stack frame of the kernels.
type locals struct {
	velA, velB, movedA, movedB  [2]lanes.Vec3 // linear and angular
	slip                        lanes.Vec3
	tilt                        [2]lanes.Float
	rotA, rotB                  lanes.Quat
	offset                      lanes.Vec3
	want, gain, active, rowGain [4]lanes.Float
	upper                       [6]lanes.Float
	blow                        lanes.Float
	plan, ahead, axes           uintptr
	first, count                uintptr    // of the blocks
	_                           [3]uintptr // to whole vectors
}
