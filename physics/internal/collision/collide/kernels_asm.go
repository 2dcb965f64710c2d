//go:build (amd64 || arm64) && !purego

//lint:file-ignore U1000 the assembly uses these layouts

package collide

import (
	"unsafe"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
)

//go:noescape
func placeAsm(pairs *pair, supports *[2]shape.Support, indices *lanes.Int)

//go:noescape
func boxAxesAsm(pairs *pair, indices *lanes.Int)

//go:noescape
func advanceAsm(pairs *pair, supports *[2]shape.Support, indices *lanes.Int)

//go:noescape
func overlapAsm(pairs *pair, indices *lanes.Int, in *[lanes.Width]faces, out *patchBlock)

// The layout of a shape.Support, for go_asm.h.
const (
	supportSize  = unsafe.Sizeof(shape.Support{})
	supportDir   = unsafe.Offsetof(shape.Support{}.Dir)
	supportFound = unsafe.Offsetof(shape.Support{}.Found)
)

// locals is a kernel's locals, in its frame.
type locals struct {
	X, Y, Z, Pos lanes.Vec3 // pair.rot and pair.pos

	Old          [4]lanes.Quat // the simplex, and its first vertex again
	Kept         [2]lanes.Quat
	Target, Step lanes.Vec3
	Least, V, W  lanes.Float
	Found, Best  lanes.Quat

	A, B  outlineBlock
	Limit lanes.Float
}

// outlineBlock is eight outlines.
type outlineBlock struct {
	X, Y, Z, Offset  lanes.Vec3    // the arguments of project
	Corners          [5]lanes.Vec3 // the first again at the end
	Sides            [4]lanes.Vec3 // x, y and pad
	Normal           lanes.Vec3
	Top, Slack, Half lanes.Float
}
