//go:build linux || darwin

package lanestest

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func guardedBytes(t testing.TB, size int) []byte {
	page := os.Getpagesize()
	end := page + (size+page-1)/page*page
	mapping, err := unix.Mmap(-1, 0, end+page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(mapping) })
	if err := unix.Mprotect(mapping[page:end], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return mapping[end-size : end]
}
