package snapshot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

// scope says which of a world's items an image replaces.
type scope uint8

const (
	everything scope = iota
	movable          // all but the scenery
	listed           // those that it has
)

// image is a snapshot that has been read, and can be checked without touching the world. It shares the snapshot's bytes.
type image struct {
	world *state.Data // nil for one that is only compared
	scope scope
	// derived is true of a state that the world was in, if no constants have been derived since, and none need to be.
	derived bool

	format, tag uint32
	scenery     uint64 // its hash, in a checkpoint
	hasShapes   bool
	included    map[uint64]*collider.Shape
	retained    []*collider.Shape
	head        head
	items       [state.Sections][]item

	shapes        []*collider.Shape // of each part, once found
	singles, runs int               // how many pairs need each size of room for manifolds
	joint         joint.Joint       // room for decoding
	general       joint.General
	generals      int // how many joints have one
}

// reset keeps only the image's memory.
func (m *image) reset() {
	items := m.items
	for s := range items {
		clear(items[s])
		items[s] = items[s][:0]
	}
	clear(m.shapes)
	clear(m.included)
	*m = image{items: items, shapes: m.shapes[:0], included: m.included}
}

func (m *image) readSnapshot(data []byte) error {
	r, format, err := wire.Open(data, worldMagic, version)
	if err != nil {
		return err
	}
	if m.format, m.tag = format, r.U32(); format == 1 {
		return m.readVersion1(r)
	}
	m.readShapes(&r)
	return m.readState(&r)
}

func (m *image) readCheckpoint(data []byte) error {
	r, _, err := wire.Open(data, checkpointMagic, checkpointVersion)
	if err != nil {
		return err
	}
	return m.readCheckpointPayload(r)
}

func (m *image) readCheckpointPayload(r wire.Reader) error {
	m.scope, m.scenery = movable, r.U64()
	return m.readState(&r)
}

// readState reads the head and the sections.
func (m *image) readState(r *wire.Reader) error {
	m.head.read(r)
	for s := range state.Sections {
		last, most := int32(0), int32(check.MaxCount)
		if s == state.PairSection {
			most = check.MaxPairs
		}
		for range r.Count(itemHeader) {
			it := readItem(r)
			if r.Err != nil {
				break
			}
			if it.id <= last || it.id > most || len(it.data) == 0 {
				return fmt.Errorf("%s %d is empty, out of order or beyond what a world can hold", sections[s].name(), it.id)
			}
			m.items[s], last = append(m.items[s], it), it.id
		}
	}
	return r.End()
}

// room returns one more than the highest number in a section.
func (m *image) room(s state.Section) int {
	if n := len(m.items[s]); n > 0 {
		return int(m.items[s][n-1].id) + 1
	}
	return 1
}

// keeps reports whether the world has an item that the image leaves alone.
func (m *image) keeps(s state.Section, id int32) bool {
	return m.scope == movable && m.world.Live(s).Has(id) && !m.world.Movable(s).Has(id)
}

// admit checks the image and reserves memory, so that apply cannot fail.
func (m *image) admit() error {
	for s, section := range sections {
		for _, it := range m.items[s] {
			if m.keeps(state.Section(s), it.id) {
				return unusable(fmt.Errorf("%s %d is of the scenery", section.name(), it.id))
			}
			if err := section.check(m, it); err != nil {
				return unusable(fmt.Errorf("%s %d: %v", section.name(), it.id, err))
			}
		}
	}
	if err := m.checkHead(); err != nil {
		return unusable(err)
	}
	for _, section := range sections {
		if err := section.reserve(m, m.world); err != nil {
			return err
		}
	}
	return noMemory(m.world.Events.Reserve(len(m.head.events)))
}

// admitOwn is admit for a state that the world was in. That needs no checks, and no memory, since a world's arrays never shrink.
func (m *image) admitOwn() error {
	for _, it := range m.items[state.PartSection] {
		if len(it.data) == 0 {
			continue
		}
		if _, err := m.notePartShape(wire.View[record.Part](it.data)); err != nil {
			return unusable(fmt.Errorf("part %d: %v", it.id, err))
		}
	}
	return nil
}

// noMemory returns the first of some failures to reserve.
func noMemory(errs ...error) error {
	if err := cmp.Or(errs...); err != nil {
		return check.NoMemory("the snapshot", err)
	}
	return nil
}

func withinLimit(count, limit int, name string) error {
	if count > limit {
		return fmt.Errorf("physics: the snapshot has %d where the world's %s is %d: %w", count, name, limit, check.ErrLimit)
	}
	return nil
}

// apply makes the world what the image describes. What the two share is left in place, which after
// a short rewind is nearly all of the trees, tables and lists.
func (m *image) apply() {
	d := m.world
	for s := state.Sections; s > 0; s-- {
		m.release(s - 1)
	}
	for s, section := range sections {
		section.restore(m, d, m.items[s])
	}
	m.head.restore(d)
	d.Plan.Valid = false
}

// replaced returns the numbers of the live items that go unless the image has them.
func (m *image) replaced(s state.Section) *ids.Set {
	switch m.scope {
	case everything:
		return m.world.Live(s)
	case movable:
		return m.world.Movable(s)
	}
	return &none
}

var none ids.Set

// release touches a section's items in the journal, and releases the live ones. It takes the free numbers out of the image.
func (m *image) release(s state.Section) {
	d, section, live, replaced := m.world, sections[s], m.world.Live(s), m.replaced(s)
	absent := replaced.Count()
	for _, it := range m.items[s] {
		if d.Journal.Touch(s, it.id); live.Has(it.id) {
			section.release(m, d, it.id, it.data)
			absent--
		}
	}
	if m.scope == listed {
		m.items[s] = slices.DeleteFunc(m.items[s], func(it item) bool { return len(it.data) == 0 })
	}
	if absent <= 0 {
		return
	}
	for id := range replaced.All {
		if _, ok := find(m.items[s], id); !ok {
			d.Journal.Touch(s, id)
			section.release(m, d, id, nil)
		}
	}
}
