package vrm_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/slate/slate/bones/vrm"
)

// FuzzRead checks that any file is refused with a sentinel or yields a rig that steps to finite poses.
func FuzzRead(f *testing.F) {
	f.Add(modern(everything))
	f.Add(glb(modern(everything), "mesh"))
	f.Add(nodes(`{"matrix":[-2,0,0,0,0,3,0,0,0,0,-4,0,5,6,7,1],"name":"\u9aea"}`))
	for _, c := range forgiven {
		f.Add(c.file)
	}
	for _, name := range []string{"vrm0_branch.gltf", "scaled.gltf", "skipped.gltf"} {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, file string) {
		m, err := read(file)
		if err != nil {
			if !errors.Is(err, vrm.ErrFormat) && !errors.Is(err, vrm.ErrLimit) {
				t.Fatalf("the error wraps no sentinel: %v", err)
			}
			return
		}
		sway(t, m.Rig, 3, func(frame int, s *swaying) {
			for node, q := range s.local {
				if !q.IsFinite() {
					t.Fatalf("frame %d: node %d has rotation %v", frame, node, q)
				}
			}
		})
	})
}
