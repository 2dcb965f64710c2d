package viewer

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/draw"
	"github.com/slate/slate/physics"
)

const (
	// maxArrivals bounds the new objects of one frame, so that the first sight of a large world is spread over many.
	maxArrivals = 4096
	// maxReviews bounds the bodies whose parts a frame reads again.
	maxReviews = 1024
	// reuseAfter is the number of frames for which an object's number is kept for the page's timeline.
	reuseAfter = 600
)

// The states of an object, as the page's shaders know them.
const (
	absent = iota
	awake
	still
)

// An object is a body, a wheel or a node of a character, as the page last heard of it. Its number is its index.
type object struct {
	body  physics.Body
	pose  geom.Transform
	form  uint64 // the PartsHash of its body
	state uint8
	seen  int // the last capture that found it
	moved int // the last capture that found it awake
}

// A mirror is the page's copy of the scene.
type mirror struct {
	version    int // of the scene
	captures   int
	objects    []object
	bodies     map[physics.Body]uint32
	order      []uint32 // the objects of the world's bodies, in the order that it last listed them
	characters map[bones.Character][]uint32
	wheels     map[wheel]uint32
	wheelLooks draw.Wheels
	freed      []uint32 // oldest first
	shapes     shapeSet

	poses       []physics.BodyPose
	handles     []bones.Character
	nodes       []geom.Transform
	vehicles    []physics.Vehicle
	wheelStates []physics.WheelState
	reviewed    int // the last object whose form was looked at
}

// An arrival is a new object, with what it looks like.
type arrival struct {
	number uint32
	flags  uint32
	looks  []draw.Look
	rods   []draw.Rod
	color  uint32 // of springs
}

// selected returns the body that the page has selected, if there is one.
func (s *session) selected(version int) physics.Body {
	if n := s.request.Selected; n != nil && s.version == version && *n < uint32(len(s.objects)) {
		return s.objects[*n].body
	}
	return physics.Body{}
}

// capture notes what has changed since the session's last frame. It leaves all that it can to the handler.
func (s *session) capture(v *Viewer) error {
	s.header = header{
		Session: s.id, Fresh: s.version != v.version, Title: v.scene.Title, Step: v.steps, Paused: v.controls.paused,
		Control: v.config.Control, Scenes: v.config.Scenes, Stages: s.header.Stages[:0],
	}
	s.arrivals, s.changed, s.lines = s.arrivals[:0], s.changed[:0], s.lines[:0]
	if s.header.Fresh {
		s.request.Selected, s.request.Hold = nil, false
		s.mirror = mirror{
			version: v.version, bodies: map[physics.Body]uint32{}, characters: map[bones.Character][]uint32{},
			wheels: map[wheel]uint32{}, wheelLooks: draw.Wheels{},
			shapes: newShapeSet(),
		}
	}
	if s.header.Held = s.request.Hold; s.header.Held {
		return nil
	}
	s.captures++
	var err error
	if v.scene.World != nil {
		err = cmp.Or(s.reviewForms(v.scene.World), s.captureBodies(&v.scene), s.captureWheels(v.scene.World), s.captureDetails(&v.scene))
	}
	if v.scene.Bones != nil && s.request.Bones && err == nil {
		err = s.captureCharacters(&v.scene)
	}
	s.sweep()
	return err
}

// reviewForms looks at some bodies in turn. One whose parts have changed leaves its object, and comes back as a new one.
func (s *session) reviewForms(world *physics.World) error {
	for range min(len(s.objects), maxReviews) {
		s.reviewed = (s.reviewed + 1) % len(s.objects)
		o := &s.objects[s.reviewed]
		if o.body == (physics.Body{}) {
			continue
		}
		form, err := world.PartsHash(o.body)
		if err != nil && !errors.Is(err, physics.ErrHandle) {
			return err
		}
		if form != o.form {
			delete(s.bodies, o.body)
			o.body = physics.Body{}
		}
	}
	return nil
}

func (s *session) captureBodies(scene *Scene) (err error) {
	if s.poses, err = scene.World.Moved(s.poses[:0]); err != nil {
		return err
	}
	for i := range s.poses {
		if n, known := s.bodies[s.poses[i].Body]; known {
			s.objects[n].moved = s.captures
		}
	}
	if s.poses, err = scene.World.Bodies(s.poses[:0]); err != nil {
		return err
	}
	s.order = slices.Grow(s.order[:0], len(s.poses))[:len(s.poses)]
	for i := range s.poses {
		b, n := &s.poses[i], s.order[i]
		known := int(n) < len(s.objects) && s.objects[n].body == b.Body
		if !known {
			n, known = s.bodies[b.Body]
		}
		if !known && s.header.Loading {
			continue
		}
		if !known {
			if n, err = s.addBody(scene, b.Body); err != nil {
				return err
			}
		}
		s.order[i] = n
		if s.objects[n].moved == s.captures {
			s.update(n, geom.Transform{Pos: b.Pos, Rot: b.Rot}, awake)
		} else {
			s.update(n, geom.Transform{Pos: b.Pos, Rot: b.Rot}, still)
		}
	}
	return nil
}

