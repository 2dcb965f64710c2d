// Package parallel holds what the stages share in dividing their loops among workers.
package parallel

import "math"

// GrainIf returns grain for a loop that repays waking other workers, and otherwise one that keeps the loop on its caller.
// Once they are awake, a far smaller grain pays.
func GrainIf(repays bool, grain int) int {
	if repays {
		return grain
	}
	return math.MaxInt
}
