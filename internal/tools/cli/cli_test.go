package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"
)

func echo(ctx context.Context, args []string, stdout, _ io.Writer) error {
	flags := flag.NewFlagSet("tool echo", flag.ContinueOnError)
	steps := flags.Int("steps", 0, "how many")
	operands, err := Parse(flags, args, "Usage: tool echo", stdout)
	if err != nil {
		return err
	}
	if len(operands) == 0 {
		return errors.New("it broke")
	}
	fmt.Fprint(stdout, operands, *steps)
	return ctx.Err()
}

func TestRun(t *testing.T) {
	for _, c := range []struct {
		args, stdout, stderr string
		code                 int
	}{
		{"a -steps 3 b", "[a b] 3", "", 0},
		{"-steps=3 a", "[a] 3", "", 0},
		{"a -- -steps -x", "[a -steps -x] 0", "", 0},
		{"a -h", "how many", "", 0},
		{"--help", "Usage: tool echo", "", 0},
		{"-version", "tool ", "", 0},
		{"a -step 3", "", `did you mean "-steps"?`, ExitUsage},
		{"a -steps x", "", "see tool echo -h", ExitUsage},
		{"a -steps", "", "needs an argument", ExitUsage},
		{"", "", "tool: it broke", ExitFailure},
	} {
		var stdout, stderr strings.Builder
		code := Run(t.Context(), "tool", echo, strings.Fields(c.args), &stdout, &stderr)
		if code != c.code || !holds(stdout.String(), c.stdout) || !holds(stderr.String(), c.stderr) {
			t.Errorf("%q: exit %d, stdout %q, stderr %q; want %+v", c.args, code, &stdout, &stderr, c)
		}
	}
}

// holds reports whether got contains want, or is empty if want is.
func holds(got, want string) bool {
	return strings.Contains(got, want) && (got == "") == (want == "")
}

func TestInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if code := Run(ctx, "tool", echo, []string{"a"}, io.Discard, io.Discard); code != ExitInterrupted {
		t.Errorf("exit %d, want %d", code, ExitInterrupted)
	}
}

func TestProgress(t *testing.T) {
	var out strings.Builder
	silent := NewProgress(&out)
	silent.Show("step", 1, 2)
	silent.Clear()
	if out.Len() > 0 {
		t.Fatalf("drew %q on something that is no terminal", &out)
	}
	p := &Progress{terminal: &out}
	p.Show("step", 10, 20)
	p.drawn = time.Time{}
	p.Show("s", 1, 2)
	p.Clear()
	if want := "\rstep 10/20\rs 1/2     \r          \r"; out.String() != want {
		t.Errorf("drew %q, want %q", &out, want)
	}
}
