package bones

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/bones/internal/world"
	"github.com/slate/slate/geom"
)

// Obstacles are shapes outside a System that chains are to stay out of. Package avatar makes them of a physics.World.
// The methods are called on the goroutine that calls Collide, and must not call the System.
type Obstacles interface {
	// Overlaps reports whether any shape may touch a sphere. A false alarm only costs time.
	Overlaps(center geom.Vec3, radius float32) (bool, error)
	// CastSphere returns where a sphere that moves along a line first meets a shape. It may use a radius up to 5% smaller.
	// With a radius of zero it is a ray, which misses a shape that it starts in.
	CastSphere(from, to geom.Vec3, radius float32) (hit Hit, ok bool, err error)
}

// Hit is where a cast meets an obstacle.
type Hit struct {
	_ struct{}

	Pos      geom.Vec3 // on its surface
	Normal   geom.Vec3 // out of it
	Fraction float32   // of the way along the cast; 0 if the sphere starts in it, and then the others give the way out
}

// Collide turns the bones of the characters out of the obstacles. Call it after each Step, and before reading the result.
// It also leaves each tip the surfaces that it rests on, which the next step keeps it out of. Characters that the
// last step left out are skipped.
//
// If the obstacles fail, or give a hit that is not valid, Collide returns that error, and the bones that it has turned
// until then stay turned.
func (s *System) Collide(characters []Character, obstacles Obstacles) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if obstacles == nil {
		return fmt.Errorf("bones: the obstacles are nil: %w", ErrInvalid)
	}
	for i, h := range characters {
		c := s.find(h)
		if c == nil {
			return fmt.Errorf("%w, at index %d", unknown(h), i)
		}
		if err := s.state.EquipContacts(c); err != nil {
			return err
		}
	}
	s.obstacles = checkedObstacles{source: obstacles}
	defer func() { s.obstacles = checkedObstacles{} }()
	for i := 0; i < len(characters) && s.obstacles.err == nil; i++ {
		if c := s.find(characters[i]); !c.MissedMotion && !c.Resuming {
			s.state.NoteRead(c)
			s.collider.Collide(&s.state, c, &s.obstacles)
		}
	}
	if s.obstacles.err != nil {
		return fmt.Errorf("bones: the obstacles failed: %w", s.obstacles.err)
	}
	return nil
}

// checkedObstacles keeps the first failure of its source, and from then on meets nothing.
type checkedObstacles struct {
	source Obstacles
	err    error
}

func (o *checkedObstacles) Overlaps(center geom.Vec3, radius float32) (ok bool) {
	if o.err == nil && valid.InBounds(center) {
		ok, o.err = o.source.Overlaps(center, min(radius, valid.MaxMagnitude))
	}
	return ok && o.err == nil
}

func (o *checkedObstacles) CastSphere(from, to geom.Vec3, radius float32) (world.Hit, bool) {
	if o.err != nil || !valid.InBounds(from) || !valid.InBounds(to) {
		return world.Hit{}, false
	}
	hit, ok, err := o.source.CastSphere(from, to, min(radius, valid.MaxMagnitude))
	if o.err = err; ok && err == nil {
		o.err = cmp.Or(valid.Vec("Hit.Pos", hit.Pos), valid.Range("the length of Hit.Normal", hit.Normal.Len(), 0.5, 2), valid.Range("Hit.Fraction", hit.Fraction, 0, 1))
	}
	return world.Hit{Pos: hit.Pos, Normal: hit.Normal.Normalize(), Fraction: hit.Fraction}, ok && o.err == nil
}
