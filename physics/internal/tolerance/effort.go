package tolerance

// Effort: when an island gets more than the usual step. Its cost is its constraints and half its bodies.
const (
	// MaxSubsteps is the most that an island gets by default: enough for a few thousand times a body's weight.
	MaxSubsteps = 64

	// FullEffortCost is the cost up to which an island may have them all. A larger one gets no more work
	// in all, about half a millisecond's, so that a great pile costs what it always does.
	FullEffortCost = 256

	// TurningCost and ExactCost are the most that an island may cost whose inertia follows its
	// rotation in every substep, and whose joints are solved exactly. WaveCost is that for replaying blows.
	TurningCost, ExactCost, WaveCost = 256, 1024, 256

	// A contact may sag by SagShare of the smaller body's thickness, at which stacks of about
	// fifteen still stand, but need not sag under MinSag metres nor may over MaxSag.
	SagShare, MinSag, MaxSag = 0.02, 1e-4, 0.004

	// That is only asked of a contact that would otherwise sag by NoticedSag metres or by NoticedShare of the
	// thickness; by NoticedFlatShare if it is flat, and so may carry a stack. An ordinary pile does none of these.
	NoticedSag, NoticedShare, NoticedFlatShare = 0.015, 0.2, 0.05

	// A force that changes by under SteadyShare in a step is a load, and not a blow.
	SteadyShare = 0.1

	// Effort is kept until the load has been EffortHysteresis times too small to ask for it for
	// up to EffortSteps steps. Each change of stiffness moves the bodies a little.
	EffortHysteresis, EffortSteps = 2, 30

	// A body that is about to be pressed by one SqueezeRatio times its mass gets its substeps at
	// once, for the SqueezeSteps steps that the solver takes to measure the load.
	SqueezeRatio, SqueezeSteps = 30, 4

	// Bodies within LikeRatio of each other's mass are alike.
	LikeRatio = 10

	// Opposed is the cosine, of 60°, above which one contact backs a body against another.
	Opposed = 0.5

	// A body that turns by over StepTurn radians in a step has its inertia follow it in every substep, and gets
	// enough substeps to turn by under SubstepTurn in each, for the next SpinSteps steps.
	StepTurn, SubstepTurn, SpinSteps = 0.3, 0.3, 2

	// A body with no constraints is turned in slices of FlightTurn radians, or at once if two of its
	// inverse moments differ by under SymmetricShare of the least.
	FlightTurn, SymmetricShare = 0.5, 1e-5

	// Two bodies share a spin if theirs differ by under SharedSpin of it.
	SharedSpin = 0.05

	// RoundShare is the share by which a body's principal moments may differ and still count as equal.
	RoundShare = 1e-4

	// Trees of joints are solved exactly for the next ExactSteps steps once iteration would leave one open by
	// JointSag metres or radians, and always where a body between joints carries JointedRatio times its mass.
	ExactSteps, JointSag, JointedRatio = 8, 1e-3, 30

	// A motor is strong if it can hold StrongMotor times what its own bodies ask of it. A weaker one is friction.
	StrongMotor = 10

	// Where a blow opens the joints of a free assembly by over ProjectedGap metres, the rest is closed by moving its bodies.
	ProjectedGap = 0.01

	// A hinge that closes a loop and stands open has a friction of BindingFriction times its load and its error.
	BindingFriction = 0.5
	// A slider has that friction over BindingLength metres: a tenth of its load where it is open by a centimetre.
	BindingLength = 0.05

	// BranchJoints is the most joints that a body in a tree may have. They are eliminated one at a time.
	BranchJoints = 128

	// ExactRounds is how often a pass may find that a limit or motor is past its bound, and solve again, before
	// it leaves them all as they are.
	ExactRounds = 5

	// A link under great tension keeps HeldSpinShare of its spin from one substep to the next, up to HeldTurn
	// radians in a usual substep. Its ringing then dies, and a pendulum's swing does not.
	HeldSpinShare, HeldTurn = 0.9, 0.02

	// ExactRounding bounds the error in the response of a row of a tree, over the responses of its two bodies alone.
	ExactRounding = 2e-7

	// JointTravel is how far, in metres, a body with joints may close on a contact in one substep.
	JointTravel = 0.1
)
