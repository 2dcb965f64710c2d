//go:build linux || darwin

package mem

import (
	"errors"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestSharedRegionOutlivesItsMaker(t *testing.T) {
	first, err := NewShared(5000)
	if err != nil {
		t.Fatal(err)
	}
	fd, err := unix.Dup(int(first.File().Fd()))
	if err != nil {
		t.Fatal(err)
	}
	second, err := OpenShared(os.NewFile(uintptr(fd), "copy"))
	if err != nil {
		t.Fatal(err)
	}
	defer second.Close()
	first.Bytes()[4999] = 7
	if err := errors.Join(first.Close(), first.Close()); err != nil || first.Bytes() != nil {
		t.Errorf("closing twice: %v, leaving %d bytes", err, len(first.Bytes()))
	}
	if b := second.Bytes(); len(b) != 5000 || b[0] != 0 || b[4999] != 7 {
		t.Errorf("%d bytes, from %d to %d", len(b), b[0], b[len(b)-1])
	}
}

func TestSharedRefusesBadInput(t *testing.T) {
	empty, err := unlinkedFile()
	if err != nil {
		t.Fatal(err)
	}
	defer empty.Close()
	if _, err := OpenShared(empty); !errors.Is(err, ErrRange) {
		t.Errorf("an empty file: %v", err)
	}
	if _, err := NewShared(0); !errors.Is(err, ErrRange) {
		t.Errorf("no bytes: %v", err)
	}
	if _, err := OpenShared(nil); !errors.Is(err, os.ErrInvalid) {
		t.Errorf("no file: %v", err)
	}
}
