//go:build linux || darwin

package mem

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func mapFile(file *os.File, size int) ([]byte, error) {
	return unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
}

func unmapFile(data []byte) error { return unix.Munmap(data) }

// unlinkedFile returns a temporary file that has lost its name.
func unlinkedFile() (*os.File, error) {
	file, err := os.CreateTemp("", "slate-shared")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
