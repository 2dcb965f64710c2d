package state

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Character is what steers a kinematic body with one capsule, whose origin and centre are its feet.
// Snapshots hold it as it is, so it has only 32-bit fields, and a change to it is a change of format.
type Character struct {
	Body int32
	Def  CharacterDef

	// Its velocity is that of its ground, plus Walk, plus Drift.
	Wish  geom.Vec3 // what Walk approaches
	Walk  geom.Vec3
	Drift geom.Vec3 // from falls, jumps and blows
	Vel   geom.Vec3 // its last move, over the time that it took

	Footing Footing
	Flags   CharacterFlags
	Ground  Touch
	Base    float32 // the height over its feet from which a step is measured
	Weight  float32 // the force on a dynamic ground in the last step
	Rise    float32 // that ground's upward speed before that step

	TouchCount int32
	Touches    [MaxTouches]Touch
}

// MaxTouches is how many obstacles a character remembers, beside its ground.
const MaxTouches = 4

// Touch is where a character or a wheel met a part. The zero Touch is none.
type Touch struct {
	Body           Handle
	Part, Triangle int32 // among the body's; in its mesh
	Pos, Normal    geom.Vec3
}

// Footing says what bears a character. Snapshots store these values.
type Footing uint32

// The kinds of footing.
const (
	InAir Footing = iota
	OnGround
	Wedged // between surfaces that are each too steep
)

// CharacterFlags is a set of the bits below. Snapshots store them.
type CharacterFlags uint32

// The flags of a character.
const (
	Overlapping CharacterFlags = 1 << iota // it may not be clear of everything
	Placed                                 // and may be behind a face of a mesh, not having walked there
	Crushed
	Struck            // by a blow that began in the last step
	allCharacterFlags = 2*Struck - 1
)

// CharacterDef is the settings of physics.CharacterDef, with its defaults filled in but for Up and Gravity.
type CharacterDef struct {
	Up                                     geom.Vec3
	Radius, Height, StepHeight, MaxSlope   float32
	Mass, PushForce, CrushForce, Gravity   float32
	Acceleration, AirAcceleration, Braking float32
}

// Check returns an error for the first field that is out of range.
func (c *CharacterDef) Check() error {
	const leastRadius, mostSize, steepest = 0.01, 100, 85 * math.Pi / 180
	return cmp.Or(
		check.Vector("CharacterDef.Up", c.Up, check.MaxGravity),
		check.Range("CharacterDef.Radius", c.Radius, leastRadius, mostSize/2),
		check.Range("CharacterDef.Height", c.Height, 2*c.Radius, mostSize),
		check.Range("CharacterDef.StepHeight", c.StepHeight, 0, c.Height),
		check.Range("CharacterDef.MaxSlope, in radians,", c.MaxSlope, 0.01, steepest),
		check.Range("CharacterDef.Mass", c.Mass, 1e-3, check.MaxCoefficient),
		check.Range("CharacterDef.PushForce", c.PushForce, 0, check.MaxMass),
		check.Range("CharacterDef.CrushForce", c.CrushForce, 0, check.MaxMass),
		check.Range("CharacterDef.Gravity", c.Gravity, 0, check.MaxGravity),
		check.Range("CharacterDef.Acceleration", c.Acceleration, 0, check.MaxCoefficient),
		check.Range("CharacterDef.AirAcceleration", c.AirAcceleration, 0, check.MaxCoefficient),
		check.Range("CharacterDef.Braking", c.Braking, 0, check.MaxCoefficient))
}

// Check returns an error if a character from a snapshot could not have come from a world.
func (c *Character) Check() error {
	const fastest = 1e12
	ok := c.Footing <= Wedged && c.Flags <= allCharacterFlags && uint32(c.TouchCount) <= MaxTouches && c.Ground.IsValid() &&
		check.Within(c.Wish, tolerance.MaxSpeed) && check.Within(c.Walk, 2*tolerance.MaxSpeed) && check.Within(c.Drift, fastest) &&
		check.Within(c.Vel, fastest) && check.Within(geom.Vec3{X: c.Base, Y: c.Weight, Z: c.Rise}, check.MaxMass)
	for i := range c.Touches {
		ok = ok && c.Touches[i].IsValid()
	}
	if !ok {
		return errors.New("its motion or its touches are out of range")
	}
	return c.Def.Check()
}

// IsValid reports whether a touch from a snapshot is in range. Its body may be gone.
func (t *Touch) IsValid() bool {
	return check.Within(t.Pos, 16*check.MaxCoordinate) && check.Within(t.Normal, 2) && t.Part >= 0 && t.Triangle >= 0
}

// UpAndGravity returns a character's unit up, and its acceleration the other way.
func (c *CharacterDef) UpAndGravity(world geom.Vec3) (up geom.Vec3, gravity float32) {
	return cmp.Or(c.Up.Normalize(), geom.Vec3{}.Sub(world).Normalize(), geom.Vec3{Y: 1}), cmp.Or(c.Gravity, world.Len())
}

// Capsules makes the shapes of characters. It keeps some, so that crouching and rollback make no garbage.
type Capsules struct {
	bySize map[[2]float32]*collider.Shape
}

// Of returns the shape for valid settings.
func (s *Capsules) Of(def *CharacterDef) *collider.Shape {
	const kept = 256
	size := [2]float32{def.Radius, def.Height}
	if s.bySize[size] == nil {
		if s.bySize == nil || len(s.bySize) == kept {
			s.bySize = map[[2]float32]*collider.Shape{}
		}
		s.bySize[size], _ = collider.NewCapsule(geom.Vec3{Y: def.Radius}, geom.Vec3{Y: def.Height - def.Radius}, def.Radius)
	}
	return s.bySize[size]
}

