package snapshot

import (
	"errors"
	"reflect"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

// joints is the section whose items are a record.Joint, then what joint.Joint encodes.
type joints struct{}

func (joints) name() string { return "joint" }

func (joints) put(w *wire.Writer, d *state.Data, id int32) {
	info := &d.Joints.Infos[id]
	wire.Put(w, func(r *record.Joint) {
		r.Generation, r.Flags, r.UserData = info.Generation, record.Collide.If(info.Collide), record.Widen(info.UserData)
		r.A, r.B = d.Joints.Edges.Bodies(id)
	})
	d.Joints.All[id].Encode(w, d.Joints.Generals.Of(id))
}

// decodeJoint reads an item into j and perhaps g, and returns its record.
func decodeJoint(data []byte, j *joint.Joint, g *joint.General) (*record.Joint, error) {
	if len(data) < wire.SizeOf[record.Joint]() {
		return nil, errSize
	}
	r := wire.Reader{Buf: data[wire.SizeOf[record.Joint]():]}
	j.Decode(&r, g)
	return wire.View[record.Joint](data), r.End()
}

func (joints) check(m *image, it item) error {
	r, err := decodeJoint(it.data, &m.joint, &m.general)
	m.generals += m.joint.Def().Kind.Generals()
	if err == nil && (!m.hasBody(r.A) || !m.hasBody(r.B) || r.A == r.B || r.Flags > record.Collide) {
		return errors.New("an unknown body or flag")
	}
	return err
}

func (joints) reserve(m *image, d *state.Data) error {
	count := len(m.items[state.JointSection])
	if err := withinLimit(count, d.Limits.Joints, "MaxJoints"); err != nil {
		return err
	}
	return noMemory(d.ReserveJoints(m.room(state.JointSection)), d.ReserveGenerals(m.generals),
		d.NoCollide.Keys.Reserve(d.Store, count+len(m.items[state.IgnoredSection])))
}

func (joints) release(_ *image, d *state.Data, id int32, _ []byte) { d.UnlinkJoint(id) }

func (joints) restore(m *image, d *state.Data, items []item) {
	for _, it := range items {
		j := &d.Joints.All[it.id]
		r, _ := decodeJoint(it.data, j, &m.general) // it was checked
		if j.Def().Kind.IsGeneral() {
			*d.Joints.NewGeneral(it.id) = m.general
		}
		d.Joints.Infos[it.id] = state.JointInfo{Generation: r.Generation, Collide: r.Flags.Has(record.Collide), UserData: r.UserData.Value()}
		d.LinkJoint(it.id, r.A, r.B)
		if d.CenterJoint(it.id); m.format == 1 {
			j.Upgrade(m.head.pace.Substep)
		}
	}
}

func (joints) describe(f *fields, data []byte) {
	var j joint.Joint
	var g joint.General
	describeRecord[record.Joint](f, "", data)
	if _, err := decodeJoint(data, &j, &g); err == nil {
		value := reflect.ValueOf(j)
		f.add("", value.FieldByName("def")) // first, since much of the rest follows from it
		f.add("", value)
		if j.Def().Kind.IsGeneral() {
			f.add("", reflect.ValueOf(g))
		}
	}
}

// ignored is the section whose items are a record.Ignored.
type ignored struct{}

func (ignored) name() string { return "ignored pair" }

func (ignored) put(w *wire.Writer, d *state.Data, id int32) {
	wire.Put(w, func(r *record.Ignored) { r.A, r.B = d.NoCollide.Ignored.Bodies(id) })
}

func (ignored) check(m *image, it item) error {
	if len(it.data) != wire.SizeOf[record.Ignored]() {
		return errSize
	}
	if r := wire.View[record.Ignored](it.data); !m.hasBody(r.A) || !m.hasBody(r.B) || r.A >= r.B {
		return errors.New("an unknown body")
	}
	return nil
}

func (ignored) reserve(m *image, d *state.Data) error {
	return noMemory(d.ReserveIgnored(m.room(state.IgnoredSection)))
}

func (ignored) release(_ *image, d *state.Data, id int32, _ []byte) { d.Unignore(id) }

func (ignored) restore(_ *image, d *state.Data, items []item) {
	for _, it := range items {
		r := wire.View[record.Ignored](it.data)
		d.Ignore(it.id, r.A, r.B)
	}
}

func (ignored) describe(f *fields, data []byte) { describeRecord[record.Ignored](f, "", data) }
