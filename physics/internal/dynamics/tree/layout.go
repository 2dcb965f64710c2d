//lint:file-ignore U1000 the assembly uses them

package tree

import "github.com/slate/slate/internal/lanes"

// locals is the stack frame of the kernels.
type locals struct {
	parent, child [24]lanes.Float
	k             [MaxRows]lanes.Float
}
