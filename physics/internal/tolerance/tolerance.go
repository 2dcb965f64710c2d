// Package tolerance holds the lengths, speeds and shares by which the engine judges what is near,
// slow or deep enough. One set serves every world. Bounds on rounding error stay beside the
// arithmetic that they are about.
package tolerance

// Proxies: the loose boxes of the broad phase.
const (
	// A proxy has PaddingShare of its body's extent to spare on each side, up to MaxPadding metres,
	// so that a body that shifts a little keeps its box.
	PaddingShare, MaxPadding = 0.125, 0.06

	// StepsAhead is how many steps of travel at the body's velocity a proxy also covers.
	StepsAhead = 3

	// A body that uses more than FastShare of its padding in one step gets none. Its box would be
	// renewed nearly every step anyway, and padding only makes more pairs.
	FastShare = 0.7
)

// Manifolds.
const (
	// ContactMargin is the distance, in metres, at which parts start to count as touching. A body
	// at 1 m/s covers less in a step.
	ContactMargin = 0.02

	// Lookahead is how far beyond the margin, in metres, the points of a manifold may lie, so that
	// it can be recycled while the pair moves less than this.
	Lookahead = 0.05

	// RecycleShare is how far, as a share of the smaller inner radius, touching parts may move
	// before their manifolds are found again. A normal turns by about that many radians meanwhile.
	RecycleShare = 0.1

	// A part is off centre if it reaches OffCentreRatio times its own outer radius from its body's centre.
	OffCentreRatio = 2.5

	// MinRecycleDistance, in metres, spares parts that rest edge to edge, with no gap and no
	// contact, from being collided in every step.
	MinRecycleDistance = 5e-4

	// Touch is the separation, in metres, within which a sweep has hit.
	Touch = 2e-4

	// SameDepth is the difference in separation, in metres, that counts as none.
	SameDepth = 1e-4

	// FaceBias is how much better, in metres, another axis must be to displace a face's normal, so
	// that rounding never picks the normal of flush boxes.
	FaceBias = 1e-4

	// ParallelSineSq is the squared sine of the angle, about 6°, within which a capsule lies along
	// a segment and so rests on two points.
	ParallelSineSq = 0.01

	// FlatEnd is the cosine, of 26°, within which the end of a cylinder lies flat and rests on several points.
	FlatEnd = 0.9

	// Level is the height, in metres, within which the rim of such an end has no lowest point.
	Level = 2e-5

	// OneWayCosine is that of the angle, 60°, from the top of a one-way part within which it is solid.
	OneWayCosine = 0.5

	// SameNormal is the cosine, of 3.6°, above which contacts with a mesh share a manifold.
	SameNormal = 0.998

	// SameWay is the cosine, of 0.25°, above which two normals count as one.
	SameWay = 0.99999

	// SamePoint is the distance, in metres, within which two points of such a manifold are one.
	SamePoint = 0.002

	// SameFace is the cosine, of 45°, above which a manifold inherits the forces of an older one.
	SameFace = 0.7

	// ConcentricShare is the share of the smaller inner radius within which two centres give no
	// direction to push along.
	ConcentricShare = 0.01
)

// Meshes.
const (
	// Valley is how far, in metres, a face goes on under its neighbour in a valley. A narrow neighbour does not
	// hide that much, so for a small shape it is no more than ValleyShare of the shape's radius.
	Valley, ValleyShare = 0.02, 0.2

	// GentleBend is the bend, of 15°, up to which a convex edge's normals differ too little to deflect anything.
	GentleBend = 0.13

	// Lean is the angle, in radians, by which an edge of a shape may be tilted from resting across a convex edge and still make
	// a contact, besides the turn of its move, up to MaxLean. It may come down there before it is collided again.
	Lean, MaxLean = 0.12, 0.45

	// HeadOn is the share of a move that an impact must oppose to hide what lies beyond it.
	HeadOn = 0.2

	// A point over Deep metres behind a face may not have come through it. A contact under Shallow
	// metres deep is believed without a look at the rest of the shape.
	Deep, Shallow = 0.03, 0.005

	// SameSide is the cosine above which a contact belongs to a face that is being passed.
	SameSide = 0.9
)

// Queries.
const (
	// CastSkin is how far short of touching, in metres, a cast aims to stop, so that it can set out again.
	CastSkin = 1e-4
)

