package systest

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Status returns a field of /proc/self/status that is a number, such as
// Threads, or VmSize in KiB.
func Status(t testing.TB, field string) int {
	t.Helper()
	_, rest, _ := strings.Cut(read(t, "/proc/self/status"), "\n"+field+":")
	n, err := strconv.Atoi(strings.Fields(rest + " ?")[0])
	if err != nil {
		t.Fatalf("%s: %v", field, err)
	}
	return n
}

// Mappings returns the number of the process's memory mappings.
func Mappings(t testing.TB) int { return strings.Count(read(t, "/proc/self/maps"), "\n") }

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Skip(err)
	}
	return string(data)
}

// Deny makes system calls fail with EPERM for the rest of this process's life,
// as a container's profile would. It is for use after [InChild].
func Deny(t *testing.T, calls ...uint32) {
	t.Helper()
	filter := []unix.SockFilter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}} // the call's number
	for _, call := range calls {
		filter = append(filter,
			unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: call, Jf: 1},
			unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)})
	}
	install(t, filter)
}

// RefuseAdvice makes madvise fail with EINVAL for one advice, as on a kernel that lacks it.
// It is for use after [InChild], on a little-endian machine.
func RefuseAdvice(t *testing.T, advice uint32) {
	t.Helper()
	const load, skipUnless = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	const thirdArgument = 32 // its offset in struct seccomp_data
	install(t, []unix.SockFilter{
		{Code: load}, {Code: skipUnless, K: unix.SYS_MADVISE, Jf: 3},
		{Code: load, K: thirdArgument}, {Code: skipUnless, K: advice, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EINVAL)},
	})
}

// install filters this process's system calls, and allows those that reach the filter's end.
func install(t *testing.T, filter []unix.SockFilter) {
	t.Helper()
	filter = append(filter, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Skipf("cannot filter system calls: %v", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		t.Skipf("cannot filter system calls: %v", errno)
	}
}

// LimitAddresses lets this process map only so many more bytes. It is for use after [InChild].
func LimitAddresses(t *testing.T, more int) {
	t.Helper()
	limit := uint64(Status(t, "VmSize"))<<10 + uint64(more)
	if err := unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: limit, Max: limit}); err != nil {
		t.Skip(err)
	}
}

// Guest skips the test unless it runs in the two-node machine that .ci/numa boots.
func Guest(t *testing.T) {
	t.Helper()
	if os.Getenv("SLATE_TEST_GUEST") == "" {
		t.Skip("runs in the guest of .ci/numa")
	}
}
