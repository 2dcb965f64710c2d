//go:build !race

package mem

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTransparentSizeIsRead(t *testing.T) {
	for text, want := range map[string]int{"33554432\n": 32 << 20, "536870912\n": 512 << 20, "": HugePageSize, "3000000": HugePageSize, "0": HugePageSize} {
		if got := readTransparentSize(fstest.MapFS{"sys/kernel/mm/transparent_hugepage/hpage_pmd_size": {Data: []byte(text)}}); got != want {
			t.Errorf("%q gives %d, want %d", text, got, want)
		}
	}
}

func TestRegionsFollowTheTransparentSize(t *testing.T) {
	defer func(was int) { transparentSize = was }(transparentSize)
	transparentSize = 32 << 20
	for _, size := range []int{4 << 20, 32 << 20} {
		r, err := Map(size, Config{Pages: Transparent})
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		info, _ := r.Info()
		tooSmall := slices.ContainsFunc(info.Refused, func(why string) bool { return strings.Contains(why, "smaller than one") })
		if tooSmall != (size < transparentSize) || !tooSmall && address(r.data)%(32<<20) != 0 {
			t.Errorf("%d bytes at %#x: %+v", size, address(r.data), info)
		}
	}
}
