package level

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
)

// An objFile is the faces of a Wavefront file, by object.
type objFile struct {
	*builder
	line     int
	vertices []geom.Vec3
	corners  []uint32 // of all faces
	objects  []*object
	byName   map[string]*object
	current  string // the name that faces go under
	named    bool   // an "o" has been seen, so groups only subdivide objects
	skipped  map[string]bool
}

type object struct {
	name  string
	faces []face
}

// A face is a range of objFile.corners.
type face struct{ start, end, line int32 }

func (b *builder) readOBJ(data []byte) error {
	if err := checkText(data); err != nil {
		return err
	}
	f := &objFile{builder: b, byName: map[string]*object{}, skipped: map[string]bool{}}
	var words []string
	for text := strings.TrimPrefix(string(data), "\ufeff"); text != ""; {
		f.line++
		var more bool
		if words, text, more = scanLine(words, text); more && text != "" {
			continue
		}
		if err := f.statement(words); err != nil {
			return fmt.Errorf("line %d: %w", f.line, err)
		}
		words = words[:0]
	}
	nodes := make([]node, len(f.objects))
	for i, o := range f.objects {
		s, err := f.solidOf(o)
		if err != nil {
			return err
		}
		nodes[i] = node{name: o.name, label: fmt.Sprintf("object %q", o.name), parent: -1, body: -1, world: b.root(), geometry: func() *solid { return s }}
		nodes[i].suffix, _ = suffixOf(o.name)
	}
	b.addPlain(nodes, false)
	return nil
}

func checkText(data []byte) error {
	switch {
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return fmt.Errorf("the file is a Git LFS pointer; run git lfs pull: %w", ErrFormat)
	case bytes.IndexByte(bytes.TrimRight(data, "\x00"), 0) >= 0:
		return fmt.Errorf("the file is binary or UTF-16; save it as UTF-8 text: %w", ErrFormat)
	}
	return nil
}

// scanLine appends the words of text's first line, up to any comment. It reports whether a backslash continues the line.
func scanLine(words []string, text string) (_ []string, rest string, more bool) {
	line := text
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		line, rest = text[:end], text[end+1:]
		if text[end] == '\r' {
			rest = strings.TrimPrefix(rest, "\n")
		}
	}
	before := len(words)
	for word := range strings.FieldsSeq(line) {
		if word[0] == '#' {
			return words, rest, false
		}
		words = append(words, word)
	}
	// A path in mtllib or a name may end in a backslash too.
	if last := len(words) - 1; last >= before && (words[last] == `\` || words[0] == "f" || words[0] == "v") {
		if words[last], more = strings.CutSuffix(words[last], `\`); words[last] == "" {
			words = words[:last]
		}
	}
	return words, rest, more
}

func (f *objFile) statement(words []string) error {
	if len(words) == 0 {
		return nil
	}
	switch keyword, args := words[0], words[1:]; keyword {
	case "v":
		return f.vertex(args)
	case "f":
		return f.face(args)
	case "o", "g":
		if f.named = f.named || keyword == "o"; keyword == "o" || !f.named {
			f.current = strings.ToValidUTF8(strings.Clone(strings.Join(args, " ")), "\ufffd")
		}
	case "vt", "vn", "vp", "s", "mtllib", "usemtl", "maplib", "usemap", "mg", "lod", "\x1a": // only for looks; the last ends a DOS file
	default:
		if !f.skipped[keyword] && len(f.skipped) < maxWarnings {
			f.skipped[keyword] = true
			f.warnf("line %d: %.20q in object %q is not a vertex or a face, and is left out with all like it", f.line, keyword, f.current)
		}
	}
	return nil
}

// vertex reads x, y and z. A weight or a colour may follow.
func (f *objFile) vertex(args []string) error {
	var x [3]float32
	for i := range x {
		if i == len(args) {
			return fmt.Errorf("a vertex has %d numbers, not 3: %w", len(args), ErrFormat)
		}
		value, err := strconv.ParseFloat(args[i], 32)
		if err != nil && strings.Contains(args[i], ",") {
			return fmt.Errorf("%.40q has a comma; export with decimal points, and spaces between numbers: %w", args[i], ErrFormat)
		} else if err != nil || value-value != 0 {
			return fmt.Errorf("%.40q is not a finite number: %w", args[i], ErrFormat)
		}
		x[i] = float32(value)
	}
	f.vertices = append(f.vertices, geom.Vec3{X: x[0], Y: x[1], Z: x[2]})
	return nil
}

// face reads corners such as 7, 7/2, 7//3 or -1/2/3, of which only the first number matters.
func (f *objFile) face(args []string) error {
	if len(args) < 3 {
		f.warnf("line %d: a face of %d corners in object %q is left out", f.line, len(args), f.current)
		return nil
	}
	start := len(f.corners)
	for _, corner := range args {
		number, _, _ := strings.Cut(corner, "/")
		n, err := strconv.ParseInt(number, 10, 32)
		if n < 0 {
			n += int64(len(f.vertices)) + 1
		}
		if err != nil || n < 1 {
			return fmt.Errorf("%.40q does not name a vertex; they count from 1, or back from -1: %w", corner, ErrFormat)
		}
		f.corners = append(f.corners, uint32(n-1))
	}
	o := f.byName[f.current]
	if o == nil {
		o = &object{name: f.current}
		f.byName[o.name], f.objects = o, append(f.objects, o)
	}
	o.faces = append(o.faces, face{int32(start), int32(len(f.corners)), int32(f.line)})
	switch {
	case len(f.objects) > gltf.MaxNodes:
		return fmt.Errorf("there are more than %d objects: %w", gltf.MaxNodes, ErrLimit)
	case len(f.corners) > 3*maxTriangles:
		return fmt.Errorf("there are more than %d triangles: %w", maxTriangles, ErrLimit)
	}
	return nil
}

// solidOf comes after the last line, since a face may name a later vertex.
func (f *objFile) solidOf(o *object) (*solid, error) {
	var p polygon
	triangles := make([][3]uint32, 0, len(o.faces))
	for _, face := range o.faces {
		corners := f.corners[face.start:face.end]
		var err error
		for _, i := range corners {
			if int(i) >= len(f.vertices) {
				err = cmp.Or(err, fmt.Errorf("a face names vertex %d of %d: %w", i+1, len(f.vertices), ErrFormat))
			}
		}
		if err == nil {
			triangles, err = p.triangulate(triangles, f.vertices, corners)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", face.line, err)
		}
	}
	s := new(solid)
	s.add(f.vertices, triangles, &identity, false)
	return s, nil
}
