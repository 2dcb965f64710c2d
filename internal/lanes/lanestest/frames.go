package lanestest

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	textLine = regexp.MustCompile(`^·(\w+)\(SB\), \w+, \$(\d+)-`)
	included = regexp.MustCompile(`#include "(.*)"`)
)

// FramesHold fails the test unless each kernel of the package whose body uses LOCALS has a frame
// for size bytes of them. go vet wants a number in each TEXT line, so it cannot be derived there.
func FramesHold(t *testing.T, size uintptr) {
	read := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	for _, file := range []string{"kernels_amd64.s", "kernels_arm64.s"} {
		for _, kernel := range strings.Split(read(file), "\nTEXT ")[1:] {
			text := textLine.FindStringSubmatch(kernel)
			for _, body := range included.FindAllStringSubmatch(kernel, -1) {
				kernel += read(body[1])
			}
			if frame, _ := strconv.Atoi(text[2]); strings.Contains(kernel, "LOCALS(") && frame < int(size)+64 {
				t.Errorf("%s: %s has a frame of %d bytes, and needs %d", file, text[1], frame, size+64)
			}
		}
	}
}
