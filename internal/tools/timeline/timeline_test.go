package timeline

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/slate/slate"
)

func TestTrace(t *testing.T) {
	timeline := slate.Timeline{Events: []slate.Event{
		{Name: "solve", Frame: 7, Track: 1, Start: 1500 * time.Nanosecond, Duration: 2 * time.Microsecond, Scratch: 4096},
	}}
	var text bytes.Buffer
	var got struct{ TraceEvents []traceEvent }
	if err := errors.Join(Write(&text, "demo", timeline), json.Unmarshal(text.Bytes(), &got)); err != nil {
		t.Fatal(err)
	}
	want := []traceEvent{
		{Name: "process_name", Phase: "M", Process: 1, Args: traceArgs{Name: "demo"}},
		{Name: "thread_name", Phase: "M", Process: 1, Thread: 2, Args: traceArgs{Name: "worker 1"}},
		{Name: "solve", Phase: "X", Process: 1, Thread: 2, Start: 1.5, Duration: new(2.0), Args: traceArgs{Frame: 7}},
		{Name: "worker 1 scratch", Phase: "C", Process: 1, Thread: 2, Start: 3.5, Args: traceArgs{Scratch: new(4096)}},
	}
	if !reflect.DeepEqual(got.TraceEvents, want) {
		t.Errorf("wrote %s", text.Bytes())
	}
	r, w := io.Pipe()
	r.Close()
	if err := Write(w, "demo", timeline); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed write gave %v", err)
	}
}
