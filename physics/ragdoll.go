package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/dynamics/joint"
)

// maxRagdollBones keeps the search for overlapping bones quick.
const maxRagdollBones = 1024

// RagdollBone is one capsule of a ragdoll. Points and frames are in the doll's own
// space, in its pose at rest.
type RagdollBone struct {
	_ struct{}

	// Parent is the number of an earlier bone, or -1 for a bone that hangs from none.
	Parent int

	From, To geom.Vec3 // the centres of the capsule's ends
	Radius   float32

	// Joint joins the parent, as A, to this bone, as B. A zero FrameA is at From with its axis
	// towards To, and a zero FrameB is the same as FrameA. A JointHinge must give its FrameA.
	Joint JointDef
}

// Ragdoll is a checked list of bones with their shapes. It is immutable, and
// can be added many times and to many worlds.
type Ragdoll struct {
	bones            []ragdollBone
	overlaps         [][2]int // bones that overlap at rest, other than a bone and its parent
	joints, generals int
	volume           float32
	center           geom.Vec3
}

type ragdollBone struct {
	parent   int
	shape    *Shape
	joint    joint.Def
	axes     joint.AxisDefs
	collide  bool
	userData uint64
}

// NewRagdoll builds a ragdoll from 1 to 1,024 bones. Bones that overlap at rest will ignore each other.
func NewRagdoll(bones []RagdollBone) (*Ragdoll, error) {
	if len(bones) == 0 || len(bones) > maxRagdollBones {
		return nil, fmt.Errorf("physics: a ragdoll has %d bones, not from 1 to %d: %w", len(bones), maxRagdollBones, ErrInvalid)
	}
	r := &Ragdoll{bones: make([]ragdollBone, len(bones))}
	for i := range bones {
		b := &bones[i]
		var err error
		if r.bones[i], err = b.build(i); err != nil {
			return nil, fmt.Errorf("%w (in bone %d)", err, i)
		}
		if b.Parent >= 0 {
			r.joints, r.generals = r.joints+1, r.generals+r.bones[i].joint.Kind.Generals()
		}
		c := r.bones[i].shape.inner().Convex()
		r.volume += c.Volume
		r.center = r.center.Lerp(c.Centroid, c.Volume/r.volume)
		for k := range bones[:i] {
			if k != b.Parent && r.bones[i].overlaps(&r.bones[k]) {
				r.overlaps = append(r.overlaps, [2]int{k, i})
			}
		}
	}
	return r, nil
}

func (b *RagdollBone) build(number int) (ragdollBone, error) {
	if b.Parent < -1 || b.Parent >= number {
		return ragdollBone{}, fmt.Errorf("physics: RagdollBone.Parent is %d, neither an earlier bone nor -1: %w", b.Parent, ErrInvalid)
	}
	shape, err := NewCapsule(b.From, b.To, b.Radius)
	built := ragdollBone{parent: b.Parent, shape: shape, collide: b.Joint.Collide, userData: b.Joint.UserData}
	if err != nil || b.Parent < 0 {
		return built, err
	}
	def := b.Joint
	if def.FrameA == (geom.Transform{}) {
		if def.Kind == JointHinge {
			return built, fmt.Errorf("physics: RagdollBone.Joint is a JointHinge with no FrameA to give its axis: %w", ErrInvalid)
		}
		def.FrameA = geom.Transform{Pos: b.From, Rot: geom.Arc(geom.Vec3{Z: 1}, b.To.Sub(b.From))}
	}
	def.FrameB = cmp.Or(def.FrameB, def.FrameA)
	rest := geom.Transform{Rot: geom.Identity()}
	if def.Kind == JointPulley {
		return built, fmt.Errorf("physics: RagdollBone.Joint is a JointPulley, which is fixed in the world: %w", ErrInvalid)
	} else if built.joint, err = def.resolve(rest, rest); err == nil {
		built.axes, err = def.resolveAxes()
	}
	return built, err
}

