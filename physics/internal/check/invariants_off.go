//go:build !slatecheck

package check

// Invariants says whether each stage verifies what it has written.
const Invariants = false
