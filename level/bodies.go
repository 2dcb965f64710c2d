package level

import (
	"cmp"
	"strings"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/physics"
)

const (
	khrBodies = "KHR_physics_rigid_bodies"
	khrShapes = "KHR_implicit_shapes"
	omiBodies = "OMI_physics_body"
	omiShapes = "OMI_physics_shape"
)

// An extension reads the Khronos or the OMI description of bodies, which differ little.
type extension struct {
	*gltfFile
	name string
	omi  bool

	shapes    []gltf.Value
	byShape   map[int]*solid
	byNode    map[int]*solid
	materials []material
	filters   []physics.Filter
}

// readPhysics adds the bodies and joints that extensions describe, and reports whether there is a collider among them.
// Of a file that has both, the Khronos one is read.
func (f *gltfFile) readPhysics() (hasColliders bool) {
	e := &extension{gltfFile: f, name: omiBodies, omi: true, byShape: map[int]*solid{}, byNode: map[int]*solid{}}
	shapes := omiShapes
	for _, i := range f.sources {
		if f.values[i].Extension(khrBodies).Exists() {
			e.name, e.omi, shapes = khrBodies, false, khrShapes
		}
	}
	top := f.root.Extension(e.name)
	e.shapes = f.root.Extension(shapes).Field("shapes").List()
	e.materials, e.filters = readMaterials(top.Field("physicsMaterials")), e.readFilters(top.Field("collisionFilters"))

	groups := make([]bool, len(f.nodes)) // the node's body takes in the colliders below it
	for i := range f.nodes {
		n, v := &f.nodes[i], f.values[f.sources[i]].Extension(e.name)
		if n.parent >= 0 {
			n.body, n.declared, groups[i] = f.nodes[n.parent].body, f.nodes[n.parent].declared, groups[n.parent]
		}
		e.warnOfOthers(n, f.values[f.sources[i]])
		motion, collider, trigger := v.Field("motion"), v.Field("collider"), v.Field("trigger")
		if motion.Exists() {
			n.body, groups[i] = e.readMotion(n, motion), true
		} else if !collider.Exists() && !trigger.Exists() {
			continue
		} else if !groups[i] {
			n.body = f.addBody(n, physics.Static)
		}
		solid, sensor := e.readPart(n, collider, false), e.readPart(n, trigger, true)
		hasColliders, groups[i] = hasColliders || solid, groups[i] || !solid && !sensor
		n.declared = true
	}
	e.fitMaterials()
	e.readJoints(top.Field("physicsJoints").List())
	return hasColliders
}

// warnOfOthers names the physics on a node that is not read.
func (e *extension) warnOfOthers(n *node, v gltf.Value) {
	for name, value := range v.Field("extensions").Members() {
		switch {
		case name == omiBodies && e.omi && value.Field("type").Exists():
			e.warnf("%s has an early draft of %s, which is left out; export it with Godot 4.3 or later", n.label, name)
		case name != e.name && name != omiBodies && (strings.Contains(name, "physics") || strings.Contains(name, "rigid") || name == "OMI_collider"):
			e.warnf("%s has %.60q, which is left out", n.label, name)
		}
	}
}

// A givenMass is what a file says of a body's mass. What it does not say follows from the shapes.
type givenMass struct {
	total           float32
	center, moments *geom.Vec3
	axes            geom.Quat
}

func (g *givenMass) override(m physics.Mass, scale float32) physics.Mass {
	if g.center != nil {
		m.Center = g.center.Scale(scale)
	}
	if g.moments != nil {
		m.Moments, m.Axes = g.moments.Scale(scale*scale*scale*scale*scale), g.axes
	}
	return m
}

