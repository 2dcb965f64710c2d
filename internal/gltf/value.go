package gltf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/slate/slate/geom"
)

// A Value is a place in a file's JSON, which may be empty. It knows its own
// path, so every error and warning names the place. A null counts as absent.
type Value struct {
	f       *File
	token   uint32 // the value itself or, if it is absent, its nearest ancestor
	missing string // the path from that ancestor
}

// Root returns the top-level object.
func (f *File) Root() Value { return Value{f: f} }

// Exists reports whether the file has a value here.
func (v Value) Exists() bool { return v.missing == "" && v.first() != 'n' }

func (v Value) first() byte { return v.f.text[v.f.tokens.at(v.token).text] }

// kept returns the start of a scalar as it is written, and whether that is all of it.
func (v Value) kept() (text []byte, whole bool) {
	t := v.f.tokens.at(v.token)
	return v.f.text[t.text:][:min(t.end-t.start, maxKept)], t.end-t.start <= maxKept
}

// is reports whether v exists and starts with one of the given bytes. It is a
// fault to exist and be something else.
func (v Value) is(starts, want string) bool {
	if !v.Exists() {
		return false
	}
	if strings.IndexByte(starts, v.first()) < 0 {
		v.Failf("is %s, not %s", v.describe(), want)
		return false
	}
	return true
}

func (v Value) describe() string {
	switch v.first() {
	case '{':
		return "an object"
	case '[':
		return "an array"
	}
	text, _ := v.kept()
	return fmt.Sprintf("%.40s", bytes.ToValidUTF8(text, []byte("?")))
}

// children yields the tokens directly inside a container.
func (v Value) children(yield func(int, Value) bool) {
	tokens := &v.f.tokens
	for i, t := 0, v.token+1; t < tokens.at(v.token).next; i, t = i+1, tokens.at(t).next {
		if !yield(i, Value{f: v.f, token: t}) {
			return
		}
	}
}

// Field returns a member of an object; of duplicates, the last.
func (v Value) Field(key string) Value {
	found := Value{f: v.f, token: v.token, missing: v.missing + "." + key}
	if !v.is("{", "an object") {
		return found
	}
	for i, child := range v.children {
		if i%2 == 0 && child.spells(key) {
			found = Value{f: v.f, token: child.token + 1}
		}
	}
	return found
}

func (v Value) spells(key string) bool {
	text, _ := v.kept()
	if bytes.IndexByte(text, '\\') >= 0 {
		return v.unquote() == key
	}
	return string(text[1:len(text)-1]) == key
}

// Members yields the names and values of an object, and stops once the file has a fault.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.is("{", "an object") {
			return
		}
		for i, key := range v.children {
			if i%2 == 0 && (v.f.err != nil || !yield(key.unquote(), Value{f: v.f, token: key.token + 1})) {
				return
			}
		}
	}
}

// Extension returns the named extension of an object.
func (v Value) Extension(name string) Value { return v.Field("extensions").Field(name) }

// IsArray reports whether v is an array, for the few places with two spellings.
func (v Value) IsArray() bool { return v.Exists() && v.first() == '[' }

// Items yields the elements of an array, and stops once the file has a fault.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if !v.is("[", "an array") {
			return
		}
		for i, item := range v.children {
			if v.f.err != nil || !yield(i, item) {
				return
			}
		}
	}
}

// List returns the elements of an array, for look-up by index.
func (v Value) List() []Value {
	list := make([]Value, 0, v.Len())
	for _, item := range v.Items() {
		list = append(list, item)
	}
	return list
}

// item returns element i of an array, by counting up to it.
func (v Value) item(i int) Value {
	if v.IsArray() {
		for k, item := range v.children {
			if k == i {
				return item
			}
		}
	}
	return Value{f: v.f, token: v.token, missing: fmt.Sprintf("%s[%d]", v.missing, i)}
}

// Raw reads the whole text of a value that exists.
func (v Value) Raw() []byte {
	t := v.f.tokens.at(v.token)
	text := make([]byte, t.end-t.start)
	v.f.check(readFull(v.f.json, text, int64(t.start), "the JSON"))
	return text
}

// Len counts the elements of an array.
func (v Value) Len() (n int) {
	for range v.Items() {
		n++
	}
	return n
}

// Bool returns a boolean; an absent one is false.
func (v Value) Bool() bool { return v.is("tf", "true or false") && v.first() == 't' }