// RoomForCharacter checks the limits and reserves memory, so that AddCharacter cannot fail.
func (d *Data) RoomForCharacter() error {
	if err := d.RoomForBodies(1, 1); err != nil {
		return err
	}
	reserve := func() error {
		return d.Characters.Reserve(d.Store, "characters", d.Characters.Count+1, len(d.Bodies.Infos))
	}
	if err := d.InFirstHalf(reserve); err != nil {
		return check.NoMemory("a character", err)
	}
	return nil
}

// AddCharacter adds a character and its body, and returns the body's number.
func (d *Data) AddCharacter(def *CharacterDef, pos geom.Vec3, filter Filter, userData uint64) int32 {
	up, _ := def.UpAndGravity(d.Settings.Gravity)
	body := BodyDef{Kind: Kinematic, Pose: geom.Transform{Pos: pos, Rot: Upright(up)}, Mass: def.Mass, Dynamics: Dynamics{GravityScale: 1}, UserData: userData}
	parts := [1]PartDef{{Shape: d.Capsules.Of(def), Local: geom.Transform{Rot: geom.Identity()}, Filter: filter}}
	id := d.AddBody(&body, parts[:])
	d.Characters.Add(id, &Character{Body: id, Def: *def, Flags: Placed | Overlapping})
	return id
}

// Upright returns the rotation of a character's body.
func Upright(up geom.Vec3) geom.Quat {
	if up == (geom.Vec3{Y: 1}) {
		return geom.Identity()
	}
	return geom.Arc(geom.Vec3{Y: 1}, up)
}

// TuneCharacter gives a character new settings. Its feet stay where they are.
func (d *Data) TuneCharacter(c *Character, def *CharacterDef) {
	resized := def.Radius != c.Def.Radius || def.Height != c.Def.Height
	c.Def = *def
	if first := d.Bodies.Infos[c.Body].FirstPart; resized && first != 0 {
		d.setShape(&d.Parts.All[first], d.Capsules.Of(def))
		d.Derive(c.Body)
		d.Refresh(c.Body)
	}
}

// unseat follows the teleport of a body that may be a character's, a chassis or the ground of wheels.
func (d *Data) unseat(body int32) {
	d.liftWheels(body)
	if c := d.Characters.Of(body); c != nil {
		d.SetGround(c, InAir, Touch{})
		c.Flags, c.TouchCount = Placed|Overlapping, 0
	}
}

// SetGround changes what bears a character.
func (d *Data) SetGround(c *Character, footing Footing, ground Touch) {
	if ground.Body != c.Ground.Body {
		c.Weight = 0
		if d.Bodies.IsDynamic(ground.Body) || d.Bodies.IsDynamic(c.Ground.Body) {
			d.Plan.Valid = false // see Carries
		}
	}
	c.Footing, c.Ground = footing, ground
}

// IsDynamic reports whether a handle is that of a live, dynamic body.
func (b *Bodies) IsDynamic(h Handle) bool { return b.Has(h) && b.Infos[h.Index].Kind == Dynamic }

// Carries reports whether one of two bodies is a character that stands on the other. The solver leaves
// their contact out, since a kinematic body would hold its ground down.
func (d *Data) Carries(a, b int32) bool {
	standsOn := func(rider, ground int32) bool {
		c := d.Characters.Of(rider)
		return c != nil && c.Ground.Body == d.Bodies.Handle(ground) && d.Bodies.Kinematic.Has(rider)
	}
	return standsOn(a, b) || standsOn(b, a)
}

// SetCharacterVelocity is SetVelocity for a character's body, which it wakes only to move.
func (d *Data) SetCharacterVelocity(id int32, vel geom.Vec3) {
	d.TouchBody(id)
	d.Bodies.cancelTarget(id)
	d.Bodies.setVelocity(id, lanes.Row{Lin: vel})
	d.Wake(id)
}

// PlaceCharacter moves a character's body outside the solver, and wakes nothing.
func (d *Data) PlaceCharacter(id int32, pose geom.Transform) {
	d.TouchBody(id)
	d.Bodies.place(id, pose)
	d.moveProxies(id)
	d.refilterPairs(id)
}

// NoteStepped lists a body that a step moved though it was not awake.
func (d *Data) NoteStepped(id int32) {
	if at, found := slices.BinarySearch(d.Bodies.Stepped, id); !found {
		d.Bodies.Stepped, d.Plan.Valid = slices.Insert(d.Bodies.Stepped, at, id), false
	}
}

// LogTouch logs that a body hit something outside the solver.
func (d *Data) LogTouch(id int32, t *Touch, speed float32) {
	if e := d.Events.log(Hit); e != nil {
		e.setBodies(&d.Bodies, t.Body.Index, id)
		e.PartA, e.Triangle, e.Pos, e.Normal, e.Speed = t.Part, t.Triangle, t.Pos, t.Normal, speed
	}
}

// Blocks reports whether a part is solid to a body that has a filter.
func (c *Colliders) Blocks(p *Part, body int32, filter Filter) bool {
	return p.Body != body && !p.Sensor && filter.accepts(p.Filter) && !c.Bodies.Infos[p.Body].OutOfBounds && !c.NoCollide.Keys.Has(p.Body, body)
}

func (c *Character) shift(offset geom.Vec3) {
	c.Ground.shift(offset)
	for i := range c.Touches {
		c.Touches[i].shift(offset)
	}
}

func (t *Touch) shift(offset geom.Vec3) {
	if t.Body.Index != 0 {
		t.Pos = t.Pos.Sub(offset)
	}
}
