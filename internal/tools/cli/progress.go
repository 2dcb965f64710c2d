package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"time"
)

// redrawEvery keeps the progress line lively without making it a cost.
const redrawEvery = 100 * time.Millisecond

// Progress keeps one line of a terminal up to date. On anything else it prints nothing.
type Progress struct {
	terminal io.Writer
	drawn    time.Time
	line     []byte
	width    int // of the longest line since the last Clear
}

// NewProgress returns a Progress that draws on w if w is a terminal.
func NewProgress(w io.Writer) *Progress {
	if f, ok := w.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			return &Progress{terminal: w, line: make([]byte, 0, 256)}
		}
	}
	return &Progress{}
}

// Show draws "label done/total". It does not allocate, so it may run beside a count of allocations.
func (p *Progress) Show(label string, done, total int) {
	if p.terminal == nil || time.Since(p.drawn) < redrawEvery {
		return
	}
	p.drawn = time.Now()
	p.line = append(append(append(p.line[:0], '\r'), label...), ' ')
	p.line = append(strconv.AppendInt(p.line, int64(done), 10), '/')
	p.line = strconv.AppendInt(p.line, int64(total), 10)
	for len(p.line) < p.width {
		p.line = append(p.line, ' ')
	}
	p.width = len(p.line)
	p.terminal.Write(p.line) // progress is not worth failing for
}

// Clear blanks the line.
func (p *Progress) Clear() {
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width-1, "")
		p.width, p.drawn = 0, time.Time{}
	}
}
