package mem

import (
	"errors"
	"fmt"
	"os"
)

// Shared is a region that several processes map at once. It has no name in the file system, and
// lasts until the last process closes it or ends. Package sync/atomic works across them.
//
// Linux and macOS have it; elsewhere the error wraps [errors.ErrUnsupported]. It is outside the Go
// heap in every build, so the race detector does not see into it.
type Shared struct {
	file *os.File
	data []byte
}

// NewShared returns size zeroed bytes, which start on a page.
func NewShared(size int) (*Shared, error) {
	if size <= 0 || size > maxSize {
		return nil, fmt.Errorf("mem: size %d is not from 1 to %d: %w", size, maxSize, ErrRange)
	}
	file, err := anonymousFile()
	if err != nil {
		return nil, fmt.Errorf("mem: making a shared region: %w", err)
	}
	if err := file.Truncate(int64(size)); err != nil {
		return nil, errors.Join(fmt.Errorf("mem: sharing %d bytes: %w: %w", size, err, ErrNoMemory), file.Close())
	}
	s, err := OpenShared(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

// OpenShared maps the region whose [Shared.File] another process has passed to this one.
// On success the region owns the file.
func OpenShared(file *os.File) (*Shared, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, fmt.Errorf("mem: opening a shared region: %w", err)
	}
	if info.Size() <= 0 || info.Size() > maxSize {
		return nil, fmt.Errorf("mem: %s has %d bytes, not from 1 to %d: %w", file.Name(), info.Size(), maxSize, ErrRange)
	}
	data, err := mapFile(file, int(info.Size()))
	if err != nil {
		return nil, fmt.Errorf("mem: mapping %s: %w", file.Name(), err)
	}
	return &Shared{file, data}, nil
}

// Bytes returns the whole region, or nil once it is closed.
func (s *Shared) Bytes() []byte { return s.data }

// File returns what another process needs for [OpenShared]. Pass it in exec.Cmd's ExtraFiles.
func (s *Shared) File() *os.File { return s.file }

// Close unmaps the region in this process. Closing it again does nothing.
func (s *Shared) Close() error {
	if s.data == nil {
		return nil
	}
	data := s.data
	s.data = nil
	return errors.Join(unmapFile(data), s.file.Close())
}
