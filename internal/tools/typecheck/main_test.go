package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindsWhatOnlySomeTargetsRefuse(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("runs the go command")
	}
	dir, c := t.TempDir(), newChecker()
	for name, text := range map[string]string{
		"go.mod":            "module bait\ngo 1.26",
		"bait.go":           "package bait\nfunc F() int { return 1 << 40 }",
		"a_windows_test.go": "package bait\nfunc g() { missing() }",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := c.check(dir, "linux/arm64"); err != nil {
		t.Error(err)
	}
	for target, want := range map[string]string{"linux/386": "overflows", "windows/amd64": "undefined: missing"} {
		if err := c.check(dir, target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", target, err, want)
		}
	}
}
