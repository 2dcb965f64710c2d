package mem

import (
	"os"

	"golang.org/x/sys/unix"
)

// anonymousFile prefers a file in memory, whose pages are never written to a disk.
func anonymousFile() (*os.File, error) {
	const name = "slate-shared"
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return unlinkedFile() // Linux before 3.17, or a sandbox
	}
	return os.NewFile(uintptr(fd), name), nil
}
