package physics

// Save appends to dst a snapshot of all that affects the world's future. It names shapes by their
// content, so its size does not depend on them: restoring it needs them in use or retained.
func (w *World) Save(dst []byte) ([]byte, error) { return w.save(dst, false) }

// SaveAll is Save with the shapes included, for a world that does not know them. The retained ones are among
// them, and a world that restores it keeps those until Release, or the next such snapshot.
func (w *World) SaveAll(dst []byte) ([]byte, error) { return w.save(dst, true) }

func (w *World) save(dst []byte, withShapes bool) ([]byte, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	return w.codec.Save(dst, &w.data, withShapes), nil
}

// Hash returns a hash of all that affects the world's future. Worlds that were given the same
// calls have the same, on any machine and with any number of workers, within one release.
// Its time follows what is awake or has changed since the last call.
func (w *World) Hash() (uint64, error) {
	if err := w.rlock(); err != nil {
		return 0, err
	}
	defer w.mu.RUnlock()
	return w.codec.Hash(&w.data), nil
}

// Restore makes the world what it, or another, was at Save or SaveAll, in this release or an
// earlier one. Handles from then are good again, and replaying the same calls gives the same
// handles, events and bits. The world keeps its own limits. It has no events until the next step,
// and its history is empty.
//
// A snapshot that is damaged, newer, or names an unknown shape gives ErrSnapshot.
func (w *World) Restore(snapshot []byte) error {
	return w.goBack(func() error { return w.codec.Restore(snapshot, &w.data) })
}

// goBack runs a call that replaces the state.
func (w *World) goBack(replace func() error) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.displaced.begin(&w.data)
	err := replace()
	w.moved = w.moved && err != nil
	return err
}
