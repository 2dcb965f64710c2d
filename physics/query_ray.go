package physics

import (
	"fmt"
	"sync"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/query"
)

// Ray is a line from one point to another. It hits only where it enters a part, so it
// passes out of a shape that it starts in, and through a mesh from behind.
type Ray struct {
	_ struct{}

	From, To geom.Vec3
	Filter   QueryFilter
}

func (r *Ray) check() error {
	if err := check.Vector("Ray.From", r.From, maxQueryCoordinate); err != nil {
		return err
	}
	return check.Vector("Ray.To", r.To, maxQueryCoordinate)
}

func (r *Ray) cast(tag uint32) query.Cast {
	return query.Cast{Start: geom.Transform{Pos: r.From}, Move: r.To.Sub(r.From), Filter: r.Filter.inner(tag)}
}

// CastRay returns a ray's nearest hit, if it has any.
//
// Like every query it allocates nothing, and may be called from many goroutines between steps.
func (w *World) CastRay(ray Ray) (Hit, bool, error) {
	if err := w.rlockValid(ray.check()); err != nil {
		return Hit{}, false, err
	}
	defer w.mu.RUnlock()
	c := ray.cast(w.data.Tag)
	hit, ok := w.first(&c)
	return hit, ok, nil
}

// CastRayAny reports whether a ray hits anything, and stops at the first part that it finds.
func (w *World) CastRayAny(ray Ray) (bool, error) {
	if err := w.rlockValid(ray.check()); err != nil {
		return false, err
	}
	defer w.mu.RUnlock()
	c, blocked := ray.cast(w.data.Tag), false
	c.Each(&w.data.Colliders, func(query.Hit) float32 {
		blocked = true
		return -1
	})
	return blocked, nil
}

// CastRayAll appends to dst a ray's first hit on each part, nearest first.
func (w *World) CastRayAll(ray Ray, dst []Hit) ([]Hit, error) {
	if err := w.rlockValid(ray.check()); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	c := ray.cast(w.data.Tag)
	return w.all(&c, dst), nil
}

// CastRays sets hits[i] to the nearest hit of rays[i], on the runtime's workers. A ray
// that hits nothing gets the zero Hit. The two slices must be of one length.
func (w *World) CastRays(rays []Ray, hits []Hit) error {
	if err := w.rlockValid(checkRays(rays, hits)); err != nil {
		return err
	}
	defer w.mu.RUnlock()
	f, err := w.rt.Begin()
	if err != nil {
		return frameError(err)
	}
	const raysPerJob = 64
	b := w.batches.take(w)
	b.rays, b.hits = rays, hits
	f.For(len(rays), raysPerJob, b.job)
	w.batches.give(b)
	if err := f.End(); err != nil {
		return frameError(err)
	}
	return nil
}

func checkRays(rays []Ray, hits []Hit) error {
	if len(rays) != len(hits) {
		return fmt.Errorf("physics: %d rays, and room for %d hits: %w", len(rays), len(hits), ErrInvalid)
	}
	for i := range rays {
		if err := rays[i].check(); err != nil {
			return fmt.Errorf("%w (in ray %d)", err, i)
		}
	}
	return nil
}

// rayBatch is one call of CastRays.
type rayBatch struct {
	rays []Ray
	hits []Hit
	job  func(worker *slate.Worker, lo, hi int)
	next *rayBatch
}

// rayBatches keeps finished batches for later calls, since making a job allocates.
type rayBatches struct {
	mu   sync.Mutex
	idle *rayBatch
}

func (s *rayBatches) take(w *World) *rayBatch {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.idle; b != nil {
		s.idle = b.next
		return b
	}
	b := new(rayBatch)
	b.job = func(_ *slate.Worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			c := b.rays[i].cast(w.data.Tag)
			b.hits[i], _ = w.first(&c)
		}
	}
	return b
}

func (s *rayBatches) give(b *rayBatch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b.rays, b.hits, b.next, s.idle = nil, nil, s.idle, b
}
