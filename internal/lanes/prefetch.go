package lanes

import "unsafe"

// Prefetch asks the cache for the line at offset bytes into each indexed record of table, so
// that Go code which visits them next waits for all at once. It reads and changes nothing,
// and is for a few dozen indices at a time.
func Prefetch[T any](table []T, offset uintptr, indices []int32) {
	if Asm && len(indices) > 0 {
		base := uintptr(unsafe.Pointer(unsafe.SliceData(table)))
		prefetchAsm(base+offset, unsafe.Sizeof(table[0]), &indices[0], len(indices))
	}
}
