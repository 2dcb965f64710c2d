package level

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/slate/slate/internal/gltf"
)

// A folder reads the files that a level refers to, by a name that has passed [folder.read].
type folder func(name string) ([]byte, error)

// read reads a file in the folder or below it.
func (f folder) read(name string) ([]byte, error) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !fs.ValidPath(name) || strings.Contains(name, ":") {
		return nil, fmt.Errorf("only a file in the level's own folder is opened: %w", ErrFormat)
	}
	return f(name)
}

// diskFolder follows symbolic links as long as they stay inside dir.
func diskFolder(dir string) folder {
	return func(name string) ([]byte, error) {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		return readFile(root.FS(), name)
	}
}

// fsFolder follows no symbolic link, since a file system such as os.DirFS lets them lead anywhere.
func fsFolder(fsys fs.FS, dir string) folder {
	return func(name string) ([]byte, error) {
		for part := name; part != "."; part = path.Dir(part) {
			if info, err := fs.Lstat(fsys, path.Join(dir, part)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return nil, fmt.Errorf("%s is a symbolic link, which is not followed: %w", part, ErrFormat)
			}
		}
		return readFile(fsys, path.Join(dir, name))
	}
}

func readPath(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	return readRegular(name, info, func() (fs.File, error) { return os.Open(name) })
}

func readFile(fsys fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	return readRegular(name, info, func() (fs.File, error) { return fsys.Open(name) })
}

// readRegular refuses pipes, devices and folders, which could block or never end.
func readRegular(name string, info fs.FileInfo, open func() (fs.File, error)) ([]byte, error) {
	switch {
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file: %w", name, ErrFormat)
	case info.Size() > gltf.MaxBytes:
		return nil, fmt.Errorf("%s has %d bytes, more than %d MiB: %w", name, info.Size(), gltf.MaxBytes>>20, ErrLimit)
	}
	file, err := open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, max(info.Size(), 0)+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, info.Size()))
	return data.Bytes(), err
}
