package physics

import "github.com/slate/slate/physics/internal/check"

// Checkpoint appends to dst all that Save would but the scenery: the static bodies and their parts. Its time and
// size do not depend on those, except that it visits once the ones that have changed. A checkpoint is for worlds
// of the same release; use Save for what must last.
func (w *World) Checkpoint(dst []byte) ([]byte, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	return w.codec.Checkpoint(dst, &w.data), nil
}

// Rewind is Restore for a checkpoint of this world, or of another with the same scenery. The world
// keeps its own handles and its history.
//
// If a static body has been added, removed or changed since the checkpoint, Rewind returns ErrSnapshot and changes
// nothing. RewindTo and Restore can cross such a change.
func (w *World) Rewind(checkpoint []byte) error {
	return w.goBack(func() error { return w.codec.Rewind(checkpoint, &w.data) })
}

// maxHistory is over four minutes at 240 Hz.
const maxHistory = 1 << 16

// SetHistory makes the world keep up to so many of the frames that Record marks, at most 65,536. Zero, the default,
// keeps none. A frame costs time and memory for what was awake or was changed, and nothing for the scenery or for sleepers.
func (w *World) SetHistory(frames int) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := check.Count("the number of frames", frames, maxHistory); err != nil {
		return err
	}
	w.codec.SetHistory(&w.data, frames)
	return nil
}

// Record marks the present state as a frame of the history, and drops the oldest if that is full. The tick is the
// caller's number for it. It must not be under that of the newest frame, which it replaces if they are equal.
//
// The history shares the first half of Config.MaxBytes with bodies and joints, and is emptied when it meets that.
func (w *World) Record(tick uint64) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	return w.codec.Record(&w.data, tick)
}

// RewindTo is Restore for a frame of the history, which becomes the newest. It undoes every change since, those to the
// scenery included, and needs no shape retained. A tick that is not in the history is an ErrInvalid.
func (w *World) RewindTo(tick uint64) error {
	return w.goBack(func() error { return w.codec.RewindTo(&w.data, tick) })
}
