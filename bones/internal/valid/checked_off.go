//go:build !slatecheck

package valid

// Checked says whether each stage checks its invariants.
const Checked = false
