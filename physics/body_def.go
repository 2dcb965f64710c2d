package physics

import "github.com/slate/slate/geom"

// Body is the handle of a body in one world. The zero Body is no body.
type Body struct {
	index      int32
	generation uint32
	world      uint32
}

// Kind says what moves a body.
type Kind uint8

const (
	// Dynamic bodies are moved by forces, contacts and joints.
	Dynamic Kind = iota
	// Static bodies stay where they are put.
	Static
	// Kinematic bodies move at the velocity they are given, and nothing stops them.
	Kinematic
)

// BodyDef describes a body to add. The zero BodyDef is a dynamic body of 1 kg with no parts.
type BodyDef struct {
	_ struct{}

	Kind Kind

	// Shape, Material, Filter and Sensor are the short form for one Part at the origin.
	Shape    *Shape
	Material *Material
	Filter   Filter
	Sensor   bool
	// Parts is the long form, for which Shape must be nil. A part's number is its index.
	Parts []Part

	Pos    geom.Vec3 // of the body's origin
	Rot    geom.Quat
	Vel    geom.Vec3 // of its centre of mass
	AngVel geom.Vec3 // in world axes

	// Mass, in kilograms, replaces the mass that the densities give, unless it is zero.
	Mass     float32
	Dynamics *Dynamics // nil is DefaultDynamics
	UserData uint64
}

// Part is one shape of a body.
type Part struct {
	_ struct{}

	Shape    *Shape
	Pos      geom.Vec3 // in the body's frame
	Rot      geom.Quat
	Material *Material // nil is DefaultMaterial
	Filter   Filter
	// A sensor has no mass and pushes nothing. It reports the parts that overlap it, other
	// than sensors, unless both bodies are static.
	Sensor bool
	// A OneWay part is solid only to what comes down on it, within 60° of its own y axis. Queries see all of it.
	OneWay bool
	Water  *Water

	// Number is what World.Parts reports. It is ignored elsewhere.
	Number int
}

// Water fills a part, which is then a sensor. The dynamic bodies that it overlaps float and are slowed as far as
// they are under its surface: the level, along gravity, of its highest point. Of two waters, the deeper acts.
type Water struct {
	_ struct{}

	Density float32   // kg/m³; zero means 1000
	Drag    float32   // the share of its speed, per second, that a body as dense as the water loses in it; zero means 2
	Flow    geom.Vec3 // in the part's axes
}

// Filter says what a part collides with. Two parts collide unless either ignores the
// other's layer, or they are in the same group. The zero Filter collides with everything.
type Filter struct {
	_ struct{}

	Layer  uint8  // from 0 to 63
	Ignore uint64 // bit n stands for layer n
	Group  uint32 // 0 is no group
}

// Dynamics says how a dynamic body moves.
type Dynamics struct {
	_ struct{}

	GravityScale   float32
	LinearDamping  float32 // per second
	AngularDamping float32 // per second
	Lock           Lock
	// Every body is swept along the path that it has when a step begins. A Bullet that is deflected within
	// the step is kept out of dynamic bodies too, not only out of static and kinematic ones.
	Bullet bool
	// NoSleep keeps the body, and so its island, awake.
	NoSleep bool
	// SleepSpeed is the speed, in m/s, under which all the body's points must stay for half a
	// second before it may sleep; or they may shake within the distance that it covers in 0.1 s. Zero means 0.05.
	SleepSpeed float32
}

// DefaultDynamics returns a gravity scale of 1 and nothing else.
func DefaultDynamics() Dynamics { return Dynamics{GravityScale: 1} }

// Lock is a set of world axes along or about which a body cannot move.
type Lock uint8

// The axes that can be locked.
const (
	LockX Lock = 1 << iota
	LockY
	LockZ
	LockRotX
	LockRotY
	LockRotZ
)

// Mass is how much a body weighs and how that is spread.
type Mass struct {
	_ struct{}

	Total   float32   // kg
	Center  geom.Vec3 // in the body's frame
	Moments geom.Vec3 // principal moments of inertia about Center, in kg·m²
	Axes    geom.Quat // from the principal axes to the body's
}

// BodyState is where a body is and how it moves.
type BodyState struct {
	_ struct{}

	Pos    geom.Vec3 // of the body's origin
	Rot    geom.Quat
	Vel    geom.Vec3 // of its centre of mass
	AngVel geom.Vec3 // in world axes
	Kind   Kind
	// Asleep is true of whatever a step does not move: sleeping, static, or kinematic and still.
	Asleep bool
	// OutOfBounds is true of a body that was set aside; see EventOutOfBounds.
	OutOfBounds bool
	// Airborne is true of the body of a character that has no ground.
	Airborne bool
	Disabled bool // see World.Disable
	UserData uint64
}

// BodyPose is the placement of one body.
type BodyPose struct {
	_ struct{}

	Body     Body
	Pos      geom.Vec3
	Rot      geom.Quat
	UserData uint64
}
