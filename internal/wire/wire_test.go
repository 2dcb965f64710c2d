package wire

import (
	"errors"
	"math"
	"slices"
	"testing"
	"unsafe"
)

type sample struct {
	N int32
	F [9]float32
}

func TestRecordsAreLittleEndianWordsOnEitherPath(t *testing.T) {
	defer func(old bool) { inPlace = old }(inPlace)
	want := sample{N: 0x01020304, F: [9]float32{8: 1}}
	for _, inPlace = range []bool{false, inPlace} {
		w := Writer{Buf: []byte{9}} // so that nothing is aligned
		w.U32(1)
		Put(&w, func(s *sample) { *s = want })
		r := Reader{Buf: w.Buf[1:]}
		got := Records[sample](&r)
		if len(got) != 1 || got[0] != want || r.End() != nil || !slices.Equal(w.Buf[5:9], []byte{4, 3, 2, 1}) {
			t.Errorf("in place %v: wrote %v and read %v", inPlace, w.Buf, got)
		}
	}
}

func TestAllFiniteSeesEveryWord(t *testing.T) {
	for i := range 27 {
		records := make([]sample, 3)
		for value, want := range map[float64]bool{-math.MaxFloat32: true, math.Inf(-1): false, math.NaN(): false} {
			if records[i/9].F[i%9] = float32(value); AllFinite(unsafe.Slice((*byte)(unsafe.Pointer(&records[0])), len(records)*SizeOf[sample]())) != want {
				t.Errorf("with %v at %d, AllFinite is %v", value, i, !want)
			}
		}
	}
}

func TestReaderKeepsItsFirstFailure(t *testing.T) {
	var w Writer
	w.String("hair")
	w.F32(math.Float32frombits(0xffc12345))
	w.U32(7)
	r := Reader{Buf: w.Buf}
	if r.Text() != "hair" || r.Finite() != 0 || r.U32() != 0 || !errors.Is(r.End(), ErrNotFinite) {
		t.Errorf("the reader ended with %v", r.Err)
	}
	if r = (Reader{Buf: w.Buf[8:]}); r.U32() != canonicalNaN || r.Count(1) != 0 || r.Err == nil {
		t.Error("the NaN is not canonical, or a count beyond the data was accepted")
	}
}

// Stored snapshots name their shapes and rigs by this hash.
func TestHashNeverChanges(t *testing.T) {
	if got := Hash(1, []byte("the same bits everywhere!")); got != 0x234b7ab4057d29b9 {
		t.Errorf("the hash is %#x", got)
	}
}
