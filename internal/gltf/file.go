// Package gltf reads and writes the glTF 2.0 container: the JSON, the binary
// chunk, the node tree and animations. It knows nothing of springs or bodies.
//
// A file is untrusted. Reading one opens no other unless asked to, and leaves
// meshes and textures where they are, even those embedded in the JSON.
package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Limits on what is read. Each is far above any real avatar.
const (
	MaxBytes  = 512 << 20
	MaxNodes  = 100_000
	MaxDepth  = 256       // of nested JSON objects and arrays
	MaxValues = 8_000_000 // JSON values and keys

	maxWarnings = 100 // the rest are only counted
)

var (
	// ErrFormat marks a file that is damaged or is not glTF 2.0.
	ErrFormat = errors.New("invalid file")
	// ErrLimit marks a file that exceeds a limit.
	ErrLimit = errors.New("over a limit")
)

// The binary container: a header, then chunks that each have their own.
const (
	glbMagic    = 0x46546C67 // "glTF"
	chunkJSON   = 0x4E4F534A // "JSON"
	chunkBinary = 0x004E4942 // "BIN\0"

	glbHeaderSize   = 12
	chunkHeaderSize = 8
)

// A File is an indexed glTF file. Reading a Value of the wrong kind yields a
// default and records an error, so a caller reads on and checks Err once.
type File struct {
	// Dir, unless empty, is the folder in which buffers that are files of their own are looked for.
	Dir string
	// ReadLink, unless nil, reads such a buffer in place of Dir.
	ReadLink func(name string) ([]byte, error)

	size   int64 // of the whole, in bytes
	json   *io.SectionReader
	bin    *io.SectionReader // nil without a binary chunk
	rest   *io.SectionReader // chunks of unknown types; nil in a text file
	tokens tokenList
	text   []byte

	err      error
	warnings []string
	unlisted int // warnings beyond maxWarnings
}

// OpenRegular opens a file for Read and returns its size. It refuses pipes,
// devices and directories, which could block or never end.
func OpenRegular(path string) (*os.File, int64, error) { return openRegular(path, os.Stat, os.Open) }

func openRegular(path string, stat func(string) (fs.FileInfo, error), open func(string) (*os.File, error)) (*os.File, int64, error) {
	info, err := stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, &fs.PathError{Op: "open", Path: path, Err: fmt.Errorf("not a regular file: %w", ErrFormat)}
	}
	r, err := open(path)
	return r, info.Size(), err
}

// Read indexes a .gltf, .glb or .vrm file, told apart by content. Clip and
// Addition go back to r; nothing else does.
func Read(r io.ReaderAt, size int64) (*File, error) {
	if size <= 0 {
		return nil, fmt.Errorf("the file is empty: %w", ErrFormat)
	}
	if size > MaxBytes {
		return nil, fmt.Errorf("the file has %d bytes, more than %d MiB: %w", size, MaxBytes>>20, ErrLimit)
	}
	f := &File{size: size, json: io.NewSectionReader(r, 0, size)}
	if startsWith(f.json, "glTF") {
		if err := f.splitChunks(f.json); err != nil {
			return nil, err
		}
	}
	if startsWith(f.json, "\xef\xbb\xbf") {
		f.warn("the JSON starts with a byte-order mark, which was skipped")
		f.json = io.NewSectionReader(f.json, 3, f.json.Size()-3)
	}
	if err := recogniseOther(f.json); err != nil {
		return nil, err
	}
	if err := f.scan(); err != nil {
		return nil, err
	}
	f.checkVersion()
	if f.err != nil {
		return nil, f.err
	}
	return f, nil
}

// Binary reports whether the file is a .glb or .vrm rather than text.
func (f *File) Binary() bool { return f.rest != nil }

// Err returns the first fault found in a Value.
func (f *File) Err() error { return f.err }

// Warnings lists what has been forgiven so far.
func (f *File) Warnings() []string {
	list := append([]string(nil), f.warnings...)
	if f.unlisted > 0 {
		list = append(list, fmt.Sprintf("and %d more warnings", f.unlisted))
	}
	return list
}

