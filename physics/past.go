package physics

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/query"
)

// Past remembers where some bodies were, for lag compensation: a server casts a client's shot against what that
// client saw. It holds its own copies, so a cast moves nothing, and may be made from many goroutines at any time,
// also while the world steps. Casts allocate nothing, nor does Record once it has seen as many parts in every frame.
type Past struct {
	mu     sync.RWMutex
	frames []pastFrame // the oldest first; those between the length and the capacity keep their memory
	most   int
	tag    uint32 // of the world

	numbers []int32 // room for Record
	room    query.Scratch
}

type pastFrame struct {
	time float64
	*query.Frame
}

// NewPast returns a Past that keeps so many frames, from 1 to 65,536. One second at 60 Hz takes 61.
func NewPast(frames int) (*Past, error) {
	if frames < 1 || frames > maxHistory {
		return nil, fmt.Errorf("physics: the number of frames is %d, not from 1 to %d: %w", frames, maxHistory, ErrInvalid)
	}
	p := &Past{frames: make([]pastFrame, frames+1), most: frames}
	for i := range p.frames {
		p.frames[i].Frame = new(query.Frame)
	}
	p.frames = p.frames[:0]
	return p, nil
}

var errNoPast = fmt.Errorf("physics: the Past is nil, or not from NewPast: %w", ErrInvalid)

// Record adds a frame with some bodies of a world as they are now, and drops the oldest if there are too many. The time
// is in the caller's unit, such as ticks. Frames from that time on are replaced, as are those of another world.
//
// Between two frames, each body that is in both moves evenly. So leave a body out of one frame when it respawns elsewhere.
func (p *Past) Record(w *World, time float64, bodies []Body) error {
	if p == nil || p.most == 0 {
		return errNoPast
	}
	if err := check.Range("the time", float32(time), -check.MaxFloat, check.MaxFloat); err != nil {
		return err
	}
	if err := w.rlock(); err != nil {
		return err
	}
	defer w.mu.RUnlock()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.numbers = p.numbers[:0]
	for i, b := range bodies {
		id, err := w.bodyIndex(b)
		if err != nil {
			return fmt.Errorf("%w (in bodies[%d])", err, i)
		}
		p.numbers = append(p.numbers, id)
	}
	slices.Sort(p.numbers)

	kept, before := p.search(time), &query.Frame{}
	if p.tag != w.data.Tag {
		p.tag, kept = w.data.Tag, 0
	}
	if p.frames = p.frames[:kept+1]; kept > 0 {
		before = p.frames[kept-1].Frame
	}
	p.frames[kept].time = time
	p.frames[kept].Capture(&w.data.Colliders, slices.Compact(p.numbers), before, &p.room)
	if oldest := p.frames[0]; len(p.frames) > p.most {
		p.frames[copy(p.frames, p.frames[1:])] = oldest
		p.frames = p.frames[:p.most]
	}
	return nil
}

// search returns the place of the first frame that is not before a time.
func (p *Past) search(time float64) int {
	at, _ := slices.BinarySearchFunc(p.frames, time, func(f pastFrame, time float64) int { return cmp.Compare(f.time, time) })
	return at
}

// Span returns the times of the oldest and the newest frame, if there is any. A server clamps a client's time to them.
func (p *Past) Span() (oldest, newest float64, ok bool) {
	if p == nil {
		return 0, 0, false
	}
	p.mu.RLock()
	defer p.mu.RUnlock()
	if len(p.frames) == 0 {
		return 0, 0, false
	}
	return p.frames[0].time, p.frames[len(p.frames)-1].time, true
}

