// Package systest lets tests see faults, and run in a child process of their
// own where they may count threads or take privileges away.
package systest

import (
	"math"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

// Recover calls f and returns what it panicked with, or nil. A memory fault
// counts as a panic.
func Recover(f func()) (value any) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { value = recover() }()
	f()
	return nil
}

const childVariable = "SLATE_TEST_CHILD"

// InChild runs the calling test again in a new process, and reports whether
// this is that process. It skips the test in short mode, which is what runs
// under emulators, and on systems other than Linux.
func InChild(t *testing.T) bool {
	t.Helper()
	if os.Getenv(childVariable) == t.Name() {
		return true
	}
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("needs a native Linux process")
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	child.Env = append(os.Environ(), childVariable+"="+t.Name())
	out, err := child.CombinedOutput()
	switch {
	case child.ProcessState == nil:
		t.Skipf("cannot start the test binary: %v", err)
	case err != nil:
		t.Fatalf("%v\n%s", err, out)
	case strings.Contains(string(out), "--- SKIP"):
		t.Skipf("%s", out)
	case !strings.Contains(string(out), "--- PASS: "+t.Name()):
		t.Fatalf("the child did not run the test:\n%s", out)
	}
	return false
}

// Allocations returns how many heap objects the second call of a function makes, for a function that
// prepare makes afresh. The count is the whole process's, and Go's runtime now and then allocates
// for its own timers, so it is the least of three tries. What the function allocates shows in all.
func Allocations(prepare func() (measured func())) int {
	least := math.MaxInt
	for try := 0; try < 3 && least > 0; try++ {
		least = min(least, int(testing.AllocsPerRun(1, prepare())))
	}
	return least
}
