// Package outfile writes a command's output whole or not at all.
package outfile

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Check reports early, before any long work, why Write could not make path.
func Check(path string) error {
	temp, _, err := create(path)
	if err != nil {
		return describe(path, err)
	}
	return errors.Join(temp.Close(), os.Remove(temp.Name()))
}

// Write fills a temporary file beside path and renames it into place. If fill
// fails or ctx is cancelled, path is left as it was. A symbolic link is followed.
func Write(ctx context.Context, path string, fill func(io.Writer) error) error {
	temp, target, err := create(path)
	if err != nil {
		return describe(path, err)
	}
	w := bufio.NewWriterSize(cancellable{ctx, temp}, 256<<10)
	if err = fill(w); err == nil {
		err = errors.Join(w.Flush(), temp.Sync())
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		return errors.Join(describe(path, err), os.Remove(temp.Name()))
	}
	return nil
}

// Same reports whether two paths name one file, by any spelling or link.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	absA, errA := filepath.Abs(a)
	absB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && absA == absB
}

// create opens the temporary file, with the permissions of the one it is to replace.
func create(path string) (temp *os.File, target string, err error) {
	target, perm := path, fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return nil, "", errors.New("it is not a regular file")
		}
		perm = info.Mode().Perm()
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return nil, "", err
		}
	}
	name := filepath.Join(filepath.Dir(target), fmt.Sprintf(".slate-%016x.tmp", rand.Uint64()))
	temp, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	return temp, target, err
}

// describe names the user's path in place of the temporary one.
func describe(path string, err error) error {
	if pathErr, ok := err.(*fs.PathError); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}
