package gltf

import (
	"fmt"
	"io"
	"strings"
)

// maxKept is how many bytes of a string or number are held in memory. Longer
// ones are data URIs, that is, meshes and textures.
const maxKept = 1024

// A token locates one JSON value or key. Tokens are in the order of the text,
// so an object's is followed by those of its keys and values in turn.
type token struct {
	start, end uint32 // offsets in the JSON
	next       uint32 // the token after everything inside this one
	text       uint32 // offset in File.text of a scalar's first maxKept bytes, or a container's bracket
}

// A tokenList grows by pages, so that a large one leaves no copies of itself behind.
type tokenList struct {
	pages [][]token
	count uint32
}

const pageTokens = 256

func (l *tokenList) at(i uint32) *token { return &l.pages[i/pageTokens][i%pageTokens] }

func (l *tokenList) add(t token) {
	if l.count%pageTokens == 0 {
		l.pages = append(l.pages, make([]token, pageTokens))
	}
	*l.at(l.count) = t
	l.count++
}

// A scanner checks JSON as it streams by and builds the tokens. Package
// encoding/json would hold each string whole, and say less about a fault.
type scanner struct {
	f         *File
	buf       []byte
	unread    []byte // of buf
	at        int64  // offset of unread[0]
	line      int
	lineStart int64
	readErr   error
}

const endOfText = -1

func (f *File) scan() error {
	s := &scanner{f: f, buf: make([]byte, min(32<<10, f.json.Size())), line: 1}
	if s.skipSpace() != '{' {
		return s.unexpected(`the "{" that opens a glTF file`)
	}
	if err := s.value(1); err != nil {
		return err
	}
	if s.skipSpace() == 0 {
		f.warn("the JSON is padded with zero bytes instead of spaces")
		for s.skipSpace() == 0 {
			s.skip(1)
		}
	}
	if s.peek() != endOfText {
		return s.unexpected("the end of the JSON")
	}
	return s.readErr
}

func (s *scanner) peek() int {
	if len(s.unread) == 0 && !s.fill() {
		return endOfText
	}
	return int(s.unread[0])
}

func (s *scanner) fill() bool {
	if s.readErr != nil {
		return false
	}
	n, err := s.f.json.ReadAt(s.buf, s.at)
	if err != io.EOF {
		s.readErr = err
	}
	s.unread = s.buf[:n]
	return n > 0
}

func (s *scanner) skip(n int) {
	s.unread = s.unread[n:]
	s.at += int64(n)
}

// keep takes n buffered bytes as part of the newest token.
func (s *scanner) keep(n int) {
	room := maxKept - (len(s.f.text) - int(s.f.tokens.at(s.f.tokens.count-1).text))
	s.f.text = append(s.f.text, s.unread[:min(n, room)]...)
	s.skip(n)
}

// accept keeps the next byte if it is one of set.
func (s *scanner) accept(set string) bool {
	c := s.peek()
	if c == endOfText || strings.IndexByte(set, byte(c)) < 0 {
		return false
	}
	s.keep(1)
	return true
}

// skipSpace returns the next byte that is not white space.
func (s *scanner) skipSpace() int {
	for {
		switch c := s.peek(); c {
		case '\n':
			s.line, s.lineStart = s.line+1, s.at+1
		case ' ', '\t', '\r':
		default:
			return c
		}
		s.skip(1)
	}
}

func (s *scanner) fail(sentinel error, format string, args ...any) error {
	return fmt.Errorf("JSON line %d, column %d: %s: %w", s.line, s.at-s.lineStart+1, fmt.Sprintf(format, args...), sentinel)
}

func (s *scanner) unexpected(want string) error {
	c := s.peek()
	switch {
	case s.readErr != nil:
		return s.readErr
	case c == endOfText:
		return s.fail(ErrFormat, "truncated where %s should be", want)
	case c == '/':
		return s.fail(ErrFormat, "found a comment, which JSON does not allow")
	case c < ' ' || c > '~':
		return s.fail(ErrFormat, "found byte %#02x where %s should be", c, want)
	}
	return s.fail(ErrFormat, "found %q where %s should be", string(rune(c)), want)
}

