// Package systest lets tests see faults, and run in a child process of their
// own where they may count threads or take privileges away.
package systest

import (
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
