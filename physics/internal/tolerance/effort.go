package tolerance

// Effort: when an island gets more than the usual step. Its cost is its constraints and half its bodies.
const (
	// MaxSubsteps is the most that an island gets by default: enough for a few thousand times a body's weight.
	MaxSubsteps = 64

	// FullEffortCost is the cost up to which an island may have them all. A larger one gets no more work
	// in all, about half a millisecond's, so that a great pile costs what it always does.
	FullEffortCost = 256

	// TurningCost and ExactCost are the most that an island may cost whose inertia follows its
	// rotation in every substep, and whose joints are solved exactly.
	TurningCost, ExactCost = 2048, 1024

	// A contact may sag by SagShare of the smaller body's thickness, at which stacks of about
	// fifteen still stand, but need not sag under MinSag metres nor may over MaxSag.
	SagShare, MinSag, MaxSag = 0.02, 1e-4, 0.004

	// Effort is kept until the load has been EffortHysteresis times too small to ask for it for
	// EffortSteps steps. Each change of stiffness moves the bodies a little.
	EffortHysteresis, EffortSteps = 2, 30

	// A body that is about to be pressed by one HeavyRatio times its mass gets its substeps at
	// once, for the SqueezeSteps steps that the solver takes to measure the load.
	HeavyRatio, SqueezeSteps = 10, 4

	// Opposed is the cosine, of 60°, above which one contact backs a body against another.
	Opposed = 0.5

	// JointTravel is how far, in metres, a body with joints may close on a contact in one substep.
	JointTravel = 0.02
)
