package gltf

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

// A stream is a run of bytes to be copied from memory and from other files.
type stream []*io.SectionReader

func sectionOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func (d *Data) stream() stream {
	s := make(stream, len(d.blocks))
	for i, block := range d.blocks {
		s[i] = sectionOf(block)
	}
	return s
}

func (s stream) size() (n int64) {
	for _, part := range s {
		n += part.Size()
	}
	return n
}

// padded fills the stream up to a multiple of 4 bytes.
func (s stream) padded(with byte) stream {
	return append(s, sectionOf(bytes.Repeat([]byte{with}, int(-s.size()&3))))
}

func (s stream) writeTo(w io.Writer) error {
	buf := make([]byte, 64<<10)
	for _, part := range s {
		for at := int64(0); at < part.Size(); at += int64(len(buf)) {
			piece := buf[:min(int64(len(buf)), part.Size()-at)]
			if err := readFull(part, piece, at, "the input"); err != nil {
				return err
			}
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}

// WriteGLB writes a new binary file from its JSON and the data that it refers to.
func WriteGLB(w io.Writer, text []byte, d *Data) error {
	return writeGLB(w, stream{sectionOf(text)}, d.stream(), nil)
}

// writeGLB wraps the JSON and the binary data in chunks; rest is further chunks, whole.
func writeGLB(w io.Writer, text, bin, rest stream) error {
	body := chunk(chunkJSON, text.padded(' '))
	if bin.size() > 0 {
		body = append(body, chunk(chunkBinary, bin.padded(0))...)
	}
	body = append(body, rest...)
	length := glbHeaderSize + body.size()
	if length > math.MaxUint32 {
		return fmt.Errorf("%d bytes do not fit in a .glb, which holds 4 GiB: %w", length, ErrLimit)
	}
	return append(words(glbMagic, 2, uint32(length)), body...).writeTo(w)
}

func chunk(kind uint32, data stream) stream {
	return append(words(uint32(data.size()), kind), data...)
}

func words(values ...uint32) stream {
	var data []byte
	for _, x := range values {
		data = binary.LittleEndian.AppendUint32(data, x)
	}
	return stream{sectionOf(data)}
}
