package snapshot

import (
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/solver"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

// head is the state that belongs to no item.
type head struct {
	settings    state.Settings
	pace        solver.Pace
	generations [state.Sections]uint32
	moved       []record.Members // the parts whose pairs are yet to be searched for
	events      []record.Event   // those that the next step will publish
}

func putHead(w *wire.Writer, d *state.Data) {
	c := &d.Settings
	w.Vec3(c.Gravity)
	w.Bool(c.NoSleep)
	w.F32(c.HitSpeed)
	w.Vec3(c.Bounds.Min)
	w.Vec3(c.Bounds.Max)
	w.F32(d.Pace.Mean)
	w.F32(d.Pace.Substep)
	w.I32(int32(c.Solver.Substeps))
	w.I32(int32(c.Solver.MaxSubsteps))
	w.Vec3(geom.Vec3{X: c.Solver.ContactHertz, Y: c.Solver.BounceSpeed, Z: c.Solver.PushOutSpeed})
	for _, generation := range d.Generations {
		w.U32(generation)
	}

	words := 0
	for range d.Parts.Moved.Words {
		words++
	}
	w.U32(uint32(words))
	for word := range d.Parts.Moved.Words {
		wire.Put(w, func(r *record.Members) { *r = record.Members{Word: word, Bits: record.Widen(d.Parts.Moved.Word(word))} })
	}

	pending := d.Events.All[d.Events.Published:]
	w.U32(uint32(len(pending)))
	for i := range pending {
		v := &pending[i]
		wire.Put(w, func(r *record.Event) {
			*r = record.Event{
				Kind: uint32(v.Kind), PartA: v.PartA, PartB: v.PartB,
				A: record.Handle(v.A), UserDataA: record.Widen(v.UserDataA),
				B: record.Handle(v.B), UserDataB: record.Widen(v.UserDataB),
			}
		})
	}
}

// readSettings reads as much as version 1 had.
func (h *head) readSettings(r *wire.Reader) {
	s := &h.settings
	s.Gravity, s.NoSleep, s.HitSpeed = r.Vec3(), r.Bool(), r.Finite()
	s.Bounds, h.pace = geom.Bounds{Min: r.Vec3(), Max: r.Vec3()}, solver.Pace{Mean: r.Finite(), Substep: r.Finite()}
}

func (h *head) read(r *wire.Reader) {
	h.readSettings(r)
	h.settings.Solver = solver.Settings{Substeps: int(r.I32()), MaxSubsteps: int(r.I32()), ContactHertz: r.Finite(), BounceSpeed: r.Finite(), PushOutSpeed: r.Finite()}
	for s := range h.generations {
		h.generations[s] = r.U32()
	}
	h.moved, h.events = wire.Records[record.Members](r), wire.Records[record.Event](r)
}

func (m *image) checkHead() error {
	h := &m.head
	if !h.pace.Valid(check.MinDt, check.MaxDt) {
		return fmt.Errorf("the lengths of its last steps, %v, are out of range", h.pace)
	}
	for _, members := range h.moved {
		for id := range ids.Bits(members.Word*64, members.Bits.Value()) {
			if _, ok := find(m.items[state.PartSection], id); !ok && !m.keeps(state.PartSection, id) {
				return fmt.Errorf("the moved part %d is unknown", id)
			}
		}
	}
	for i, r := range h.events {
		if !slices.Contains(pendingKinds, r.Kind) || min(r.PartA, r.PartB) < 0 {
			return fmt.Errorf("event %d is not one that a call can cause", i)
		}
	}
	return h.settings.Check()
}

var pendingKinds = []uint32{uint32(state.ContactEnd), uint32(state.SensorEnd), uint32(state.Woke), uint32(state.Slept)}

func (h *head) restore(d *state.Data) {
	d.Settings, d.Pace, d.Generations = h.settings, h.pace, h.generations
	d.Broad.InvalidatePairs()
	d.Parts.Moved.Clear()
	for _, members := range h.moved {
		for id := range ids.Bits(members.Word*64, members.Bits.Value()) {
			d.Parts.Moved.Add(id)
		}
	}

	d.Events.All, d.Events.Published = d.Events.All[:0], 0
	handle := func(h record.Handle) state.Handle {
		if h.Index == 0 {
			return state.Handle{}
		}
		return state.Handle(h)
	}
	for _, r := range h.events {
		d.Events.All = append(d.Events.All, state.Event{
			Kind: state.EventKind(r.Kind), A: handle(r.A), B: handle(r.B), PartA: r.PartA, PartB: r.PartB,
			UserDataA: r.UserDataA.Value(), UserDataB: r.UserDataB.Value(),
		})
	}
}
