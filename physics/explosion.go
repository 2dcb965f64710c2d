package physics

import (
	"cmp"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/character"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/query"
	"github.com/slate/slate/physics/internal/state"
)

// Explosion is a blast from a point.
type Explosion struct {
	_ struct{}

	Pos    geom.Vec3
	Radius float32 // at which it has fallen, evenly, to nothing
	// Impulse, in N·s, is what each square metre that faces it gets at its centre. A negative one pulls.
	Impulse float32
	// Shielded spares the parts whose nearest point and centre are both behind static or kinematic ones, other than characters.
	Shielded bool
	Filter   QueryFilter // of what is struck, and of what shields
}

// Explode strikes each solid part of a dynamic body within an explosion's radius, at its nearest point, and wakes the body.
// It throws a character as Jump would, unless the Filter hides that.
func (w *World) Explode(e Explosion) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := cmp.Or(check.Vector("Explosion.Pos", e.Pos, maxQueryCoordinate), check.Range("Explosion.Radius", e.Radius, 1e-6, check.MaxCoordinate),
		check.Range("Explosion.Impulse", e.Impulse, -1e12, 1e12)); err != nil {
		return err
	}
	d := &w.data
	blast := query.Blast{Pos: e.Pos, Radius: e.Radius, Impulse: e.Impulse, Shielded: e.Shielded, Filter: e.Filter.inner(w.data.Tag)}
	w.blows = blast.Blows(d, w.blows[:0])
	slices.SortFunc(w.blows, func(a, b query.Blow) int { return int(a.Part - b.Part) })
	for _, blow := range w.blows {
		strike(d, d.Parts.All[blow.Part].Body, &blow)
	}
	return nil
}

func strike(d *state.Data, id int32, blow *query.Blow) {
	s, info := &d.Bodies.States[id], &d.Bodies.Infos[id]
	if c := d.Characters.Of(id); c != nil && info.Kind != state.Dynamic {
		d.TouchBody(id)
		character.Jump(d, c, blow.Impulse.Scale(1/c.Def.Mass))
		return
	}
	inertia := s.WorldInertia()
	vel := lanes.Row{Lin: s.Vel.Lin.Add(blow.Impulse.Mul(s.InvMass)), Ang: s.Vel.Ang.Add(inertia.Apply(blow.Pos.Sub(s.Center).Cross(blow.Impulse)))}
	if !vel.Ang.IsFinite() {
		vel.Ang = s.Vel.Ang
	}
	d.SetVelocity(id, vel)
}