// overlaps reports whether two bones do, at rest.
func (b *ragdollBone) overlaps(c *ragdollBone) bool {
	rest := geom.Transform{Rot: geom.Identity()}
	jobs := [1]collide.Job{{A: b.shape.inner().Convex(), B: c.shape.inner().Convex(), PoseA: rest, PoseB: rest}}
	if !jobs[0].A.Bounds.Overlaps(jobs[0].B.Bounds) {
		return false
	}
	collide.Pairs(jobs[:], 0)
	return jobs[0].Manifold.Count > 0 && jobs[0].Manifold.Nearest() < 0
}

// Len returns the number of bones.
func (r *Ragdoll) Len() int {
	if r == nil {
		return 0
	}
	return len(r.bones)
}

// AddRagdoll adds a body for each bone and a joint for each that has a parent, or on an error nothing.
// It writes bone i's body to bodies[i] and, unless joints is nil, its joint to joints[i].
//
// def places the doll and gives what its bodies share; it has no Shape or Parts. Its Mass and
// Vel are those of the whole doll, and a Filter with a Group stops the doll from touching itself.
// Every body's origin is the doll's, so a body's pose takes its bone from rest to where it now is.
// To remove the doll, remove its bodies.
func (w *World) AddRagdoll(r *Ragdoll, def BodyDef, bodies []Body, joints []Joint) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := w.admitRagdoll(r, &def, len(bodies), joints); err != nil {
		return err
	}
	for i := range r.bones {
		bone, limb := &r.bones[i], r.limb(i, &def)
		var err error
		if bodies[i], err = w.addBody(&limb); err != nil {
			return err // admitRagdoll has ruled out every cause
		}
		var j Joint
		if bone.parent >= 0 {
			j = w.jointHandle(w.data.AddJoint(bodies[bone.parent].index, bodies[i].index, &bone.joint, &bone.axes, bone.collide, bone.userData))
		}
		if joints != nil {
			joints[i] = j
		}
	}
	for _, pair := range r.overlaps {
		w.data.Ignore(w.data.NoCollide.Ignored.Live.Free(), bodies[pair[0]].index, bodies[pair[1]].index)
	}
	return nil
}

// limb returns the definition of one bone's body.
func (r *Ragdoll) limb(i int, doll *BodyDef) BodyDef {
	def, shape := *doll, r.bones[i].shape
	def.Shape = shape
	def.Vel = def.Vel.Add(def.AngVel.Cross(def.Rot.Normalize().Rotate(shape.inner().Convex().Centroid.Sub(r.center))))
	if def.Mass != 0 {
		def.Mass = max(def.Mass*(shape.inner().Convex().Volume/r.volume), check.MinMass)
	}
	return def
}

// admitRagdoll checks the arguments of AddRagdoll and makes room for all that it adds.
func (w *World) admitRagdoll(r *Ragdoll, def *BodyDef, bodies int, joints []Joint) error {
	n := r.Len()
	switch {
	case n == 0:
		return fmt.Errorf("physics: the ragdoll is not from NewRagdoll: %w", ErrInvalid)
	case bodies < n || joints != nil && len(joints) < n:
		return fmt.Errorf("physics: %d bodies and %d joints are too few to hold %d bones: %w", bodies, len(joints), n, ErrInvalid)
	case def.Shape != nil || len(def.Parts) > 0:
		return fmt.Errorf("physics: the BodyDef of a ragdoll has a Shape or Parts: %w", ErrInvalid)
	}
	dynamics := def.Dynamics.inner()
	if err := cmp.Or(w.checkBody(def, nil), dynamics.Check()); err != nil {
		return err
	}
	for i := range r.bones {
		limb := r.limb(i, def)
		part := [1]Part{{Shape: limb.Shape, Material: def.Material, Filter: def.Filter, Sensor: def.Sensor}}
		if err := w.checkBody(&limb, part[:]); err != nil {
			return err
		}
	}
	if err := cmp.Or(w.data.RoomForBodies(n, n), w.data.RoomForJoints(r.joints, r.generals)); err != nil {
		return err
	}
	return w.data.RoomForIgnored(len(r.overlaps), r.joints)
}
