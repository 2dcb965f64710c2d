package bones

import (
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/solve"
)

// SceneCollider is a handle to a collider that every chain of a System meets, after its own. The zero value is none.
type SceneCollider struct{ slot, generation, tag uint32 }

type sceneColliders struct {
	slots []sceneSlot
	free  []int32
}

type sceneSlot struct {
	generation uint32
	live       bool
	now, was   Collider // at the end of this frame, and of the last
}

func (c *sceneColliders) count() int { return len(c.slots) - len(c.free) }

func checkSceneCollider(c *Collider) error {
	if err := c.check(); err != nil {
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
	all := &s.colliders
	if all.count() == maxChainColliders {
		return SceneCollider{}, fmt.Errorf("bones: the scene has its %d colliders: %w", maxChainColliders, ErrLimit)
	}
	at := len(all.slots)
	if last := len(all.free) - 1; last >= 0 {
		at, all.free = int(all.free[last]), all.free[:last]
	} else {
		all.slots = append(all.slots, sceneSlot{})
	}
	collider.Node = 0
	slot := &all.slots[at]
	*slot = sceneSlot{generation: max(slot.generation+1, 1), live: true, now: collider, was: collider}
	return SceneCollider{uint32(at), slot.generation, s.tag}, nil
}

// lockCollider takes the system's turn and finds a collider, unless it returns an error.
func (s *System) lockCollider(h SceneCollider) (*sceneSlot, error) {
	if err := s.lock(); err != nil {
		return nil, err
	}
	if h.tag == s.tag && h.slot < uint32(len(s.colliders.slots)) {
		if slot := &s.colliders.slots[h.slot]; slot.live && slot.generation == h.generation {
			return slot, nil
		}
	}
	s.mutex.Unlock()
	return nil, fmt.Errorf("bones: scene collider %v: %w", h, ErrHandle)
}

// SetCollider sets what a scene collider is at the end of the next step.
func (s *System) SetCollider(handle SceneCollider, collider Collider) error {
	slot, err := s.lockCollider(handle)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := checkSceneCollider(&collider); err != nil {
		return err
	}
	collider.Node = 0
	if slot.now = collider; collider.Shape != slot.was.Shape || collider.Inside != slot.was.Inside {
		slot.was = collider
	}
	return nil
}

// RemoveCollider removes a scene collider.
func (s *System) RemoveCollider(handle SceneCollider) error {
	slot, err := s.lockCollider(handle)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	slot.live, s.colliders.free = false, append(s.colliders.free, int32(handle.slot))
	return nil
}

// Colliders appends the handle of every scene collider to dst.
func (s *System) Colliders(dst []SceneCollider) ([]SceneCollider, error) {
	if err := s.lock(); err != nil {
		return dst, err
	}
	defer s.mutex.Unlock()
	for at := range s.colliders.slots {
		if slot := &s.colliders.slots[at]; slot.live {
			dst = append(dst, SceneCollider{uint32(at), slot.generation, s.tag})
		}
	}
	return dst, nil
}

// at returns the colliders as they are at a time in the frame.
func (c *sceneColliders) at(time float32, scratch *arena.Arena) []solve.Slot {
	if c.count() == 0 {
		return nil
	}
	out := arena.MakeRaw[solve.Slot](scratch, c.count())[:0]
	for i := range c.slots {
		slot := &c.slots[i]
		if !slot.live {
			continue
		}
		m := slot.now.mount(false)
		if time < 1 {
			was := slot.was.mount(false)
			m.Offset, m.Edge = was.Offset.Lerp(m.Offset, time), was.Edge.Lerp(m.Edge, time)
			m.Fixed = was.Fixed + float32((m.Fixed-was.Fixed)*time)
		}
		out = out[:len(out)+1]
		out[len(out)-1].Fill(solve.NewShape(m.Offset, m.Edge, m.Fixed), slot.now.form())
	}
	return out
}

// endFrame makes the present the past.
func (c *sceneColliders) endFrame() {
	for i := range c.slots {
		c.slots[i].was = c.slots[i].now
	}
}
