package arena

import (
	"fmt"

	"github.com/slate/slate/mem"
)

// A Source is an engine's own supply of memory for stores and spill chunks. If
// several of those share one, it is called from several goroutines.
type Source interface {
	// Alloc returns at least size bytes, of any alignment and contents.
	Alloc(size int) ([]byte, error)
	// Free takes back a slice exactly as Alloc returned it.
	Free(block []byte)
}

// A chunk is memory from a Source or from the system.
type chunk struct {
	memory []byte     // aligned to a line
	region mem.Region // if mapped, and so zero at first
	source Source     // otherwise
	lent   []byte
}

// sourceChunk and mapChunk return at least size bytes, a whole number of lines.
func sourceChunk(source Source, size int) (chunk, error) {
	lent, err := source.Alloc(size + line)
	if err != nil {
		return chunk{}, fmt.Errorf("arena: asking the source for %d bytes: %w", size+line, err)
	}
	if len(lent) < size+line {
		source.Free(lent)
		return chunk{}, fmt.Errorf("arena: the source gave %d bytes for %d: %w", len(lent), size+line, ErrSize)
	}
	return chunk{memory: trim(lent)[:size], source: source, lent: lent}, nil
}

func mapChunk(size int, config mem.Config) (chunk, error) {
	region, err := mem.Map(size, config)
	if err != nil {
		return chunk{}, fmt.Errorf("arena: %w", err)
	}
	return chunk{memory: region.Bytes(), region: *region}, nil
}

func (c *chunk) free() {
	if c.source != nil {
		c.source.Free(c.lent)
	}
	// This fails only at the system's limit on mappings, with no remedy.
	_ = c.region.Close()
}
