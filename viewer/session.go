package viewer

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"
)

const (
	// maxSessions bounds what watching can add to a frame.
	maxSessions = 8
	// sessionLife is how long a browser that has stopped asking is remembered.
	sessionLife = time.Minute
	// sessionGrace is how long its place is kept from another browser.
	sessionGrace = 2 * time.Second
	// publishWait is how long a request waits for Publish.
	publishWait = time.Second
)

// A request is the JSON with which the page asks for a frame.
type request struct {
	Session  string
	Frame    int  // the last that the page has
	Hold     bool // the page shows the past, and wants no changes yet
	Selected *uint32
	Contacts bool
	Joints   bool
	Bones    bool

	Action string // "pause", "play", "step" or "reset"
	Scene  string
	Move   [2]float32 // along x and z
	Keys   [2]float32 // right and forward
	Jump   bool
	Grab   *struct{ Local, Target [3]float32 } // a point of the selected body, and where to take it
}

func (q *request) controls() bool {
	return q.Action != "" || q.Scene != "" || q.Move != [2]float32{} || q.Keys != [2]float32{} || q.Jump || q.Grab != nil
}

func (q *request) check() error {
	const farthest = 1e6 // metres
	if q.Grab != nil && !(vector(q.Grab.Local).Len() < farthest && vector(q.Grab.Target).Len() < farthest) {
		return errors.New("the grab is out of range")
	}
	return nil
}

// A session is what one browser has been sent. Its handler owns it, except from being queued in
// Viewer.waiting until captured, when Publish does.
type session struct {
	id       string
	frames   int // sent
	request  request
	captured chan struct{}
	err      error
	mirror
	frame

	// Viewer.mu guards these.
	busy   bool
	rested time.Time
	expiry *time.Timer
}

// checkOut returns the request's session, or a new one if that is unknown or has lost a frame. It is nil if there is no room.
func (v *Viewer) checkOut(q *request) *session {
	v.mu.Lock()
	defer v.mu.Unlock()
	s := v.sessions[q.Session]
	if s != nil && !s.busy && s.frames != q.Frame {
		v.forget(s)
	}
	if s == nil || s.busy || s.frames != q.Frame {
		if !v.makeRoom() {
			return nil
		}
		s = &session{id: rand.Text(), captured: make(chan struct{}, 1)}
		v.sessions[s.id] = s
	}
	s.busy, s.request = true, *q
	return s
}

func (v *Viewer) makeRoom() bool {
	for _, s := range v.sessions {
		if len(v.sessions) >= maxSessions && !s.busy && time.Since(s.rested) > sessionGrace {
			v.forget(s)
		}
	}
	return len(v.sessions) < maxSessions
}

func (v *Viewer) forget(s *session) {
	if delete(v.sessions, s.id); s.expiry != nil {
		s.expiry.Stop()
	}
}

func (v *Viewer) checkIn(s *session) {
	v.mu.Lock()
	defer v.mu.Unlock()
	s.busy, s.rested = false, time.Now()
	switch {
	case s.frames == 0 || s.err != nil: // the page does not know it, or it is out of step
		v.forget(s)
	case s.expiry != nil:
		s.expiry.Reset(sessionLife)
	default:
		s.expiry = time.AfterFunc(sessionLife, func() {
			v.mu.Lock()
			defer v.mu.Unlock()
			if !s.busy {
				v.forget(s)
			}
		})
	}
}

// await reports whether Publish captured a frame for s before the time or the request ended.
func (v *Viewer) await(ctx context.Context, s *session) bool {
	v.mu.Lock()
	v.waiting = append(v.waiting, s)
	v.asked.Store(true)
	v.mu.Unlock()
	select {
	case <-s.captured:
		return true
	case <-ctx.Done():
	case <-time.After(publishWait):
	}
	v.mu.Lock()
	i := slices.Index(v.waiting, s)
	if i >= 0 {
		v.waiting = slices.Delete(v.waiting, i, i+1)
	}
	v.mu.Unlock()
	if i < 0 { // Publish has it
		<-s.captured
	}
	return i < 0
}
