package lanes

import "unsafe"

// Fetch asks the CPU to bring some records of a table into its cache, so that the waits
// for them overlap. It reads nothing, and any index is safe. Pass a few dozen at a time.
func Fetch[T any](table []T, indices []int32) {
	if Asm && len(indices) > 0 {
		fetchAsm(unsafe.Pointer(unsafe.SliceData(table)), unsafe.Sizeof(table[0]), &indices[0], len(indices))
	}
}
