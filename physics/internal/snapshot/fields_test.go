package snapshot

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/state/statetest"
)

// These tests fail when the state gains a field that snapshots do not hold. Either write and restore it in its section,
// which puts it in checkpoints, the history and the hash too, or list it here under the reason why it need not be.

var unsaved = strings.Fields(`
	State.InvMass State.Inertia State.Extent State.Reach State.Fast State.Principal State.Moments State.LinDamping
	State.InvMoments State.AngDamping State.Turns State.GravityScale State.SleepSpeed State.LocalCenter State.Size State.Joints
	BodyInfo.FirstPart Part.Next Part.Offset Part.Reach Part.Radius Part.Inner Part.Girth Part.Middle Part.Span Part.Moves
	PairInfo.Mesh Pair.ReachA Pair.ReachB Pair.BodyA Pair.BodyB
	Joint.anchorA Joint.anchorB Joint.forceBound Joint.torqueBound Joint.settings Joint.class
` + // follow from the rest, and are worked out again
	`
	State.WasCenter State.WasRot State.Slope Manifold.Forces.Approach Manifold.Forces.Impulse Joint.broken
` + // are written in a step before it reads them
	`
	BodyInfo.AddedAt
` + // serves only Moved
	`
	State.Vel.LinPad State.Vel.AngPad State.Load.LinPad State.Load.AngPad
` + // are always zero
	`
	Joint.def.Ratio Joint.def.Reference Joint.def.OverA Joint.def.OverB
` + // are zero in a hinge; package joint tests the kinds that have them
	`
	Part.Shape PairInfo.First PairInfo.Count PairInfo.Sensor
`) // say where the saved things are, so cannot be changed at will

func TestEveryFieldOfAnItemIsSaved(t *testing.T) {
	w := statetest.New(t)
	a, b := w.Cube(state.Static, 0, 0, 0), w.Cube(state.Dynamic, 0, 1, 0)
	pair, frame := w.Touch(a, b), geom.Transform{Rot: geom.Identity()}
	w.OK(w.RoomForJoints(1, 0))
	hinge := w.AddJoint(a, b, &joint.Def{Kind: joint.Hinge, FrameA: frame, FrameB: frame, Spring: joint.Spring{Rot: geom.Identity()}}, nil, true, 0)
	var c Codec
	saved := c.Save(nil, &w.Data, false)

	var visit func(name string, v reflect.Value)
	visit = func(name string, v reflect.Value) {
		switch {
		case slices.Contains(unsaved, name) || strings.HasSuffix(name, "._"):
		case v.Kind() == reflect.Struct:
			for field, value := range v.Fields() {
				visit(name+"."+field.Name, value)
			}
		case v.Kind() == reflect.Array:
			for i := range v.Len() {
				visit(name, v.Index(i))
			}
		default:
			first := (*byte)(v.Addr().UnsafePointer())
			if *first ^= 1; bytes.Equal(c.Save(nil, &w.Data, false), saved) {
				t.Errorf("%s is not saved", name)
			}
			*first ^= 1
		}
	}
	for _, item := range []reflect.Value{
		reflect.ValueOf(&w.Settings), reflect.ValueOf(&w.Pace), reflect.ValueOf(&w.Bodies.States[b]), reflect.ValueOf(&w.Bodies.Infos[b]),
		reflect.ValueOf(&w.Parts.All[b]), reflect.ValueOf(&w.Pairs.Infos[pair]), reflect.ValueOf(&w.Pairs.CachedPoses[pair]),
		reflect.ValueOf(&w.Pairs.ManifoldsOf(&w.Pairs.Infos[pair])[0]), reflect.ValueOf(&w.Joints.All[hinge]), reflect.ValueOf(&w.Joints.Infos[hinge]),
	} {
		visit(item.Elem().Type().Name(), item.Elem())
	}
}

func TestEveryArrayOfTheStateIsAccountedFor(t *testing.T) {
	const (
		saved = `Data.Settings Data.Pace Data.Generations Data.Events Data.Tag Data.Characters Data.Vehicles Colliders.Shapes Colliders.Broad
			Bodies.States Bodies.Infos Bodies.Live Bodies.Awake Bodies.Placed Parts.All Parts.Live Parts.Moved NoCollide.Ignored
			Pairs.CachedPoses Pairs.Infos Pairs.Edges Pairs.Manifolds Joints.All Joints.Infos Joints.Edges Joints.Generals `
		rebuilt = `Data.Plan Data.Capsules Bodies.Count Bodies.Movable Bodies.Kinematic Bodies.Targets Parts.Count Parts.Sensors Parts.Movable Parts.Water
			NoCollide.Keys Pairs.Known Pairs.Active Pairs.Touching Joints.Active Joints.slots Joints.slotCount `
		withoutEffect = `Data.Store Data.Limits Data.Ticks Colliders.Journal Bodies.Displaced Bodies.Stepped Bodies.queue Pairs.store Pairs.journal Pairs.order Pairs.Struck
			Data.defs Bodies.Floating Parts.HadBelts`
	)
	known := strings.Fields(saved + rebuilt + withoutEffect)
	holders := []reflect.Type{
		reflect.TypeFor[state.Data](), reflect.TypeFor[state.Colliders](), reflect.TypeFor[state.Bodies](), reflect.TypeFor[state.Parts](),
		reflect.TypeFor[state.NoCollide](), reflect.TypeFor[state.Pairs](), reflect.TypeFor[state.Joints](),
	}
	for _, holder := range holders {
		for field := range holder.Fields() {
			if name := holder.Name() + "." + field.Name; !slices.Contains(known, name) && !slices.Contains(holders, field.Type) {
				t.Errorf("%s is new: save it, or say why it need not be", name)
			}
		}
	}
	if slices.Contains(sections[:], nil) {
		t.Error("a section of the state has none here")
	}
}
