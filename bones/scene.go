package bones

import "fmt"

// SceneCollider is a handle to a collider that every chain of a System within its reach meets, after its own. The zero value is none.
type SceneCollider struct{ slot, generation, tag uint32 }

func checkSceneCollider(c *Collider) error {
	if err := new(c.internal()).Check(); err != nil {
		return fmt.Errorf("bones: Collider.%w", err)
	}
	return nil
}

// AddCollider adds a collider to the scene. Its geometry is in the world's frame.
func (s *System) AddCollider(collider Collider) (SceneCollider, error) {
	if err := s.lock(); err != nil {
		return SceneCollider{}, err
	}
	defer s.mutex.Unlock()
	if err := checkSceneCollider(&collider); err != nil {
		return SceneCollider{}, err
	}
	at, err := s.state.Scene.Add(collider.internal())
	if err != nil {
		return SceneCollider{}, err
	}
	return SceneCollider{uint32(at), s.state.Scene.Slots[at].Generation, s.state.Tag}, nil
}

// lockCollider locks the system and checks a collider's handle, unless it returns an error.
func (s *System) lockCollider(h SceneCollider) error {
	if err := s.lock(); err != nil {
		return err
	}
	if h.tag == s.state.Tag && h.slot < uint32(len(s.state.Scene.Slots)) {
		if slot := &s.state.Scene.Slots[h.slot]; slot.Live && slot.Generation == h.generation {
			return nil
		}
	}
	s.mutex.Unlock()
	return fmt.Errorf("bones: scene collider %v: %w", h, ErrHandle)
}

// SetCollider sets what a scene collider is at the end of the next step.
func (s *System) SetCollider(handle SceneCollider, collider Collider) error {
	if err := s.lockCollider(handle); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := checkSceneCollider(&collider); err != nil {
		return err
	}
	s.state.Scene.Set(int32(handle.slot), collider.internal())
	return nil
}

// RemoveCollider removes a scene collider.
func (s *System) RemoveCollider(handle SceneCollider) error {
	if err := s.lockCollider(handle); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	s.state.Scene.Remove(int32(handle.slot))
	return nil
}

// Colliders appends the handle of every scene collider to dst.
func (s *System) Colliders(dst []SceneCollider) ([]SceneCollider, error) {
	if err := s.lock(); err != nil {
		return dst, err
	}
	defer s.mutex.Unlock()
	for at := range s.state.Scene.Slots {
		if slot := &s.state.Scene.Slots[at]; slot.Live {
			dst = append(dst, SceneCollider{uint32(at), slot.Generation, s.state.Tag})
		}
	}
	return dst, nil
}

// SetMeetsOthers says whether the character's chains meet the colliders of the other characters for which this is set,
// and theirs meet its. At first it is not. Planes, and colliders that keep chains inside, stay private.
func (s *System) SetMeetsOthers(character Character, meets bool) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	s.state.SetMeetsOthers(c, meets)
	return nil
}
