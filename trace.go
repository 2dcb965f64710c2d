package slate

import (
	"cmp"
	"slices"
	"time"

	"github.com/slate/slate/internal/clock"
)

// A Timeline is what the workers did between [Runtime.StartTrace] and [Runtime.StopTrace].
type Timeline struct {
	_ struct{}

	Events  []Event // by start, an enclosing one first
	Dropped int     // events past the limit
}

// An Event is a finished [Span].
type Event struct {
	_ struct{}

	Name   string
	Frame  uint64 // counts the runtime's frames from 1
	Worker int    // the index within that frame
	// Track is a row on which events nest and never cross. It is Worker,
	// except that callers of overlapping frames have rows past the workers'.
	Track    int
	Start    time.Duration // since StartTrace
	Duration time.Duration
	Scratch  int // bytes that the worker held at the end
}

// A recording gathers the events of ended frames, under Runtime.mu.
type recording struct {
	start    time.Duration
	limit    int
	stopped  bool
	timeline Timeline
}

// defaultTraceLimit is the number of events that fill 64 MiB.
const defaultTraceLimit = 1 << 20

// StartTrace records the spans of the frames that begin from now on, up to
// limit of them, or about a million if limit is not positive. It discards a
// trace in progress. Recording allocates.
func (rt *Runtime) StartTrace(limit int) {
	if limit <= 0 {
		limit = defaultTraceLimit
	}
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.trace = &recording{start: clock.Now(), limit: limit}
}

// StopTrace ends the recording, and returns the spans of the frames that have ended.
func (rt *Runtime) StopTrace() Timeline {
	rt.mu.Lock()
	r := rt.trace
	if rt.trace = nil; r == nil {
		rt.mu.Unlock()
		return Timeline{}
	}
	r.stopped = true
	rt.mu.Unlock()
	slices.SortStableFunc(r.timeline.Events, func(a, b Event) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.Duration, a.Duration))
	})
	return r.timeline
}

// A spanLog holds one worker's events until its frame ends.
type spanLog struct {
	recording *recording // nil when tracing is off
	track     int
	events    []Event
	inner     int // 1 + the index of the innermost open span, or 0
	// Of a helper: the caller's stage in its last loop, and its own span for that.
	callerSpan, stageSpan int
}

func (l *spanLog) start(r *recording) {
	l.recording, l.inner, l.stageSpan = r, 0, 0
}

func (l *spanLog) flush(frame uint64, worker int) {
	r := l.recording
	if r == nil {
		return
	}
	for _, e := range l.events {
		switch {
		case r.stopped || e.Duration < 0:
		case len(r.timeline.Events) == r.limit:
			r.timeline.Dropped++
		default:
			e.Frame, e.Worker, e.Track = frame, worker, l.track
			r.timeline.Events = append(r.timeline.Events, e)
		}
	}
	l.events, l.recording = l.events[:0], nil
}

// A Span is a named stretch of one worker's time.
type Span struct {
	worker       *Worker // nil when tracing is off
	event, outer int     // 1 + the indices of its event and of the enclosing one
}

// Span starts a span, to be ended on the same worker before the frame ends.
// Workers that join the caller's loops meanwhile get a span of the same name.
// With no trace running, Span and [Span.End] cost a store and two nil checks.
func (w *Worker) Span(name string) Span {
	if w.span = name; w.log.recording == nil {
		return Span{}
	}
	return w.startSpan(name)
}

func (w *Worker) startSpan(name string) Span {
	l := &w.log
	l.events = append(l.events, Event{Name: name, Start: clock.Now() - l.recording.start, Duration: -1})
	s := Span{w, len(l.events), l.inner}
	l.inner = s.event
	return s
}

// End ends the span.
func (s Span) End() {
	if s.worker != nil {
		s.end()
	}
}

func (s Span) end() {
	l := &s.worker.log
	if l.recording == nil || s.event > len(l.events) {
		return // its frame has ended
	}
	e := &l.events[s.event-1]
	e.Duration, e.Scratch = clock.Now()-l.recording.start-e.Start, s.worker.scratch.Used()
	l.inner = s.outer
}

// A stage is the caller's innermost span during a loop.
type stage struct {
	name  string
	event int
}

func (l *spanLog) stage() stage {
	if l.inner == 0 {
		return stage{name: "loop"}
	}
	return stage{l.events[l.inner-1].Name, l.inner}
}

// helperSpans gives a helper's part in a loop a span named after the caller's.
// Successive loops of one stage extend one span.
type helperSpans struct{}

func (helperSpans) Enter(w *Worker) {
	log, stage := &w.log, w.frame.stage
	if log.stageSpan == 0 || log.callerSpan != stage.event || stage.event == 0 {
		log.callerSpan, log.stageSpan = stage.event, w.startSpan(stage.name).event
	}
}

func (helperSpans) Leave(w *Worker) { Span{worker: w, event: w.log.stageSpan}.end() }
