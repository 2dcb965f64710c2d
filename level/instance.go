package level

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// A Placement says where a level goes. The zero Placement puts it where the file has it.
type Placement struct {
	_ struct{}

	Pos geom.Vec3
	Rot geom.Quat
	// Scale multiplies lengths and speeds. Densities stay, so masses go with its cube. Zero means 1.
	Scale float32
	// UserData, unless it is zero, numbers the bodies: body i gets UserData + i.
	UserData uint64
}

// An Instance is one copy of a level in a world.
type Instance struct {
	_ struct{}

	Bodies []physics.Body // in the order of Level.Names
	Joints []physics.Joint

	level *Level
	world *physics.World
}

// Add adds the level's bodies and joints to a world, or on an error nothing. Copies at one scale share their shapes.
func (l *Level) Add(world *physics.World, at Placement) (*Instance, error) {
	if l == nil || l.bodies == nil || world == nil {
		return nil, fmt.Errorf("level: Add needs a world, and a Level from Open: %w", physics.ErrInvalid)
	}
	if !at.Pos.IsFinite() || !at.Rot.IsFinite() {
		return nil, fmt.Errorf("level: the Placement is %v, %v: %w", at.Pos, at.Rot, physics.ErrNotFinite)
	}
	at.Rot, at.Scale = at.Rot.Normalize(), cmp.Or(at.Scale, 1)
	shapes, err := l.shapesAt(at.Scale)
	if err != nil {
		return nil, err
	}
	in := &Instance{level: l, world: world}
	for i := range l.bodies {
		if err := in.addBody(&l.bodies[i], &at, shapes); err != nil {
			return nil, errors.Join(fmt.Errorf("level: %s: %w", l.bodies[i].label, err), in.Remove())
		}
	}
	for i := range l.joints {
		if err := in.addJoint(&l.joints[i], at.Scale); err != nil {
			return nil, errors.Join(fmt.Errorf("level: the joint of %s: %w", l.joints[i].label, err), in.Remove())
		}
	}
	for _, pair := range l.apart {
		if err := world.IgnorePair(in.Bodies[pair[0]], in.Bodies[pair[1]], true); err != nil {
			return nil, errors.Join(fmt.Errorf("level: %w", err), in.Remove())
		}
	}
	return in, nil
}

func (l *Level) shapesAt(scale float32) ([]*physics.Shape, error) {
	if err := checkPositive("Placement.Scale", scale); err != nil || scale == 1 {
		return l.shapes, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.scale != scale {
		shapes := make([]*physics.Shape, len(l.forms))
		for i, f := range l.forms {
			var err error
			if l.shapes[i] != nil && f.isMesh() {
				shapes[i], err = l.shapes[i].Scaled(geom.Vec3{X: scale, Y: scale, Z: scale})
			}
			if l.shapes[i] != nil && shapes[i] == nil {
				shapes[i], _, err = f.build(scale)
			}
			if err != nil {
				return nil, fmt.Errorf("level: at a scale of %v: %w", scale, err)
			}
		}
		l.scale, l.scaled = scale, shapes
	}
	return l.scaled, nil
}

func (in *Instance) addBody(b *body, at *Placement, shapes []*physics.Shape) error {
	def := physics.BodyDef{
		Kind: b.kind, Pos: at.Pos.Add(at.Rot.Rotate(b.pose.Pos.Scale(at.Scale))), Rot: at.Rot.Mul(b.pose.Rot),
		Vel: at.Rot.Rotate(b.vel.Scale(at.Scale)), AngVel: at.Rot.Rotate(b.angVel), Dynamics: &b.dynamics,
		Mass: b.mass.total * at.Scale * at.Scale * at.Scale,
	}
	if at.UserData != 0 {
		def.UserData = at.UserData + uint64(len(in.Bodies))
	}
	for _, p := range b.parts {
		p.Shape, p.Pos = shapes[p.form], p.Pos.Scale(at.Scale)
		def.Parts = append(def.Parts, p.Part)
	}
	handle, err := in.world.AddBody(def)
	if err != nil {
		return err
	}
	in.Bodies = append(in.Bodies, handle)
	if b.mass.center == nil && b.mass.moments == nil {
		return nil
	}
	mass, err := in.world.Mass(handle)
	return cmp.Or(err, in.world.SetMass(handle, b.mass.override(mass, at.Scale)), in.world.SetVelocity(handle, def.Vel, def.AngVel))
}

// Find returns the first body of that name, with or without its Godot suffix.
func (in *Instance) Find(name string) (physics.Body, bool) {
	if found := in.FindAll(name); len(found) > 0 {
		return found[0], true
	}
	return physics.Body{}, false
}

// FindAll returns every body of that name, with or without its Godot suffix.
func (in *Instance) FindAll(name string) (found []physics.Body) {
	if in == nil || in.level == nil {
		return nil
	}
	for _, i := range in.level.byName[name] {
		if i < len(in.Bodies) {
			found = append(found, in.Bodies[i])
		}
	}
	return found
}

// Remove takes those of the instance's bodies and joints that are still there out of the world.
func (in *Instance) Remove() error {
	if in == nil || in.world == nil {
		return nil
	}
	for _, b := range in.Bodies {
		if err := in.world.RemoveBody(b); err != nil && !errors.Is(err, physics.ErrHandle) {
			return err
		}
	}
	return nil
}
