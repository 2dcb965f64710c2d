package mesh

import (
	"unsafe"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// What the assembly knows of other packages' layouts.
//
//lint:file-ignore U1000 the assembly uses these
const (
	nodeMin, nodeMax = unsafe.Offsetof(bvh.Node{}.Min), unsafe.Offsetof(bvh.Node{}.Max)

	faceSize, faceNormal, faceOffset = unsafe.Sizeof(shape.Face{}), unsafe.Offsetof(shape.Face{}.Normal), unsafe.Offsetof(shape.Face{}.Offset)

	wedgeSize, wedgeAlong = unsafe.Sizeof(shape.Wedge{}), unsafe.Offsetof(shape.Wedge{}.Along)
	wedgeLeft, wedgeRight = unsafe.Offsetof(shape.Wedge{}.Left), unsafe.Offsetof(shape.Wedge{}.Right)
)

// locals is the frame of the kernels that have one.
type locals struct {
	one, tiny, floor, valley, kept, reach, low lanes.Float
	ends                                       [3]lanes.Vec3
}