// rlockAt returns the frame that ends at a time or next after it, and the share of the way there. The caller calls
// p.mu.RUnlock, unless there is an error. That is invalid, if the call's other arguments had one.
func (p *Past) rlockAt(time float64, invalid error) (f *query.Frame, share float32, err error) {
	switch {
	case p == nil:
		return nil, 0, errNoPast
	case invalid != nil:
		return nil, 0, invalid
	case time-time != 0:
		return nil, 0, fmt.Errorf("physics: the time is %v: %w", time, ErrNotFinite)
	}
	p.mu.RLock()
	switch at := p.search(time); {
	case len(p.frames) == 0:
		err = fmt.Errorf("physics: the Past has no frames: %w", ErrInvalid)
	case at == len(p.frames) || time < p.frames[0].time:
		err = fmt.Errorf("physics: the time is %v, not from %v to %v: %w", time, p.frames[0].time, p.frames[len(p.frames)-1].time, ErrInvalid)
	case time == p.frames[at].time:
		return p.frames[at].Frame, 1, nil
	default:
		from, to := p.frames[at-1].time, p.frames[at].time
		return p.frames[at].Frame, float32((time - from) / (to - from)), nil
	}
	p.mu.RUnlock()
	return nil, 0, err
}

// Pose returns where a body's origin was at a time. A body that was not recorded then is an ErrHandle.
func (p *Past) Pose(time float64, b Body) (geom.Transform, error) {
	f, share, err := p.rlockAt(time, nil)
	if err != nil {
		return geom.Transform{}, err
	}
	defer p.mu.RUnlock()
	if found := f.Find(b.inner()); found != nil && b.world == p.tag && (share == 1 || !found.IsNew) {
		return found.PoseAt(share), nil
	}
	return geom.Transform{}, fmt.Errorf("physics: body %d was not recorded at time %v: %w", b.index, time, ErrHandle)
}

// CastRay is World.CastRay against the recorded bodies as they were at a time. The body that it hits may have been removed since.
func (p *Past) CastRay(time float64, ray Ray) (Hit, bool, error) {
	f, share, err := p.rlockAt(time, ray.check())
	if err != nil {
		return Hit{}, false, err
	}
	defer p.mu.RUnlock()
	c := ray.cast(p.tag)
	hit, ok := p.first(&c, f, share)
	return hit, ok, nil
}

// CastRayAll is World.CastRayAll at a time.
func (p *Past) CastRayAll(time float64, ray Ray, dst []Hit) ([]Hit, error) {
	f, share, err := p.rlockAt(time, ray.check())
	if err != nil {
		return dst, err
	}
	defer p.mu.RUnlock()
	c, start := ray.cast(p.tag), len(dst)
	c.EachIn(f, share, func(h query.Hit) float32 {
		dst = append(dst, p.hitOf(f, &h))
		return 1
	})
	slices.SortFunc(dst[start:], compareHits)
	return dst, nil
}

// CastShape is World.CastShape at a time.
func (p *Past) CastShape(time float64, s Sweep) (Hit, bool, error) {
	f, share, err := p.rlockAt(time, s.check())
	if err != nil {
		return Hit{}, false, err
	}
	defer p.mu.RUnlock()
	c := s.cast(p.tag)
	hit, ok := p.first(&c, f, share)
	return hit, ok, nil
}

func (p *Past) first(c *query.Cast, f *query.Frame, share float32) (hit Hit, ok bool) {
	var nearest query.Hit
	c.EachIn(f, share, func(h query.Hit) float32 {
		if !ok || h.Fraction < nearest.Fraction || h.Fraction == nearest.Fraction && h.Part < nearest.Part {
			nearest, ok = h, true
		}
		return nearest.Fraction
	})
	if ok {
		hit = p.hitOf(f, &nearest)
	}
	return hit, ok
}

func (p *Past) hitOf(f *query.Frame, h *query.Hit) Hit {
	part := &f.Parts[h.Part]
	b := &f.Bodies[part.Body]
	return Hit{
		Body: Body{index: b.Handle.Index, generation: b.Handle.Generation, world: p.tag}, Part: int(part.Index), Triangle: int(h.Triangle),
		Pos: h.Pos, Normal: h.Normal, Fraction: h.Fraction, UserData: b.UserData,
		Material: part.Geometry.MaterialAt(h.Triangle), Depth: h.Depth,
	}
}