func (f *File) warn(format string, args ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

// check records a failure to read, unless the file already has a fault.
func (f *File) check(err error) {
	if f.err == nil {
		f.err = err
	}
}

// section returns a range of the JSON.
func (f *File) section(start, end uint32) *io.SectionReader {
	return io.NewSectionReader(f.json, int64(start), int64(end-start))
}

func startsWith(r io.ReaderAt, prefix string) bool {
	head := make([]byte, len(prefix))
	n, _ := r.ReadAt(head, 0) // a failure to read shows again when the JSON is scanned
	return string(head[:n]) == prefix
}

// splitChunks finds the chunks of a binary file. No length is believed until
// it has been checked against the real size.
func (f *File) splitChunks(whole *io.SectionReader) error {
	var header [glbHeaderSize]byte
	if err := readFull(whole, header[:], 0, "the header"); err != nil {
		return err
	}
	if version := binary.LittleEndian.Uint32(header[4:]); version != 2 {
		return fmt.Errorf("the header gives container version %d, not 2: %w", version, ErrFormat)
	}
	length := int64(binary.LittleEndian.Uint32(header[8:]))
	if length > whole.Size() {
		return fmt.Errorf("truncated: the header gives a length of %d bytes, the file has %d: %w", length, whole.Size(), ErrFormat)
	}
	if length < whole.Size() {
		f.warn("%d bytes after the length that the header gives were ignored", whole.Size()-length)
		whole = io.NewSectionReader(whole, 0, length)
	}

	kind, chunk, err := readChunk(whole, glbHeaderSize)
	if err != nil {
		return err
	}
	if kind != chunkJSON {
		return fmt.Errorf("the first chunk has type %#08x, not JSON: %w", kind, ErrFormat)
	}
	f.json = chunk
	at := glbHeaderSize + chunkHeaderSize + chunk.Size()
	if length-at >= chunkHeaderSize {
		if kind, chunk, err = readChunk(whole, at); err != nil {
			return err
		}
		if kind == chunkBinary {
			f.bin = chunk
			at += chunkHeaderSize + chunk.Size()
		}
	}
	if length-at < chunkHeaderSize {
		at = length // padding, not a chunk
	}
	f.rest = io.NewSectionReader(whole, at, length-at)
	return nil
}

func readChunk(whole *io.SectionReader, at int64) (kind uint32, data *io.SectionReader, err error) {
	var header [chunkHeaderSize]byte
	if err := readFull(whole, header[:], at, "a chunk header"); err != nil {
		return 0, nil, err
	}
	length := int64(binary.LittleEndian.Uint32(header[:]))
	if left := whole.Size() - at - chunkHeaderSize; length > left {
		return 0, nil, fmt.Errorf("truncated: the chunk at byte %d gives a length of %d bytes, %d are left: %w", at, length, left, ErrFormat)
	}
	return binary.LittleEndian.Uint32(header[4:]), io.NewSectionReader(whole, at+chunkHeaderSize, length), nil
}

func readFull(r io.ReaderAt, dst []byte, at int64, what string) error {
	n, err := r.ReadAt(dst, at)
	switch {
	case n == len(dst):
		return nil
	case err == io.EOF:
		return fmt.Errorf("truncated in %s, at byte %d: %w", what, at+int64(n), ErrFormat)
	}
	return err
}

// recogniseOther names the kinds of file that are often mistaken for glTF.
func recogniseOther(r io.ReaderAt) error {
	head := make([]byte, 32)
	n, _ := r.ReadAt(head, 0)
	head = head[:n]
	for _, other := range []struct{ prefix, is string }{
		{"\xff\xfe", "UTF-16 text; save it as UTF-8"},
		{"\xfe\xff", "UTF-16 text; save it as UTF-8"},
		{"{\x00", "UTF-16 text; save it as UTF-8"},
		{"\x00{", "UTF-16 text; save it as UTF-8"},
		{"PK\x03\x04", "a zip archive; unpack it first"},
		{"\x1f\x8b", "compressed with gzip; unpack it first"},
		{"version https://git-lfs", "a Git LFS pointer; run git lfs pull"},
		{"Kaydara FBX", "FBX; export it as glTF or VRM"},
		{"<", "HTML or XML, not glTF"},
	} {
		if bytes.HasPrefix(head, []byte(other.prefix)) {
			return fmt.Errorf("the file is %s: %w", other.is, ErrFormat)
		}
	}
	return nil
}

func (f *File) checkVersion() {
	asset := f.Root().Field("asset")
	version := asset.Field("version")
	switch {
	case !asset.Exists() && !f.Root().Field("nodes").Exists():
		f.Root().Failf("is JSON, but not glTF: it has neither asset nor nodes")
	case !version.Exists():
		version.Warnf("is missing; read as 2.0")
	case version.Text() != "2" && !strings.HasPrefix(version.Text(), "2."):
		version.Failf("is %q; only glTF 2 is read", version.Text())
	}
	for _, v := range []Value{version, asset.Field("minVersion")} {
		if !slices.Contains([]string{"", "2", "2.0"}, v.Text()) {
			v.Warnf("is %q; read as 2.0", v.Text())
		}
	}
}

// CheckRequired warns of each extension that the file requires, unless it is known. A known name that ends in "_"
// stands for all that start with it.
func (f *File) CheckRequired(known ...string) {
	for _, v := range f.Root().Field("extensionsRequired").Items() {
		name := v.Text()
		if !slices.ContainsFunc(known, func(k string) bool { return name == k || strings.HasSuffix(k, "_") && strings.HasPrefix(name, k) }) {
			v.Warnf("is %q, which is not known; the file is read without it", name)
		}
	}
}