// Text returns a string, cut to about 1 KiB, or a number as it is written.
func (v Value) Text() string {
	if !v.is(`"`+numberStarts, "a string") {
		return ""
	}
	text, _ := v.kept()
	if v.first() != '"' {
		return string(text)
	}
	s := v.unquote()
	if _, whole := v.kept(); whole && !utf8.Valid(text) {
		v.Warnf("is not UTF-8; read as %q", s)
	}
	return s
}

func (v Value) unquote() string {
	text, whole := v.kept()
	var s string
	if whole && json.Unmarshal(text, &s) == nil {
		return s
	}
	return strings.ToValidUTF8(strings.ReplaceAll(string(text[1:]), `\/`, "/"), "")
}

const numberStarts = "-0123456789"

func (v Value) number(bits int) (x float64, ok bool) {
	if !v.is(numberStarts, "a number") {
		return 0, false
	}
	text, whole := v.kept()
	x, err := strconv.ParseFloat(string(text), bits)
	if err != nil || !whole {
		v.Failf("is %s, which is too large a number", v.describe())
		return 0, false
	}
	return x, true
}

// Float returns a finite number, or def if there is none.
func (v Value) Float(def float32) float32 {
	if x, ok := v.number(32); ok {
		return float32(x)
	}
	return def
}

// Int returns a whole number of at most 31 bits, or def if there is none.
func (v Value) Int(def int) int {
	x, ok := v.number(64)
	if !ok {
		return def
	}
	if x != math.Floor(x) || math.Abs(x) > math.MaxInt32 {
		v.Failf("is %s, not a whole number of up to 31 bits", v.describe())
		return def
	}
	return int(x)
}

// Index returns a required index into a list of n things.
func (v Value) Index(n int, things string) (i int, ok bool) {
	if !v.Exists() {
		v.Failf("is missing")
		return 0, false
	}
	if i = v.Int(-1); i < 0 || i >= n {
		v.Failf("is %s, out of range for %d %s", v.describe(), n, things)
		return 0, false
	}
	return i, true
}

// Floats fills dst from an array of the same length. An absent one leaves dst alone.
func (v Value) Floats(dst []float32) {
	if !v.Exists() {
		return
	}
	if n := v.Len(); n != len(dst) {
		v.Failf("has %d numbers, not %d", n, len(dst))
	}
	for i, item := range v.Items() {
		if !item.Exists() {
			item.Failf("is null, not a number")
		}
		dst[i] = item.Float(0)
	}
}

// Vec3 returns an array of three numbers, or def if there is none.
func (v Value) Vec3(def geom.Vec3) geom.Vec3 {
	x := [3]float32{def.X, def.Y, def.Z}
	v.Floats(x[:])
	return geom.Vec3{X: x[0], Y: x[1], Z: x[2]}
}

// Quat returns a unit quaternion; an absent one is the identity.
func (v Value) Quat() geom.Quat {
	x := [4]float32{3: 1}
	v.Floats(x[:])
	q, length := unitQuat(float64(x[0]), float64(x[1]), float64(x[2]), float64(x[3]))
	if math.Abs(length-1) > 0.01 { // more than rounding to two decimals explains
		v.Warnf("has length %.4g, not 1; normalised", length)
	}
	return q
}

// Failf records that the file is invalid here, unless it already has a fault.
func (v Value) Failf(format string, args ...any) { v.fail(ErrFormat, format, args...) }

// Limitf records that the file exceeds a limit here, unless it already has a fault.
func (v Value) Limitf(format string, args ...any) { v.fail(ErrLimit, format, args...) }

func (v Value) fail(sentinel error, format string, args ...any) {
	if v.f.err == nil {
		v.f.err = fmt.Errorf("%s %s: %w", v.path(), fmt.Sprintf(format, args...), sentinel)
	}
}

// Warnf records something that was forgiven here.
func (v Value) Warnf(format string, args ...any) {
	if len(v.f.warnings) >= maxWarnings {
		v.f.unlisted++
		return
	}
	v.f.warn("%s %s", v.path(), fmt.Sprintf(format, args...))
}

// path spells the place as in nodes[3].children[0].
func (v Value) path() string {
	var b strings.Builder
	for at := v.f.Root(); at.token != v.token; {
		var key Value
		for i, child := range at.children {
			if v.token >= v.f.tokens.at(child.token).next {
				key = child
				continue
			}
			if at.first() == '[' {
				fmt.Fprintf(&b, "[%d]", i)
			} else {
				b.WriteString("." + key.unquote())
			}
			at = child
			break
		}
	}
	if path := strings.TrimPrefix(b.String()+v.missing, "."); path != "" {
		return path
	}
	return "the file"
}