func (s *scanner) value(depth int) error {
	c := s.skipSpace()
	index := s.f.tokens.count
	if index == MaxValues {
		return s.fail(ErrLimit, "more than %d values", MaxValues)
	}
	s.f.tokens.add(token{start: uint32(s.at), text: uint32(len(s.f.text))})
	var err error
	switch {
	case c == '{':
		err = s.container('}', depth)
	case c == '[':
		err = s.container(']', depth)
	case c == '"':
		err = s.quoted()
	case c == 't':
		err = s.word("true")
	case c == 'f':
		err = s.word("false")
	case c == 'n':
		err = s.word("null")
	case c == '-' || '0' <= c && c <= '9':
		err = s.number()
	case c == 'N' || c == 'I':
		err = s.unexpected("a value (JSON has no NaN or Infinity)")
	default:
		err = s.unexpected("a value")
	}
	t := s.f.tokens.at(index)
	t.end, t.next = uint32(s.at), s.f.tokens.count
	return err
}

func (s *scanner) container(closer, depth int) error {
	if depth > MaxDepth {
		return s.fail(ErrLimit, "nested more than %d deep", MaxDepth)
	}
	s.keep(1)
	for more := s.skipSpace() != closer; more; {
		if closer == '}' {
			if err := s.key(); err != nil {
				return err
			}
		}
		if err := s.value(depth + 1); err != nil {
			return err
		}
		switch s.skipSpace() {
		case closer:
			more = false
		case ',':
			s.skip(1)
			if s.skipSpace() == closer {
				return s.fail(ErrFormat, "found a comma before %q, which JSON does not allow", string(rune(closer)))
			}
		default:
			return s.unexpected(fmt.Sprintf(`"," or "%c"`, closer))
		}
	}
	s.skip(1)
	return nil
}

func (s *scanner) key() error {
	if s.skipSpace() != '"' {
		return s.unexpected("a name in double quotes")
	}
	if err := s.value(0); err != nil {
		return err
	}
	if s.skipSpace() != ':' {
		return s.unexpected(`":"`)
	}
	s.skip(1)
	return nil
}

func (s *scanner) quoted() error {
	s.keep(1)
	for {
		switch c := s.peek(); {
		case c == '"':
			s.keep(1)
			return nil
		case c == '\\':
			if err := s.escape(); err != nil {
				return err
			}
		case c < ' ':
			return s.unexpected("the closing quote")
		default:
			n := 0
			for _, b := range s.unread {
				if b == '"' || b == '\\' || b < ' ' {
					break
				}
				n++
			}
			s.keep(n)
		}
	}
}

func (s *scanner) escape() error {
	s.keep(1)
	if s.accept(`"\/bfnrt`) {
		return nil
	}
	if !s.accept("u") {
		return s.unexpected("an escape code")
	}
	for range 4 {
		if !s.accept("0123456789abcdefABCDEF") {
			return s.unexpected("a hexadecimal digit")
		}
	}
	return nil
}

func (s *scanner) word(w string) error {
	for i := range len(w) {
		if !s.accept(w[i : i+1]) {
			return s.unexpected("the rest of " + w)
		}
	}
	return nil
}

func (s *scanner) number() error {
	s.accept("-")
	ok := s.accept("0") || s.digits()
	if ok && s.accept(".") {
		ok = s.digits()
	}
	if ok && s.accept("eE") {
		s.accept("+-")
		ok = s.digits()
	}
	if !ok {
		return s.unexpected("a digit")
	}
	return nil
}

func (s *scanner) digits() bool {
	start := s.at
	for c := s.peek(); '0' <= c && c <= '9'; c = s.peek() {
		s.keep(1)
	}
	return s.at > start
}
