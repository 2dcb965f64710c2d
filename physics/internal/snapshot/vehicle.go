package snapshot

import (
	"errors"
	"fmt"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/state"
)

// vehicles is the section whose items are a state.Vehicle, a count and so many of state.Wheel, numbered as their chassis.
type vehicles struct{}

func (vehicles) name() string { return "vehicle" }

func (vehicles) put(w *wire.Writer, d *state.Data, id int32) {
	v := d.Vehicles.Of(id)
	wire.Put(w, func(r *state.Vehicle) { *r = v.Vehicle })
	w.U32(uint32(v.Count))
	for _, wheel := range d.Vehicles.WheelsOf(v) {
		wire.Put(w, func(r *state.Wheel) { *r = *wheel })
	}
}

func decodeVehicle(data []byte) (*state.Vehicle, []state.Wheel, error) {
	if len(data) < wire.SizeOf[state.Vehicle]() {
		return nil, nil, errSize
	}
	r := wire.Reader{Buf: data[wire.SizeOf[state.Vehicle]():]}
	wheels := wire.Records[state.Wheel](&r)
	return wire.View[state.Vehicle](data), wheels, r.End()
}

func (vehicles) check(m *image, it item) error {
	v, wheels, err := decodeVehicle(it.data)
	if err != nil {
		return err
	}
	if !m.hasBody(it.id) || len(wheels) == 0 || len(wheels) > state.MaxWheels {
		return errors.New("an unknown chassis, or a bad count of wheels")
	}
	for i := range wheels {
		w := &wheels[i]
		if ground := w.Ground.Body.Index; !w.IsValid() || ground == it.id || ground != 0 && !m.hasBody(ground) {
			return fmt.Errorf("wheel %d is out of range, or has an unknown ground", i)
		}
		if err := w.Def.Check(i, len(wheels)); err != nil {
			return err
		}
	}
	return v.Check()
}

func (vehicles) reserve(m *image, d *state.Data) error {
	items, count := m.items[state.VehicleSection], 0
	for _, it := range items {
		_, wheels, _ := decodeVehicle(it.data) // it was checked
		count += len(wheels)
	}
	return noMemory(d.ReserveVehicles(len(items), count, m.room(state.VehicleSection)))
}

func (vehicles) release(_ *image, d *state.Data, id int32, _ []byte) { d.Vehicles.Free(id) }

func (vehicles) restore(_ *image, d *state.Data, items []item) {
	for _, it := range items {
		v, wheels, _ := decodeVehicle(it.data)
		d.Vehicles.Put(it.id, v, wheels)
	}
}

func (vehicles) describe(f *fields, data []byte) {
	describeRecord[state.Vehicle](f, "", data)
	_, wheels, _ := decodeVehicle(data)
	for i := range wheels {
		describeRecord[state.Wheel](f, fmt.Sprintf("Wheels[%d]", i), appendRecord(nil, &wheels[i]))
	}
}
