//lint:file-ignore U1000 the assembly uses them

package joint

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// go_asm.h has the offsets only of types that this package declares.
type (
	state  body.State
	motion body.Motion
	plan   body.Lanes
)

// locals is the stack frame of the kernels.
type locals struct {
	linA, angA, linB, angB lanes.Vec3
	reduced                lanes.Vec3 // solveRows has the fields up to here for each block of its run
	a, b                   bodyLocals
	rates                  [3]row
	trace                  lanes.Float
}

// bodyLocals is what load keeps of each body.
type bodyLocals struct {
	rotation         lanes.Quat
	spin             lanes.Vec3
	mobility, joints lanes.Float
}

// axesLocals is the stack frame of the kernels of general joints.
type axesLocals struct {
	vel, other           wrench
	travel, angles, bend lanes.Vec3
}
