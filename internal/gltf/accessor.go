package gltf

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Component types of accessors.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

func componentSize(componentType int) int {
	switch componentType {
	case typeInt8, typeUint8:
		return 1
	case typeInt16, typeUint16:
		return 2
	case typeUint32, typeFloat32:
		return 4
	}
	return 0
}

// accessorTypes names an accessor's type by its number of components.
var accessorTypes = [...]string{1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}

// clipFloats returns how many numbers one clip of a file of that size may decode.
// A stored number takes a byte at least, but a sparse accessor can claim any
// count without storing it, and many accessors can name the same bytes.
func clipFloats(fileSize int64) int {
	const (
		spare, perByte = 256 << 10, 4 // room for honest sparse and shared keys
		most           = 64 << 20
	)
	return int(min(spare+perByte*fileSize, most))
}

// An accessorReader decodes accessors, each once. Faults go to the file.
type accessorReader struct {
	f                         *File
	accessors, views, buffers []Value
	decoded                   map[[2]int][]float32 // by accessor and width
	opened                    map[int]*io.SectionReader
	linked                    []*os.File
	floatsRead                int
	size                      int64 // of the file and of those linked
	meshes                    bool  // integers are normalised only if their accessor says so
}

func newAccessorReader(f *File) *accessorReader {
	root := f.Root()
	return &accessorReader{
		f:         f,
		size:      f.size,
		accessors: root.Field("accessors").List(),
		views:     root.Field("bufferViews").List(),
		buffers:   root.Field("buffers").List(),
		decoded:   map[[2]int][]float32{},
		opened:    map[int]*io.SectionReader{},
	}
}

// floats returns the accessor that ref names, width finite numbers to an
// element. Integers are taken as normalised. It is nil after a fault.
func (r *accessorReader) floats(ref Value, width int) []float32 {
	index, ok := ref.Index(len(r.accessors), "accessors")
	if !ok {
		return nil
	}
	if out, done := r.decoded[[2]int{index, width}]; done {
		return out
	}
	v := r.accessors[index]
	if kind := v.Field("type"); kind.Text() != accessorTypes[width] {
		kind.Failf("is %q, where %s is needed", kind.Text(), accessorTypes[width])
	}
	count := v.Field("count").Int(0)
	if count < 1 {
		v.Field("count").Failf("is %d, not at least 1", count)
	}
	r.openView(v.Field("bufferView")) // a linked file adds to the allowance
	if most := clipFloats(r.size); count > (most-r.floatsRead)/width {
		v.Field("count").Limitf("is %d, which goes past the %d numbers allowed for a file of %d bytes", count, most, r.size)
	}
	component := v.Field("componentType")
	if r.f.err != nil {
		return nil
	}
	r.floatsRead += count * width

	var out []float32
	normalised := !r.meshes || v.Field("normalized").Bool()
	if v.Field("bufferView").Exists() {
		out = decodeFloats(r.elements(v, component, count, width), component.Int(0), normalised)
	} else {
		out = make([]float32, count*width)
	}
	if sparse := v.Field("sparse"); sparse.Exists() && r.f.err == nil {
		r.applySparse(out, sparse, component, width, normalised)
	}
	for i, x := range out {
		if x-x != 0 {
			v.Failf("holds %v in element %d", x, i/width)
			break
		}
	}
	if r.f.err != nil {
		return nil
	}
	r.decoded[[2]int{index, width}] = out
	return out
}

func (r *accessorReader) applySparse(out []float32, sparse, component Value, width int, normalised bool) {
	count := sparse.Field("count").Int(0)
	if count < 1 || count > len(out)/width {
		sparse.Field("count").Failf("is %d, not between 1 and %d", count, len(out)/width)
		return
	}
	indexType := sparse.Field("indices").Field("componentType")
	indices := r.elements(sparse.Field("indices"), indexType, count, 1)
	values := decodeFloats(r.elements(sparse.Field("values"), component, count, width), component.Int(0), normalised)
	if r.f.err != nil {
		return
	}
	size := len(indices) / count
	for i := range count {
		var word [4]byte
		copy(word[:], indices[i*size:][:size])
		at := binary.LittleEndian.Uint32(word[:])
		if at >= uint32(len(out)/width) {
			sparse.Field("indices").Failf("holds %d, out of range for %d elements", at, len(out)/width)
			return
		}
		copy(out[int(at)*width:], values[i*width:][:width])
	}
}

