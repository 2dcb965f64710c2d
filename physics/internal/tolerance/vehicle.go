package tolerance

// Vehicles.
const (
	// SlipSpeed, in m/s, is the least rolling speed by which slip is judged. Under it brakes lock, and a vehicle may reverse.
	SlipSpeed = 1

	// LimiterShare is the top share of an engine's range over which its torque fades.
	LimiterShare = 0.04

	// TractionShare is how much of the tyres' grip traction control lets the engine use.
	TractionShare = 0.9

	// BearingDrag, in rad/s², stops a wheel that spins in the air, so that its vehicle can sleep.
	BearingDrag = 2

	// BlowOffSpeed, in m/s, is the compression beyond which a damper's force grows no more, as by the valve of a real one.
	BlowOffSpeed = 5

	// StopShare is how much of a bump stop's overlap a substep undoes.
	StopShare = 0.2

	// WheelUpward is the least part of a contact's normal along the suspension. A steeper face is left to the chassis,
	// and a steeper edge is taken as that steep.
	WheelUpward = 0.25

	// MaxWheelLoadRatio bounds the load of a vehicle on a body, as a multiple of the body's weight. A lighter
	// one takes only a share of the wheels' impulses, which would otherwise shoot it away.
	MaxWheelLoadRatio = 100

	// ShiftDownShare is the share of the speed for shifting up under which the lower gear is taken again.
	ShiftDownShare = 0.8

	// LaunchShare is how far from idle to its limit full throttle takes an engine while the clutch slips.
	LaunchShare = 0.4

	// MaxLeanGrade is the tangent of the lean to which a two-wheeler's steering is held.
	MaxLeanGrade = 0.55

	// WheelCost is a wheel's work in the solver, in contacts.
	WheelCost = 6
)
