// Package record defines the fixed-size records of a world's snapshot, format version 2.
// Each is its fields in order, as little-endian 32-bit words. Users have these stored:
// a change here needs a new version, and a reader for the old one. New fields go at the end
// of a record, and their zeros mean what the older version did.
package record

import "github.com/slate/slate/geom"

// The words that version 1 had of the records that have grown since.
const BodyWordsV1, PartWordsV1, PairWordsV1, ManifoldWordsV1 = 50, 25, 14, 33

// Wide is a 64-bit number.
type Wide struct{ Lo, Hi uint32 }

// Widen returns v as a Wide.
func Widen(v uint64) Wide { return Wide{uint32(v), uint32(v >> 32)} }

// Value returns the number.
func (w Wide) Value() uint64 { return uint64(w.Hi)<<32 | uint64(w.Lo) }

// Flags is a set of the bits below.
type Flags uint32

// If returns f if set is true, and otherwise no flags.
func (f Flags) If(set bool) Flags {
	if set {
		return f
	}
	return 0
}

// Has reports whether f has flag.
func (f Flags) Has(flag Flags) bool { return f&flag != 0 }

// Live marks a body or a pair whose number is in use, as all are since version 2.
const Live Flags = 1

// The other flags of a Body.
const (
	Awake Flags = 2 << iota
	OutOfBounds
	Bullet
	NoSleep
	Placed    // since version 2
	Disabled  // likewise
	MassIsSet // likewise
	BodyFlags = 2*MassIsSet - 1
)

// The flags of a Part.
const (
	Sensor    Flags = 1 << iota
	MovedV1         // its pairs are yet to be searched for; later versions list such parts in the head
	OneWay          // since version 2
	Water           // likewise
	PartFlags = Sensor | OneWay | Water
)

// The flags of a Pair are Live, Due, and from bit CountShift on its number of manifolds,
// which for a sensor is 1 while it is overlapped.
const (
	Due        Flags = 2
	CountShift Flags = 2
)

// Body is a body.
type Body struct {
	Generation         uint32
	Flags              Flags
	Kind, Lock, Target uint32
	UserData           Wide

	Center                           geom.Vec3
	Rot                              geom.Quat
	Vel, AngVel                      geom.Vec3
	Force, Torque                    geom.Vec3
	Rest, BoundsMargin, InertiaScale float32
	Goal                             geom.Transform

	GravityScale, LinearDamping, AngularDamping float32

	Mass                 float32
	LocalCenter, Moments geom.Vec3
	Axes                 geom.Quat

	// Since version 2:
	SleepSpeed float32
	Effort     uint32 // four bytes: the level of substeps, and the steps left of it, of turning and of exact joints

	RestMove, RestTurn geom.Vec3
}

// Part is a part.
type Part struct {
	Body         int32
	Flags        Flags
	Shape        Wide // the hash of its content
	Layer, Group uint32
	Ignore       Wide

	Density, Friction, Restitution, RollingResistance float32

	Local geom.Transform
	Box   geom.Bounds // in the broad phase

	// Since version 2:
	RollingRadius                       float32
	FrictionCombine, RestitutionCombine uint32
	SurfaceVelocity                     geom.Vec3
	Index                               int32 // among its body's; in version 1 they were in the order of their numbers
}

// Pair is a pair, and how its bodies stood when it was last collided.
type Pair struct {
	PartA, PartB    int32
	Offset          geom.Vec3
	RecycleDistance float32
	RotA, RotB      geom.Quat

	// In version 1 these were in lists of their own.
	Flags Flags
	Cache Cache
}

// Cache is where a pair's next search starts. Any value is safe, so a later release may ignore it.
type Cache [8]uint32

// Manifold is a patch of contact. Its anchor is from the centre of the pair's first body,
// and the fields from Force on are forces and torques.
type Manifold struct {
	Count, Triangle                       int32
	Normal, Anchor                        geom.Vec3
	Friction, Restitution, Rolling, Lever float32
	ArmT, ArmB, Sep, Force                [4]float32
	SlideT, SlideB, Twist, RollT, RollB   float32

	// Since format 2. In format 1, B's anchor is A's less the pair's offset.
	AnchorB      geom.Vec3
	AtEdge       uint32 // 1 or 0
	BeltT, BeltB float32
}

// Ignored is two bodies that ignore each other, with A < B.
type Ignored struct{ A, B int32 }

// Joint is the start of a joint. Its definition and forces follow.
type Joint struct {
	Generation uint32
	A, B       int32
	Flags      Flags
	UserData   Wide
}

// Collide is the flag of a Joint whose bodies collide.
const Collide Flags = 1

// Members is those of the 64 numbers from 64·Word on that are in a set.
type Members struct {
	Word int32
	Bits Wide
}

// Handle is a body or a joint, without its world.
type Handle struct {
	Index      int32
	Generation uint32
}

// Event is an event that the next step will publish. Those never have a place or a speed.
type Event struct {
	Kind                 uint32
	A, B                 Handle
	PartA, PartB         int32
	UserDataA, UserDataB Wide
}
