package outfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func text(s string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return errors.Join(err, result)
	}
}

// wantOnly checks that path has the given content and that nothing else is beside it.
func wantOnly(t *testing.T, path, content string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != content {
		t.Errorf("the file holds %.20q (%v), want %q", got, err, content)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the directory holds %v, want one file", entries)
	}
}

func TestWholeOrNotAtAll(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	if err := errors.Join(Check(path), Write(t.Context(), path, text("first", nil))); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, path, "first")

	long := strings.Repeat("x", 1<<20)
	if err := Write(t.Context(), path, text(long, io.ErrNoProgress)); !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("a failed fill gave %v", err)
	}
	wantOnly(t, path, "first")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Write(ctx, path, text("second", nil)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled write gave %v", err)
	}
	wantOnly(t, path, "first")

	if err := Write(t.Context(), path, text("third", nil)); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, path, "third")
}

func TestCheckNamesThePath(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "absent", "out")
	if err := Check(path); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("a missing directory gave %v", err)
	}
	if err := Check(dir); err == nil {
		t.Error("a directory was accepted")
	}
}

func TestLinks(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "real"), filepath.Join(t.TempDir(), "link")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	if !Same(path, link) || !Same("new", "./new") || Same(path, path+"2") {
		t.Error("Same is wrong")
	}
	if err := Write(t.Context(), link, text("through", nil)); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, path, "through")
}