// Sweeps and internal edges.
const (
	// Parts that move against each other at under SlowSpeed, in m/s, touch as soon as they are within
	// the margin. Faster ones touch only if their sweep hits.
	SlowSpeed = 0.1

	// Under RockSpeed, in m/s, they may be rocking to rest, and keep the points that bear their load.
	RockSpeed = 0.4

	// SliceTurn is the most, in radians, that a pair turns between two looks at it. A point's
	// path then strays from a straight line by 2% of its reach.
	SliceTurn = 0.4

	// The sweep of parts that turn has hit within SwingShare of how far that moves them in the step.
	SwingShare = 0.03

	// SharpRecycle, in metres, bounds the recycling of a pair that is near a sharp edge of a mesh.
	SharpRecycle = 0.005

	// A part is thin if its outer radius is ThinRatio times its inner one. A cube is not.
	ThinRatio = 2.5

	// A part tumbles if a step turns it by a chord of TumbleTurn, about 45°, or more.
	TumbleTurn = 0.75

	// A part that is sunk into scenery by WedgeShare of its inner radius, and by MinWedgeDepth metres, starts to lose its
	// friction there. At twice that depth it has none.
	WedgeShare, MinWedgeDepth = 0.25, 0.0025

	// A resting body is wedged if it is MinWedgeDepth deep, and friction could hold WedgeGrip times its weight and any load on it.
	WedgeGrip = 4

	// Flush is how far, in metres, a part may stand above its neighbour and still be level with it.
	Flush = 0.002
)

// Integration.
const (
	// Substeps is the number in a step of the usual length. With fewer, tall stacks fall.
	Substeps = 4

	// UsualStep, in seconds, is expected of a world that has not yet taken one.
	UsualStep = 1. / 60

	// MaxRescale is the most by which impulses grow when the substep does. Those of a much
	// shorter one are mostly the correction of errors.
	MaxRescale = 8

	// MaxSpeed, in m/s, and MaxSpin, in rad/s, cap a body. They keep every product in the solver finite.
	MaxSpeed = 2000
	MaxSpin  = 1000

	// OverflowSq is the sum of squared speed and spin at which a body counts as no longer finite.
	OverflowSq = 1e30

	// FlushSq is the squared speed or spin under which it becomes zero, long before it is denormal and slow.
	FlushSq = 1e-24

	// SleepSpeed is the speed, in m/s, under which all of a body's points must stay for SleepTime
	// seconds before it may sleep. A body thrown upwards is that slow for only 0.01 s.
	SleepSpeed = 0.05
	SleepTime  = 0.5

	// A faster body rests too while it has strayed less than SleepSpeed would take it in ShakeTime seconds: 5 mm. A thin
	// part that is pinched in a heap may shake, or have a velocity that the next substep undoes, for ever.
	ShakeTime = 0.1

	// CarriedShare is the share of the speed of a belt or a current above which a body is carried by it, and does not sleep.
	CarriedShare = 0.1
)

// Contacts.
const (
	// ContactHertz and ContactDamping make a contact a heavily damped spring. It needs
	// ContactPeriod substeps a period, so longer steps lower the frequency.
	ContactHertz, ContactDamping, ContactPeriod = 30, 10, 8

	// PushOutSpeed, in m/s, limits how fast overlap is undone, so that bodies spawned in overlap do not fly apart.
	PushOutSpeed = 3

	// BounceSpeed, in m/s, is the least closing speed that restitution applies to: below it
	// bodies would never come to rest.
	BounceSpeed = 1

	// BlowSpeed, in m/s, is the closing speed from which an impulse is a blow, and no guess at the next one.
	BlowSpeed = 1

	// A blow is replayed as a wave if over PassedShare of its speed went on into other elastic contacts, and at most
	// WaveContacts of those touch each other. The contacts of each bounce are iterated WaveSweeps times.
	PassedShare, WaveContacts, WaveSweeps = 0.004, 96, 6

	// In a crowd the pushes add up. So a body that is already leaving another faster than PushOutSpeed is
	// pushed as if they overlapped by only LeavingDepth metres.
	LeavingDepth = 0.005

	// An overlap of CrushDepth metres is not the work of a load if it is between bodies of like mass in an island that
	// may have more substeps, or in one that has over Crowding contacts for each body.
	CrushDepth, Crowding = 0.05, 8

	// A body's mass is split among its contacts if it has HubContacts with bodies whose extent is under
	// HubSizeRatio of its own. With fewer, it shakes only under thirty times its weight.
	HubSizeRatio = 0.6
	HubContacts  = 5
)

// Joints.
const (
	// Locks and limits are springs too stiff to see. One that takes fewer than four substeps to a
	// cycle makes long chains ring, and one stiffer than JointHertz turns rounding error into speed
	// when the step is very short. More damping makes bodies with several joints oscillate.
	JointHertz   = 240
	JointDamping = 1

	// LimitSpeed, in m/s or rad/s, is how fast a joint that is past a limit goes back.
	LimitSpeed = 2

	// CentripetalAngle is the turn in one substep, in radians, by which the centripetal term of a
	// pivot's velocity has faded out. Kept for faster turns, it feeds energy into a whip.
	CentripetalAngle = 0.35

	// A body with HubJoints joints meets them all at once. In turn they would leave most lanes empty.
	HubJoints = 16

	// MaxInertiaScale keeps finite the inertia that joints under tension add to a body.
	MaxInertiaScale = 1e9
)

// TargetShortfall, in metres, is how far from its target the solver may leave a kinematic body by rounding alone.
const TargetShortfall = 1e-3
