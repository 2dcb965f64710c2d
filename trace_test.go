package slate

import (
	"fmt"
	"slices"
	"testing"
)

func TestTimeline(t *testing.T) {
	rt := oversubscribed(t, 2)
	step := func(f *Frame) {
		defer f.Worker().Span("step").End()
		solve := f.Worker().Span("solve")
		for range 3 {
			f.Together(func(w *Worker, _, _ int) { w.Scratch().Alloc(16) })
		}
		solve.End()
		f.Together(func(w *Worker, rank, _ int) {
			if rank == 1 {
				w.Span("inner").End()
			}
		})
	}
	inFrame(t, rt, step)
	rt.StartTrace(0)
	inFrame(t, rt, func(f *Frame) {
		step(f)
		inFrame(t, rt, func(f *Frame) { f.Worker().Span("other").End() })
		f.Worker().Span("never ended")
	})
	late := begin(t, rt)
	timeline := rt.StopTrace()
	step(late)
	check(t, late.End())

	var got []string
	for i, e := range timeline.Events {
		got = append(got, fmt.Sprint(e.Track, e.Worker, e.Frame, " ", e.Name, " ", e.Scratch))
		for _, outer := range timeline.Events[:i] {
			if end := outer.Start + outer.Duration; outer.Start > e.Start || outer.Track == e.Track && e.Start < end && e.Start+e.Duration > end {
				t.Errorf("%+v crosses %+v", e, outer)
			}
		}
	}
	slices.Sort(got)
	if want := []string{"0 0 2 solve 48", "0 0 2 step 48", "1 1 2 inner 48", "1 1 2 solve 48", "1 1 2 step 48", "2 0 3 other 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	rt.StartTrace(2)
	inFrame(t, rt, step)
	if timeline := rt.StopTrace(); len(timeline.Events) != 2 || timeline.Dropped != 3 || rt.StopTrace().Events != nil {
		t.Errorf("with a limit: %+v", timeline)
	}
}
