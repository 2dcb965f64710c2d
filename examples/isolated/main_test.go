//go:build linux || darwin

package main

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/tools/garbage"
)

var childCPU = flag.Int("child", runtime.NumCPU()-1, "the child's CPU")

// roleVariable makes the test's program a parent that waits to be killed, or a child that fails.
const roleVariable = "ISOLATED_TEST_ROLE"

func TestMain(m *testing.M) {
	switch role := os.Getenv(roleVariable); {
	case role == "failing":
		os.Exit(3)
	case os.Getenv(childVariable) != "":
		child()
	case role == "parent":
		must(must(start(*childCPU, time.Second/60)).await(1))
		fmt.Fprintln(os.Stderr, "running")
		time.Sleep(time.Minute)
	default:
		m.Run()
	}
}

func startWorld(t testing.TB, period time.Duration) *remote {
	if testing.Short() {
		t.Skip("starts processes")
	}
	r := must(start(*childCPU, period))
	t.Cleanup(func() { check(r.close()) })
	return r
}

func TestCommandsTakeEffectOnceAcrossDeaths(t *testing.T) {
	const top, up = cubes - 1, 400 // m/s, so that it is still flying at the end
	r := startWorld(t, time.Second/200)
	r.send(command{top, geom.Vec3{Y: up}})
	first := must(r.await(stepsPerSnapshot + 1)).steps
	r.send(command{top, geom.Vec3{X: 60}}) // no snapshot has this one yet
	check(r.process.Load().Kill())

	a := *must(r.await(first + 2*stepsPerSnapshot))
	b := must(r.await(a.steps + 10))
	seconds := float32(b.steps-a.steps) / 60
	vel := b.poses[top].Pos.Sub(a.poses[top].Pos).Scale(1 / seconds)
	want := geom.Vec3{X: 60, Y: up - 10*float32(a.steps+b.steps)/120}
	if vel.Sub(want).Len() > 1 || b.commands != 2 {
		t.Errorf("the cube flies at %v after %d commands, want %v", vel, b.commands, want)
	}
	// A world that had started again from nothing would have taken both commands at once.
	if flown := a.poses[top].Pos.X - (layers-1)/2; flown > float32(a.steps-stepsPerSnapshot)+1 {
		t.Errorf("it flew %v m sideways in %d steps", flown, a.steps)
	}
}

func TestParentMakesNoGarbage(t *testing.T) {
	x := new(exchange)
	if n := testing.AllocsPerRun(maxCommands, func() { x.send(command{}); x.newest() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	if x.send(command{}) {
		t.Error("a full ring took a command")
	}
}

func TestParentGivesUpOnAFailingChild(t *testing.T) {
	t.Setenv(roleVariable, "failing")
	if _, err := startWorld(t, 0).await(1); err == nil || !strings.Contains(err.Error(), "exit status 3") {
		t.Error(err)
	}
}

func TestChildEndsWithItsParent(t *testing.T) {
	if testing.Short() {
		t.Skip("starts processes")
	}
	// Both write their errors to this pipe, so it ends when both have.
	out, in, err := os.Pipe()
	check(err)
	defer out.Close()
	parent := exec.Command(must(os.Executable()))
	parent.Env, parent.Stderr = append(os.Environ(), roleVariable+"=parent"), in
	check(parent.Start())
	check(in.Close())
	check(out.SetReadDeadline(time.Now().Add(time.Minute)))
	for lines := bufio.NewScanner(out); lines.Scan() && lines.Text() != "running"; {
	}
	check(parent.Process.Kill())
	parent.Wait()
	if _, err := io.ReadAll(out); err != nil {
		t.Errorf("the child lives on: %v", err)
	}
}

// BenchmarkSteps reports the spread of the child's steps, back to back, beside a quiet parent
// and one that makes garbage flat out. Run it with -benchtime 3000x.
func BenchmarkSteps(b *testing.B) {
	for _, churning := range []bool{false, true} {
		b.Run(fmt.Sprint("churn=", churning), func(b *testing.B) {
			r := startWorld(b, 0)
			if churning {
				defer garbage.Start(garbage.FlatOut)()
			}
			var times []int64
			for step := must(r.await(200)).steps; b.Loop(); step++ {
				must(r.await(step + 1))
				times = append(times, r.cost(step).Load())
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			for name, permille := range map[string]int{"p50-ms": 500, "p99-ms": 990, "p99.9-ms": 999} {
				b.ReportMetric(float64(times[(len(times)-1)*permille/1000])/1e6, name)
			}
		})
	}
}
