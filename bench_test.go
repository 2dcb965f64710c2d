package slate

import "testing"

func BenchmarkBeginAndEnd(b *testing.B) {
	rt := start(b, Config{})
	for b.Loop() {
		f, _ := rt.Begin()
		_ = f.End()
	}
}
