package tolerance

// Characters.
const (
	// CharacterSkin is the gap, in metres, that a character keeps, so that queries from its place start clear.
	CharacterSkin = 1e-3

	// CharacterOverlap is how far into its skin, in metres, a character may be and count as clear.
	CharacterOverlap = 1e-4

	// StepAllowance, in metres, lets a character climb a step of exactly its StepHeight.
	StepAllowance = 3e-3

	// StrideShare is the longest part of a move that is resolved at once, as a share of the radius. Under 1, the
	// capsule's axis never crosses a surface. A move has at most MaxStrides, and is cut short beyond that.
	StrideShare, MaxStrides = 0.7, 256

	// EaseSpeed, in m/s, is how fast a character leaves what it was placed in.
	EaseSpeed = 2

	// EnclosureReach is how far, in metres, a character that was placed looks for the backs of a mesh's wall around it.
	EnclosureReach = 8

	// CharacterCrushDepth is the overlap, in metres, from which a character that cannot get clear is crushed.
	CharacterCrushDepth = 0.01

	// A dynamic body carries a character if it has CarrierShare of its mass. Lighter ones are debris underfoot.
	CarrierShare = 0.1

	// MaxWeightRatio bounds a character's weight on a body, as a multiple of the body's own. It is applied as a
	// force, which would shoot a light body away in the step in which that lost its support.
	MaxWeightRatio = 20
)
