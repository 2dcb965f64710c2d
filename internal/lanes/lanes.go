// Package lanes holds what all kernels share: blocks of eight lanes, the macro
// vocabulary in which one assembly body serves AVX2 and NEON, and the choice
// between assembly and the Go twins.
//
// lanes_amd64.h defines and documents the vocabulary, lanes_arm64.h repeats it
// for NEON, and vector.h builds three-dimensional math on either.
package lanes

import (
	"embed"
	"math"

	"github.com/slate/slate/geom"
)

//go:generate go run ./opcodes

// The build cache does not follow an #include into another directory. Embedding
// the headers makes each package that imports this one rebuild when they change.
//
//go:embed *.h
var headers embed.FS

var _ = headers

// Width is the number of lanes in a block.
const Width = 8

// Float is one number for each lane: the contents of one register.
type Float [Width]float32

// Int is one integer for each lane.
type Int [Width]int32

// Vec3 is one vector for each lane.
type Vec3 struct{ X, Y, Z Float }

// At returns lane i.
func (v *Vec3) At(i int) geom.Vec3 { return geom.Vec3{X: v.X[i], Y: v.Y[i], Z: v.Z[i]} }

// Set writes lane i.
func (v *Vec3) Set(i int, a geom.Vec3) { v.X[i], v.Y[i], v.Z[i] = a.X, a.Y, a.Z }

// Quat is one quaternion for each lane.
type Quat struct{ X, Y, Z, W Float }

// At returns lane i.
func (q *Quat) At(i int) geom.Quat { return geom.Quat{X: q.X[i], Y: q.Y[i], Z: q.Z[i], W: q.W[i]} }

// Set writes lane i.
func (q *Quat) Set(i int, a geom.Quat) { q.X[i], q.Y[i], q.Z[i], q.W[i] = a.X, a.Y, a.Z, a.W }

// Row is a linear and an angular vector of one body, padded to fill a register.
// Each half is what one GATHER4 reads.
type Row struct {
	Lin    geom.Vec3
	LinPad float32
	Ang    geom.Vec3
	AngPad float32
}

// Min is the twin of MIN. Unlike Go's min it returns b if either is a NaN or both are zeros.
func Min(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}

// Max is the twin of MAX. Unlike Go's max it returns b if either is a NaN or both are zeros.
func Max(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

// Abs is the twin of ABS.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
