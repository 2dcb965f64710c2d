//go:build slatecheck

package plan

// Checked says whether the dynamics check their invariants.
const Checked = true