func (e *extension) readMotion(n *node, v gltf.Value) int {
	index := e.addBody(n, e.kindOf(v))
	b := &e.bodies[index]
	if b.kind == physics.Static {
		return index
	}
	b.vel, b.angVel = v.Field("linearVelocity").Vec3(geom.Vec3{}), v.Field("angularVelocity").Vec3(geom.Vec3{})
	if !e.omi { // which gives them in the node's axes
		b.vel, b.angVel = b.pose.Rot.Rotate(b.vel), b.pose.Rot.Rotate(b.angVel)
	}
	b.dynamics.GravityScale = v.Field("gravityFactor").Float(1)
	if center := v.Field("centerOfMass"); center.Exists() || e.omi {
		b.mass.center = new(b.pose.Rot.Unrotate(n.world.ApplyDir(center.Vec3(geom.Vec3{}))))
	}
	b.mass.axes = v.Field("inertiaOrientation").Quat()
	if b.kind == physics.Dynamic {
		e.readMass(b, v)
	}
	return index
}

func (e *extension) kindOf(motion gltf.Value) physics.Kind {
	if !e.omi && motion.Field("isKinematic").Bool() {
		return physics.Kinematic
	} else if !e.omi {
		return physics.Dynamic
	}
	switch kind := motion.Field("type"); kind.Text() {
	case "static":
		return physics.Static
	case "kinematic", "animatable", "character":
		return physics.Kinematic
	case "dynamic", "rigid", "vehicle":
	default:
		kind.Failf("is %q, not static, kinematic or dynamic", kind.Text())
	}
	return physics.Dynamic
}

// readMass reads the mass and moments. Zero stands for infinity in the Khronos extension, and for "work it out" in OMI's.
func (e *extension) readMass(b *body, v gltf.Value) {
	const heavier = 1e4 // than the largest moment, for one that is infinite
	mass, inertia := v.Field("mass"), v.Field("inertiaDiagonal")
	b.mass.total = nonNegative(mass, 0)
	m := inertia.Vec3(geom.Vec3{})
	least, most := min(m.X, m.Y, m.Z), max(m.X, m.Y, m.Z)
	if e.omi {
		b.mass.total = cmp.Or(b.mass.total, 1)
	} else if mass.Exists() && b.mass.total == 0 {
		b.dynamics.Lock |= physics.LockX | physics.LockY | physics.LockZ
	}
	switch {
	case least < 0:
		inertia.Failf("is negative")
	case least > 0:
		b.mass.moments = &m
	case e.omi || !inertia.Exists():
	case most == 0:
		b.dynamics.Lock |= physics.LockRotX | physics.LockRotY | physics.LockRotZ
	default:
		e.warnf("%s has infinite inertia about some axes, which is replaced by %g times that about the others", b.label, heavier)
		b.mass.moments = &geom.Vec3{X: cmp.Or(m.X, heavier*most), Y: cmp.Or(m.Y, heavier*most), Z: cmp.Or(m.Z, heavier*most)}
	}
}

func nonNegative(v gltf.Value, otherwise float32) float32 {
	x := v.Float(otherwise)
	if x < 0 {
		v.Failf("is %v, which is negative", x)
	}
	return x
}

// optional returns an index into n things, unless it is absent or, as OMI writes for that, -1.
func optional(v gltf.Value, n int, things string) (int, bool) {
	if v.Int(-1) == -1 {
		return 0, false
	}
	return v.Index(n, things)
}

// readPart gives a node's body its collider or trigger, and reports whether that names any geometry.
func (e *extension) readPart(n *node, v gltf.Value, sensor bool) bool {
	geometry := v
	if v.Field("geometry").Exists() {
		geometry = v.Field("geometry")
	}
	s, hull, named := e.readGeometry(n, geometry)
	if s == nil {
		return named
	}
	p := physics.Part{Sensor: sensor}
	if i, ok := optional(v.Field("physicsMaterial"), len(e.materials), "materials"); ok {
		p.Material = &e.materials[i].Material
	}
	if i, ok := optional(v.Field("collisionFilter"), len(e.filters), "filters"); ok {
		p.Filter = e.filters[i]
	}
	e.addPart(n.body, n, s, hull, p)
	return true
}
