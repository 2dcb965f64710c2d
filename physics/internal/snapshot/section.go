package snapshot

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/state"
)

// section is one kind of item.
type section interface {
	// name is the word for an item, in errors.
	name() string
	// put appends a live item.
	put(w *wire.Writer, d *state.Data, id int32)
	// check returns an error for an item that could not have come from a world. The earlier sections have passed.
	check(m *image, it item) error
	// reserve returns an error unless the world's limits and memory allow the image's items.
	reserve(m *image, d *state.Data) error
	// release precedes the restoring of any section. It frees a live item that is to go, for which data is
	// empty, and undoes what restore will do anew for one that stays. The later sections are released first.
	release(m *image, d *state.Data, id int32, data []byte)
	// restore stores items, after those of the earlier sections.
	restore(m *image, d *state.Data, items []item)
	// describe lists the fields of an item that may not have passed check.
	describe(f *fields, data []byte)
}

var sections = [state.Sections]section{
	state.BodySection:      bodies{},
	state.PartSection:      parts{},
	state.PairSection:      pairs{},
	state.IgnoredSection:   ignored{},
	state.JointSection:     joints{},
	state.CharacterSection: &characters,
	state.VehicleSection:   vehicles{},
}

// item is a number and its bytes. In a history, no bytes mean that the number is free.
type item struct {
	id   int32
	data []byte
}

// itemHeader is the size of an item's number and length.
const itemHeader = 8

var errSize = errors.New("it has the wrong size")

// putItem appends a number, the length of its item, and that.
func putItem(w *wire.Writer, d *state.Data, s state.Section, id int32) {
	w.U64(uint64(id))
	if start := len(w.Buf); d.Live(s).Has(id) {
		sections[s].put(w, d, id)
		binary.LittleEndian.PutUint32(w.Buf[start-4:], uint32(len(w.Buf)-start))
	}
}

func readItem(r *wire.Reader) item {
	header := r.Bytes(itemHeader)
	if header == nil {
		return item{}
	}
	return item{int32(binary.LittleEndian.Uint32(header)), r.Bytes(int(binary.LittleEndian.Uint32(header[4:])))}
}

// find returns the place of a number among some ascending items.
func find(items []item, id int32) (at int, ok bool) {
	if len(items) == 0 || id < items[0].id || id > items[len(items)-1].id {
		return 0, false
	}
	// Numbers are mostly dense, which leaves few places where it can be.
	lo, hi := max(len(items)-1-int(items[len(items)-1].id-id), 0), min(int(id-items[0].id)+1, len(items))
	at, ok = slices.BinarySearchFunc(items[lo:hi], id, func(it item, id int32) int { return int(it.id - id) })
	return lo + at, ok
}
