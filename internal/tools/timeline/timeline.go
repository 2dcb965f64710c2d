// Package timeline writes the spans of a runtime's workers as a Chrome trace.
package timeline

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/slate/slate"
)

// A traceEvent is an entry of the Chrome trace format.
type traceEvent struct {
	Name     string    `json:"name"`
	Phase    string    `json:"ph"`
	Process  int       `json:"pid"`
	Thread   int       `json:"tid"`
	Start    float64   `json:"ts"` // microseconds
	Duration *float64  `json:"dur,omitempty"`
	Args     traceArgs `json:"args"`
}

type traceArgs struct {
	Name    string `json:"name,omitempty"`
	Frame   uint64 `json:"frame,omitempty"`
	Scratch *int   `json:"bytes,omitempty"`
}

// The phases of events.
const (
	phaseSpan     = "X"
	phaseCounter  = "C"
	phaseMetadata = "M"
)

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// Write writes a timeline for Perfetto or chrome://tracing: for each
// worker, a row of stages and a graph of the scratch that it held after each.
func Write(w io.Writer, title string, timeline slate.Timeline) error {
	const process = 1
	encoder := json.NewEncoder(w)
	separator := fmt.Sprintf(`{"otherData":{"dropped_events":%d},"traceEvents":[`+"\n", timeline.Dropped)
	var err error
	emit := func(e traceEvent) {
		if err == nil {
			_, err = io.WriteString(w, separator)
		}
		if e.Process, separator = process, ","; err == nil {
			err = encoder.Encode(e)
		}
	}

	emit(traceEvent{Name: "process_name", Phase: phaseMetadata, Args: traceArgs{Name: title}})
	counters := map[int]string{} // by track
	for _, e := range timeline.Events {
		thread := e.Track + 1 // Perfetto keeps thread 0 for the idle task
		if counters[e.Track] == "" {
			name := fmt.Sprintf("worker %d", e.Track)
			counters[e.Track] = name + " scratch"
			emit(traceEvent{Name: "thread_name", Phase: phaseMetadata, Thread: thread, Args: traceArgs{Name: name}})
		}
		emit(traceEvent{Name: e.Name, Phase: phaseSpan, Thread: thread, Start: microseconds(e.Start),
			Duration: new(microseconds(e.Duration)), Args: traceArgs{Frame: e.Frame}})
		emit(traceEvent{Name: counters[e.Track], Phase: phaseCounter, Thread: thread, Start: microseconds(e.Start + e.Duration),
			Args: traceArgs{Scratch: &e.Scratch}})
	}
	if err == nil {
		_, err = io.WriteString(w, "]}\n")
	}
	return err
}