// elements reads count elements from the view and offset that v names, and packs them.
func (r *accessorReader) elements(v, component Value, count, width int) []byte {
	size := int64(width * componentSize(component.Int(0)))
	if size == 0 {
		component.Failf("is %d, not a component type", component.Int(0))
	}
	index, ok := v.Field("bufferView").Index(len(r.views), "buffer views")
	if !ok {
		return nil
	}
	view := r.views[index]
	buffer := r.buffer(view.Field("buffer"))
	if r.f.err != nil {
		return nil
	}
	start, length := int64(view.Field("byteOffset").Int(0)), int64(view.Field("byteLength").Int(0))
	if start < 0 || length < 0 || start+length > buffer.Size() {
		view.Failf("spans bytes %d to %d of a buffer of %d", start, start+length, buffer.Size())
	}
	const maxStride = 252 // set by glTF
	stride := int64(view.Field("byteStride").Int(int(size)))
	if stride < size || stride > maxStride {
		view.Field("byteStride").Failf("is %d, not between %d and %d", stride, size, maxStride)
	}
	offset, span := int64(v.Field("byteOffset").Int(0)), int64(count-1)*stride+size
	if offset < 0 || offset+span > length {
		v.Failf("spans bytes %d to %d of a buffer view of %d", offset, offset+span, length)
	}
	if r.f.err != nil {
		return nil
	}
	data := make([]byte, span)
	r.f.check(readFull(buffer, data, start+offset, "a buffer"))
	for i := range int64(count) {
		copy(data[i*size:][:size], data[i*stride:])
	}
	return data[:int64(count)*size]
}

func (r *accessorReader) openView(ref Value) {
	if !ref.Exists() {
		return
	}
	if index, ok := ref.Index(len(r.views), "buffer views"); ok {
		r.buffer(r.views[index].Field("buffer"))
	}
}

func (r *accessorReader) close() {
	for _, file := range r.linked {
		file.Close()
	}
}

// openLink opens a file in the folder f.Dir or below it. Nothing outside can be reached, even by a symbolic link.
func (r *accessorReader) openLink(uri Value) *io.SectionReader {
	if r.f.Dir == "" && r.f.ReadLink == nil {
		uri.Failf("puts the animation in another file, %q, which is not opened; export a .glb", uri.Text())
		return nil
	}
	name, err := url.PathUnescape(uri.Text())
	if err != nil {
		name = uri.Text() // some exporters do not escape
	}
	section, err := r.link(name)
	if err != nil {
		r.f.check(fmt.Errorf("%s is %q: %w", uri.path(), uri.Text(), err))
		return nil
	}
	if r.size += section.Size(); r.size > MaxBytes {
		uri.Limitf("takes the files past %d MiB", MaxBytes>>20)
	}
	return section
}

func (r *accessorReader) link(name string) (*io.SectionReader, error) {
	if r.f.ReadLink != nil {
		data, err := r.f.ReadLink(name)
		return sectionOf(data), err
	}
	file, size, err := openWithin(r.f.Dir, name)
	if err != nil {
		return nil, err
	}
	r.linked = append(r.linked, file)
	return io.NewSectionReader(file, 0, size), nil
}

func openWithin(dir, name string) (*os.File, int64, error) {
	if !filepath.IsLocal(name) || strings.Contains(name, ":") {
		return nil, 0, fmt.Errorf("only a file in the model's own folder is opened: %w", ErrFormat)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, 0, err
	}
	defer root.Close()
	return openRegular(name, root.Stat, root.Open)
}

// buffer opens the binary chunk, a data URI or a linked file.
func (r *accessorReader) buffer(ref Value) *io.SectionReader {
	index, ok := ref.Index(len(r.buffers), "buffers")
	if !ok || r.opened[index] != nil {
		return r.opened[index]
	}
	switch uri := r.buffers[index].Field("uri"); {
	case !uri.Exists() && index == 0 && r.f.bin != nil:
		r.opened[index] = r.f.bin
	case !uri.Exists():
		r.buffers[index].Failf("has no data; compressed buffers are not read")
	case !isDataURI(uri):
		r.opened[index] = r.openLink(uri)
	default:
		var text string
		if err := json.Unmarshal(uri.Raw(), &text); err != nil {
			uri.Failf("cannot be read: %v", err)
		}
		_, encoded, _ := strings.Cut(text, ";base64,")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if err != nil || len(data) == 0 {
			uri.Failf("is not base64")
		}
		r.opened[index] = sectionOf(data)
	}
	return r.opened[index]
}

// Links lists the other files that buffers and images refer to.
func (f *File) Links() (uris []string) {
	for _, list := range []string{"buffers", "images"} {
		for _, v := range f.Root().Field(list).Items() {
			if uri := v.Field("uri"); uri.Exists() && !isDataURI(uri) {
				uris = append(uris, uri.Text())
			}
		}
	}
	return uris
}

func isDataURI(uri Value) bool { return strings.HasPrefix(uri.Text(), "data:") }

func decodeFloats(data []byte, componentType int, normalised bool) []float32 {
	if len(data) == 0 {
		return nil
	}
	out := make([]float32, len(data)/componentSize(componentType))
	for i := range out {
		var x, most float32
		switch componentType {
		case typeInt8:
			x, most = float32(int8(data[i])), math.MaxInt8
		case typeUint8:
			x, most = float32(data[i]), math.MaxUint8
		case typeInt16:
			x, most = float32(int16(binary.LittleEndian.Uint16(data[2*i:]))), math.MaxInt16
		case typeUint16:
			x, most = float32(binary.LittleEndian.Uint16(data[2*i:])), math.MaxUint16
		case typeUint32:
			x, most = float32(binary.LittleEndian.Uint32(data[4*i:])), math.MaxUint32
		case typeFloat32:
			x = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
		if normalised && most > 0 {
			x = max(x/most, -1)
		}
		out[i] = x
	}
	return out
}
