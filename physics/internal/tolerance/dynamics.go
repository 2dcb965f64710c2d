package tolerance

// Integration.
const (
	// Substeps is the number in a step of the usual length. With fewer, tall stacks fall.
	Substeps = 4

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
)

// Contacts.
const (
	// ContactHertz and ContactDamping make a contact a heavily damped spring. A spring needs
	// eight substeps a period, so longer steps lower the frequency.
	ContactHertz, ContactDamping = 30, 10

	// PushOutSpeed, in m/s, limits how fast overlap is undone, so that bodies spawned in overlap do not fly apart.
	PushOutSpeed = 3

	// BounceSpeed, in m/s, is the least closing speed that restitution applies to: below it
	// bodies would never come to rest.
	BounceSpeed = 1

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

	// CentripetalAngle is the turn in one substep, in radians, by which the centripetal term of a
	// pivot's velocity has faded out. Kept for faster turns, it feeds energy into a whip.
	CentripetalAngle = 0.35

	// MaxInertiaScale keeps finite the inertia that joints under tension add to a body.
	MaxInertiaScale = 1e9
)
