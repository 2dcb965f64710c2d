package bones

// Save appends a snapshot of all that affects the system's future to dst. The snapshot names rigs by their hash, so
// Restore needs them to be in use or retained.
func (s *System) Save(dst []byte) ([]byte, error) { return s.save(dst, false) }

// SaveAll is like Save, but includes the rigs, so that any System on any machine can restore the snapshot.
func (s *System) SaveAll(dst []byte) ([]byte, error) { return s.save(dst, true) }

func (s *System) save(dst []byte, withRigs bool) ([]byte, error) {
	if err := s.lock(); err != nil {
		return dst, err
	}
	defer s.mutex.Unlock()
	return s.codec.Save(dst, withRigs), nil
}

// Hash returns a hash of all that affects the system's future. Systems that were given the same calls have the same
// hash, on any machine.
func (s *System) Hash() (uint64, error) {
	if err := s.lock(); err != nil {
		return 0, err
	}
	defer s.mutex.Unlock()
	return s.codec.Hash(), nil
}

// Restore makes the system what it was when Save or SaveAll wrote the snapshot, which may come from another system.
// The handles of that moment become valid, and so does its Config, but for the two limits. After an error the
// system is as it was.
func (s *System) Restore(snapshot []byte) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := s.codec.Restore(snapshot); err != nil {
		return err
	}
	s.batches.Clear()
	return nil
}