func (s *session) addBody(scene *Scene, body physics.Body) (uint32, error) {
	n := s.newObject(body)
	looks, role, err := draw.Body(scene.World, body, int(n), scene.Looks)
	if state, _ := scene.World.State(body); !state.Asleep {
		s.objects[n].moved = s.captures
	}
	s.objects[n].form, _ = scene.World.PartsHash(body) // it fails only as draw.Body does
	s.bodies[body] = n
	s.arrive(arrival{number: n, flags: [...]uint32{draw.Dynamic: flagDynamic, draw.Character: flagCharacter}[role], looks: looks})
	return n, err
}

func (s *session) arrive(a arrival) {
	s.arrivals = append(s.arrivals, a)
	s.header.Loading = len(s.arrivals) >= maxArrivals
}

func (s *session) newObject(body physics.Body) (n uint32) {
	if len(s.freed) > 0 && s.captures-s.objects[s.freed[0]].seen > reuseAfter {
		n, s.freed = s.freed[0], s.freed[1:]
	} else {
		n, s.objects = uint32(len(s.objects)), append(s.objects, object{})
	}
	s.objects[n] = object{body: body}
	return n
}

func (s *session) update(n uint32, pose geom.Transform, state uint8) {
	o := &s.objects[n]
	if o.seen = s.captures; o.pose != pose || o.state != state {
		o.pose, o.state, s.changed = pose, state, append(s.changed, n)
	}
}

func (s *session) captureCharacters(scene *Scene) (err error) {
	s.handles, err = scene.Bones.Characters(s.handles[:0])
	s.header.Characters = len(s.handles)
	for i, c := range s.handles {
		rig, err := scene.Bones.Rig(c)
		if err != nil {
			return err
		}
		numbers, known := s.characters[c]
		if !known && s.header.Loading {
			continue
		}
		s.nodes = slices.Grow(s.nodes[:0], rig.NumNodes())[:rig.NumNodes()]
		if err := scene.Bones.WorldTransforms(c, s.nodes); err != nil {
			return err
		}
		if !known {
			color := draw.Color(i)
			if scene.SpringColor != nil {
				color = cmp.Or(scene.SpringColor(c), color)
			}
			numbers = s.addCharacter(rig, color)
			s.characters[c] = numbers
		}
		for node, n := range numbers {
			s.update(n, s.nodes[node], awake)
		}
	}
	return err
}

// addCharacter makes an object of each of a rig's nodes, whose world transforms are in s.nodes.
func (s *session) addCharacter(rig *bones.Rig, color uint32) (numbers []uint32) {
	first := len(s.arrivals)
	for range s.nodes {
		numbers = append(numbers, s.newObject(physics.Body{}))
		s.arrive(arrival{number: numbers[len(numbers)-1], color: color})
	}
	for _, rod := range draw.Rig(rig, new(rig.Def()), s.nodes) {
		a := &s.arrivals[first+rod.Node]
		a.rods = append(a.rods, rod)
	}
	return numbers
}

// sweep removes the objects that this capture did not find.
func (s *session) sweep() {
	before := len(s.freed)
	for n := range s.objects {
		if o := &s.objects[n]; o.state != absent && o.seen != s.captures {
			delete(s.bodies, o.body)
			o.body, o.state = physics.Body{}, absent
			s.changed, s.freed = append(s.changed, uint32(n)), append(s.freed, uint32(n))
		}
	}
	if len(s.freed) == before {
		return
	}
	maps.DeleteFunc(s.wheels, func(_ wheel, n uint32) bool { return s.objects[n].state == absent })
	for c, numbers := range s.characters {
		if len(numbers) == 0 || s.objects[numbers[0]].state == absent {
			delete(s.characters, c)
		}
	}
}

// captureDetails reads the counts, the lines that the page has switched on, and its selected body.
func (s *session) captureDetails(scene *Scene) error {
	world, h := scene.World, &s.header
	stats, err := world.Stats()
	h.Bodies, h.Awake, h.Touching, h.Joints = stats.Bodies, stats.Awake, stats.Touching, stats.Joints
	for _, st := range stats.Stages {
		h.Stages = append(h.Stages, stage{st.Name, st.Time.Seconds() * 1000})
	}
	if q := &s.request; (q.Contacts || q.Joints) && err == nil {
		const size = 0.25 // metres
		s.lines, err = world.DebugLines(physics.LineFilter{NoShapes: true, NoContacts: !q.Contacts, NoJoints: !q.Joints, Size: size}, s.lines)
	}
	body := s.selected(s.version)
	if body == (physics.Body{}) || err != nil {
		return err
	}
	state, err := world.State(body)
	if errors.Is(err, physics.ErrHandle) {
		return nil
	}
	mass, errMass := world.Mass(body)
	h.Selection = describe(*s.request.Selected, &state, mass.Total)
	if scene.Name != nil {
		h.Selection.Name = scene.Name(body)
	}
	return cmp.Or(err, errMass)
}
