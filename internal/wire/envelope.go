package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// An envelope is a four-letter magic, a 32-bit version, the 64-bit length of the payload,
// the payload, and the CRC-32C of all that.
const (
	headerSize   = 16
	checksumSize = 4
)

var (
	errShort = errors.New("the data ends too soon")

	// ErrNotFinite is the failure of a Reader that met a NaN or an infinity.
	ErrNotFinite = errors.New("a number is not finite")
)

func checksum(b []byte) uint32 { return crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)) }

// Begin appends the header of an envelope and returns where it starts, for Seal.
func (w *Writer) Begin(magic string, version uint32) (start int) {
	start = len(w.Buf)
	w.Buf = append(w.Buf, magic[:4]...)
	w.U32(version)
	w.U64(0)
	return start
}

// Seal ends the envelope that began at start.
func (w *Writer) Seal(start int) {
	binary.LittleEndian.PutUint64(w.Buf[start+8:], uint64(len(w.Buf)-start-headerSize))
	w.U32(checksum(w.Buf[start:]))
}

// Open checks an envelope of any version from 1 to newest, and returns a reader of its payload.
func Open(data []byte, magic string, newest uint32) (payload Reader, version uint32, err error) {
	if len(data) < headerSize+checksumSize {
		return Reader{}, 0, fmt.Errorf("it is truncated, at %d bytes", len(data))
	}
	if string(data[:4]) != magic {
		return Reader{}, 0, fmt.Errorf("it starts with %q, not %q", string(data[:4]), magic)
	}
	version = binary.LittleEndian.Uint32(data[4:])
	if version < 1 || version > newest {
		return Reader{}, 0, fmt.Errorf("its format version is %d, and this release reads 1 to %d", version, newest)
	}
	end := len(data) - checksumSize
	if length := binary.LittleEndian.Uint64(data[8:]); length != uint64(end-headerSize) {
		return Reader{}, 0, fmt.Errorf("it is truncated or padded: it holds %d bytes of a stated %d", end-headerSize, length)
	}
	if checksum(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return Reader{}, 0, errors.New("it is corrupt: the checksum does not match")
	}
	return Payload(data), version, nil
}

// Payload is Open for an envelope that is known to be whole.
func Payload(data []byte) Reader { return Reader{Buf: data[headerSize : len(data)-checksumSize]} }
