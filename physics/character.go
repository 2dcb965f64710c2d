package physics

import (
	"cmp"
	"fmt"
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/character"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Character is the handle of a character in one world. The zero Character is none.
type Character struct {
	index      int32
	generation uint32
	world      uint32
}

// CharacterDef describes an upright capsule that walks. Start from DefaultCharacter.
type CharacterDef struct {
	_ struct{}

	Pos geom.Vec3 // of the feet
	// Up is the way that it stands. Zero means against the world's gravity, or +y if there is none.
	Up geom.Vec3
	// Gravity is its acceleration against Up, in m/s². Zero means as strong as the world's.
	Gravity float32

	Radius float32 // zero means 0.3
	Height float32 // in all, at least twice Radius; zero means 1.8
	// StepHeight is the highest step that it goes up, or down without leaving the ground. Its round
	// bottom takes one of Radius·(1 − cos MaxSlope) in any case.
	StepHeight float32
	MaxSlope   float32 // the steepest ground that it stands on, in radians; zero means 50°

	Mass       float32 // for its weight, and for blows; zero means 80
	PushForce  float32 // the most, in newtons, with which it pushes dynamic bodies
	CrushForce float32 // in newtons, from dynamic bodies that pin it, above which it is Crushed; zero means no limit

	// Acceleration and AirAcceleration, in m/s², are how fast it takes up the velocity given to Walk. Zero means at once.
	Acceleration, AirAcceleration float32
	// Braking, in m/s², is how fast the ground takes away the speed of a blow or a landing. Zero means 20.
	Braking float32

	Filter   Filter
	UserData uint64
}

// DefaultCharacter returns a person of 1.8 m and 80 kg, who climbs steps of 0.4 m and slopes of 50°.
func DefaultCharacter() CharacterDef {
	return CharacterDef{Radius: 0.3, Height: 1.8, StepHeight: 0.4, MaxSlope: 50 * math.Pi / 180, Mass: 80, PushForce: 500, CrushForce: 10_000, Braking: 20}
}

func (def *CharacterDef) inner() (state.CharacterDef, error) {
	usual := DefaultCharacter()
	inner := state.CharacterDef{
		Up: def.Up, Gravity: def.Gravity, Radius: cmp.Or(def.Radius, usual.Radius), Height: cmp.Or(def.Height, usual.Height),
		StepHeight: def.StepHeight, MaxSlope: cmp.Or(def.MaxSlope, usual.MaxSlope),
		Mass: cmp.Or(def.Mass, usual.Mass), PushForce: def.PushForce, CrushForce: def.CrushForce,
		Acceleration: def.Acceleration, AirAcceleration: def.AirAcceleration, Braking: cmp.Or(def.Braking, usual.Braking),
	}
	return inner, cmp.Or(inner.Check(), def.Filter.inner().Check())
}

// Touch is where a character or a wheel meets a part. The zero Touch is none.
type Touch struct {
	_ struct{}

	Body     Body
	Part     int
	Triangle int       // of a mesh
	Pos      geom.Vec3 // on the part's surface
	Normal   geom.Vec3 // out of the part
	Material Material
	UserData uint64
}

// touchOf returns a touch as users see it, or the zero Touch if its body is gone.
func touchOf(w *World, t *state.Touch) Touch {
	if !w.data.Bodies.Has(t.Body) {
		return Touch{}
	}
	touch := Touch{Body: w.bodyOf(t.Body), Part: int(t.Part), Triangle: int(t.Triangle), Pos: t.Pos, Normal: t.Normal, UserData: w.data.Bodies.Infos[t.Body.Index].UserData}
	for _, part := range w.data.PartsOf(t.Body.Index) {
		if part.Index == t.Part {
			touch.Material = materialOf(w.data.MaterialOf(part, t.Triangle))
			break
		}
	}
	return touch
}

// CharacterState is where a character is, and what its last move met.
type CharacterState struct {
	_ struct{}

	// Body is the kinematic body by which queries, sensors, events and other bodies know the character.
	Body Body
	Pos  geom.Vec3 // of the feet
	Vel  geom.Vec3 // in the world, over its last move
	Up   geom.Vec3

	OnGround                bool
	Ground                  Touch
	GroundVel, GroundAngVel geom.Vec3 // by which the ground carries it

	// Crushed is true while it has no room, or bears more than its CrushForce.
	Crushed bool
}

// characterAt returns the character that a handle names.
func characterAt(w *World, c Character) (*state.Character, error) {
	inner := w.data.Characters.Of(c.index)
	if c.world != w.data.Tag || inner == nil || !w.data.Bodies.Has(Body(c).inner()) {
		return nil, w.handleError("character", c.index, c.world)
	}
	return inner, nil
}

// lockCharacter is lock for a call about one character, whose body it touches in the journal.
func (w *World) lockCharacter(c Character) (inner *state.Character, err error) {
	if err = w.lock(); err == nil {
		if inner, err = characterAt(w, c); err != nil {
			w.mu.Unlock()
		} else {
			w.data.TouchBody(c.index)
		}
	}
	return inner, err
}

// rlockCharacter is rlock for a call about one character.
func (w *World) rlockCharacter(c Character) (inner *state.Character, err error) {
	if err = w.rlock(); err == nil {
		if inner, err = characterAt(w, c); err != nil {
			w.mu.RUnlock()
		}
	}
	return inner, err
}

// AddCharacter adds a character, which each Step then moves. If it overlaps anything, it is eased out.
func (w *World) AddCharacter(def CharacterDef) (Character, error) {
	if err := w.lock(); err != nil {
		return Character{}, err
	}
	defer w.mu.Unlock()
	inner, err := def.inner()
	if err := cmp.Or(err, w.checkPlace("CharacterDef.Pos", def.Pos)); err != nil {
		return Character{}, err
	}
	if err := w.data.RoomForCharacter(); err != nil {
		return Character{}, err
	}
	id := w.data.AddCharacter(&inner, def.Pos, def.Filter.inner(), def.UserData)
	return Character(w.bodyHandle(id)), nil
}

// RemoveCharacter removes a character and its body. Removing the body does the same.
func (w *World) RemoveCharacter(c Character) error {
	inner, err := w.lockCharacter(c)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.data.RemoveBody(inner.Body)
	return nil
}

// Walk sets the velocity that a character wants over its ground, until it is set again. The part along Up is ignored.
func (w *World) Walk(c Character, vel geom.Vec3) error {
	inner, err := w.lockCharacter(c)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := check.Vector("the velocity", vel, tolerance.MaxSpeed); err != nil {
		return err
	}
	inner.Wish = vel
	return nil
}

// Jump adds to a character's velocity, on the ground or not. With an upward part it leaves the
// ground, and keeps the ground's velocity. Without, it is a shove, which Braking takes away.
func (w *World) Jump(c Character, vel geom.Vec3) error {
	inner, err := w.lockCharacter(c)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := check.Vector("the velocity", vel, tolerance.MaxSpeed); err != nil {
		return err
	}
	character.Jump(&w.data, inner, vel)
	return nil
}

// CharacterDef returns a character's settings, and its present position.
func (w *World) CharacterDef(c Character) (CharacterDef, error) {
	inner, err := w.rlockCharacter(c)
	if err != nil {
		return CharacterDef{}, err
	}
	defer w.mu.RUnlock()
	d, info := &inner.Def, &w.data.Bodies.Infos[inner.Body]
	f := &w.data.Parts.All[info.FirstPart].Filter
	return CharacterDef{
		Pos: w.data.Bodies.States[inner.Body].Pose().Pos, Up: d.Up, Gravity: d.Gravity, Radius: d.Radius, Height: d.Height,
		StepHeight: d.StepHeight, MaxSlope: d.MaxSlope, Mass: d.Mass, PushForce: d.PushForce, CrushForce: d.CrushForce,
		Acceleration: d.Acceleration, AirAcceleration: d.AirAcceleration, Braking: d.Braking,
		Filter: Filter{Layer: f.Layer, Ignore: f.Ignore, Group: f.Group}, UserData: info.UserData,
	}, nil
}

// SetCharacter changes all of a character's settings but Pos; to move it, Teleport its body. The feet
// stay where they are, so a lower Height crouches. Growing into something gives ErrBlocked.
func (w *World) SetCharacter(c Character, def CharacterDef) error {
	inner, err := w.lockCharacter(c)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	settings, err := def.inner()
	if err != nil {
		return err
	}
	if settings.Height > inner.Def.Height || settings.Radius > inner.Def.Radius {
		f, err := w.rt.Begin()
		if err != nil {
			return frameError(err)
		}
		fits := w.stages.characters.Fits(f.Worker().Scratch(), inner, &settings)
		if err := f.End(); err != nil {
			return frameError(err)
		} else if !fits {
			return errBlocked
		}
	}
	w.data.TuneCharacter(inner, &settings)
	info := &w.data.Bodies.Infos[inner.Body]
	info.UserData = def.UserData
	if part := &w.data.Parts.All[info.FirstPart]; info.FirstPart != 0 && part.Filter != def.Filter.inner() {
		part.Filter, inner.Flags = def.Filter.inner(), inner.Flags|state.Overlapping
		w.data.Refresh(inner.Body)
	}
	return nil
}

var errBlocked = fmt.Errorf("physics: the character has no room to grow: %w", ErrBlocked)

// MoveCharacter moves one character for dt seconds, as Step would if nothing else moved, for a client
// that replays its inputs. It pushes nothing, is not carried, and makes no events.
func (w *World) MoveCharacter(c Character, dt float32) error {
	if _, err := w.lockCharacter(c); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := check.Range("dt", dt, 0, check.MaxDt); err != nil || dt < check.MinDt {
		return err
	}
	f, err := w.rt.Begin()
	if err != nil {
		return frameError(err)
	}
	w.stages.characters.MoveAlone(f.Worker().Scratch(), c.index, dt)
	if err := f.End(); err != nil {
		return frameError(err)
	}
	return nil
}

// CharacterState returns where a character is and what bears it.
func (w *World) CharacterState(c Character) (CharacterState, error) {
	inner, err := w.rlockCharacter(c)
	if err != nil {
		return CharacterState{}, err
	}
	defer w.mu.RUnlock()
	up, _ := inner.Def.UpAndGravity(w.data.Settings.Gravity)
	ground := touchOf(w, &inner.Ground)
	return CharacterState{
		Body: w.bodyHandle(inner.Body), Pos: w.data.Bodies.States[inner.Body].Pose().Pos, Vel: inner.Vel, Up: up,
		OnGround: ground.Body != Body{}, Ground: ground, Crushed: inner.Flags&state.Crushed != 0,
		GroundVel: character.GroundVelocity(&w.data, inner), GroundAngVel: character.GroundSpin(&w.data, inner),
	}, nil
}

// CharacterTouches appends to dst what stopped a character's last move, apart from its ground: at most four surfaces.
func (w *World) CharacterTouches(c Character, dst []Touch) ([]Touch, error) {
	inner, err := w.rlockCharacter(c)
	if err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	for i := range inner.TouchCount {
		if touch := touchOf(w, &inner.Touches[i]); touch.Body != (Body{}) {
			dst = append(dst, touch)
		}
	}
	return dst, nil
}

// Characters appends every character to dst.
func (w *World) Characters(dst []Character) ([]Character, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	for id := range w.data.Characters.Bodies.All {
		dst = append(dst, Character(w.bodyHandle(id)))
	}
	return dst, nil
}

// CharacterOf returns the character whose body that is, or the zero Character.
func (w *World) CharacterOf(b Body) (Character, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return Character{}, err
	}
	defer w.mu.RUnlock()
	if w.data.Characters.Bodies.Has(id) {
		return Character(b), nil
	}
	return Character{}, nil
}
