package snapshot

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

// Difference is the first place where two states differ.
type Difference struct {
	Kind, Field string
	Number      int32
	ID          uint64    // of an item that has one
	Bodies      [2]uint64 // the IDs of the bodies that it belongs to
	A, B        string
}

// Diff compares two snapshots or checkpoints, and returns nil if they hold the same state.
func Diff(a, b []byte) (*Difference, error) {
	var images [2]image
	for i, data := range [...][]byte{a, b} {
		read := images[i].readSnapshot
		if bytes.HasPrefix(data, []byte(checkpointMagic)) {
			read = images[i].readCheckpoint
		}
		if err := read(data); err != nil {
			return nil, unusable(fmt.Errorf("the %s: %v", [...]string{"first", "second"}[i], err))
		}
	}
	x, y := &images[0], &images[1]
	if x.scope != y.scope {
		return nil, unusable(errors.New("one is a checkpoint and the other is not"))
	}
	// Causes come before their effects: settings and scenery first, and what the head holds of the bodies' past last.
	if d := differ(x.describeSettings(), y.describeSettings()); d != nil {
		d.Kind = "world"
		return d, nil
	}
	for _, s := range causalOrder() {
		if d := diffSection(x, y, s); d != nil {
			return d, nil
		}
	}
	d := differ(x.describeRest(), y.describeRest())
	if d != nil {
		d.Kind = "world"
	}
	return d, nil
}

// causalOrder lists the sections with the pairs, which follow from the others, last.
func causalOrder() (order []state.Section) {
	for s := range state.Sections {
		if s != state.PairSection {
			order = append(order, s)
		}
	}
	return append(order, state.PairSection)
}

func (m *image) describeSettings() (f fields) {
	f.add("", reflect.ValueOf(m.head.settings))
	f.add("Scenery", reflect.ValueOf(record.Widen(m.scenery)))
	return f
}

func (m *image) describeRest() (f fields) {
	f.add("Pace", reflect.ValueOf(m.head.pace))
	for s, generation := range m.head.generations {
		f.add(fmt.Sprintf("Removals[%s]", sections[s].name()), reflect.ValueOf(generation))
	}
	f.add("MovedParts", reflect.ValueOf(m.head.moved))
	f.add("Events", reflect.ValueOf(m.head.events))
	return f
}

func diffSection(x, y *image, s state.Section) *Difference {
	for a, b := x.items[s], y.items[s]; len(a)+len(b) > 0; a, b = a[1:], b[1:] {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].id < b[0].id:
			return x.identify(&Difference{A: present, B: absent}, s, a[0])
		case len(a) == 0 || b[0].id < a[0].id:
			return y.identify(&Difference{A: absent, B: present}, s, b[0])
		case !bytes.Equal(a[0].data, b[0].data):
			var f, g fields
			sections[s].describe(&f, a[0].data)
			sections[s].describe(&g, b[0].data)
			return x.identify(cmp.Or(differ(f, g), &Difference{Field: "bytes", A: fmt.Sprintf("%x", a[0].data), B: fmt.Sprintf("%x", b[0].data)}), s, a[0])
		}
	}
	return nil
}

const present, absent = "present", "absent"

// identify names the item of a difference, and its bodies.
func (m *image) identify(d *Difference, s state.Section, it item) *Difference {
	d.Kind, d.Number = sections[s].name(), it.id
	generation, ok := m.field(s, it.id, "Generation")
	if s == state.CharacterSection {
		generation, ok = m.field(state.BodySection, it.id, "Generation")
	}
	if ok {
		d.ID = s.ID(state.Handle{Index: it.id, Generation: uint32(generation)})
	}
	for side, names := range [...][]string{{"Body", "A", "PartA"}, {"B", "PartB"}} {
		for _, name := range names {
			id, ok := m.field(s, it.id, name)
			if ok && strings.HasPrefix(name, "Part") {
				id, ok = m.field(state.PartSection, int32(id), "Body")
			}
			if generation, has := m.field(state.BodySection, int32(id), "Generation"); ok && has {
				d.Bodies[side] = state.BodySection.ID(state.Handle{Index: int32(id), Generation: uint32(generation)})
			}
		}
	}
	return d
}

// field returns an integer of an item, if the image has both.
func (m *image) field(s state.Section, id int32, name string) (value int64, ok bool) {
	var f fields
	if at, ok := find(m.items[s], id); ok {
		sections[s].describe(&f, m.items[s][at].data)
	}
	for _, field := range f {
		if field.name == name {
			value, err := strconv.ParseInt(field.value, 10, 64)
			return value, err == nil
		}
	}
	return 0, false
}

// fields lists the numbers in an item, by name.
type fields []struct{ name, value string }

func differ(a, b fields) *Difference {
	for i := range max(len(a), len(b)) {
		switch {
		case i == len(a):
			return &Difference{Field: b[i].name, A: absent, B: b[i].value}
		case i == len(b):
			return &Difference{Field: a[i].name, A: a[i].value, B: absent}
		case a[i] != b[i]:
			return &Difference{Field: a[i].name, A: a[i].value, B: b[i].value}
		}
	}
	return nil
}

// describeRecord lists the record at the start of data, if it fits, and returns what follows.
func describeRecord[T any](f *fields, name string, data []byte) []byte {
	if len(data) < wire.SizeOf[T]() {
		return nil
	}
	f.add(name, reflect.ValueOf(*wire.View[T](data)))
	return data[wire.SizeOf[T]():]
}

func (f *fields) add(name string, v reflect.Value) {
	text := ""
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[record.Wide]():
		text = strconv.FormatUint(v.Field(1).Uint()<<32|v.Field(0).Uint(), 10)
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "_" {
				f.add(strings.TrimPrefix(name+"."+field.Name, "."), value)
			}
		}
		return
	case kind == reflect.Array || kind == reflect.Slice:
		if kind == reflect.Slice {
			f.add("len("+name+")", reflect.ValueOf(v.Len()))
		}
		for i := range v.Len() {
			f.add(fmt.Sprintf("%s[%d]", name, i), v.Index(i))
		}
		return
	default:
		text = fmt.Sprint(v) // the shortest that tells any two floats apart
	}
	*f = append(*f, struct{ name, value string }{name, text})
}
