package solve

import "github.com/slate/slate/geom"

// The tolerances of a step. Those on the user's input are in package valid.
const (
	// minLenSq, in m², is the least squared length that is normalised: its reciprocal square root is still finite.
	minLenSq = 1e-30
	// minScaleSq is the least squared scale of a centre node that is divided by, so that a collapsed one gives no infinity.
	minScaleSq = 1e-12
	// minOpposition is the value of 1 + cos θ under which two directions count as opposite: 0.26°. It is well above the
	// error in the length of a direction that a product of rotations has turned, which would otherwise decide the arc.
	minOpposition = 1e-5
	// minSinSq is the value of sin² θ under which two directions count as parallel: a few roundings of a float32 near 1.
	minSinSq = 1e-6
	// minPlanarSq is the squared length under which a unit direction's part in a plane is only rounding.
	minPlanarSq = 1e-12
	// tipOffset, in bone lengths, is how far a bone that is balanced against its rest direction is tipped: enough to
	// start it falling, and too little to see.
	tipOffset = 0.01
	// minLever, in bone lengths, bounds the leverage of a contact near a bone's head, which would throw the tip far.
	minLever = 0.1
	// pullShare is the share of a link's excess length that a pass takes from each tip. It holds for links to heads too:
	// a tip has two, and if each took all, they would drag it deep into a limb.
	pullShare = 0.5
	// linkCycles is how often links are collided and pulled in a round. With two, a hem stretches by 20% in a kick.
	linkCycles = 3
	// boxSearches narrows the place at which a link meets a box to 1% of its length.
	boxSearches = 12
	// denormalFlush, in metres, is added to and subtracted from each coordinate of the state. That rounds one near zero
	// to a multiple of 1e-13, so it never decays to a denormal.
	denormalFlush = 1.0 / (1 << 20)

	// MaxState, in metres, bounds the coordinates of a Point, so that a difference of two is finite.
	MaxState = 1e30
	// MaxLocalPos, in metres, bounds the local position that a Branch is given. It covers the longest valid translation.
	MaxLocalPos = 2e6
)

// centerBias, in metres, gives a VRM tail at a collider's very centre a direction in which to leave. It is oblique, so
// that no axis-aligned rig lies along it.
var centerBias = geom.Vec3{X: 8e-10, Y: 3e-10, Z: 5e-10}
