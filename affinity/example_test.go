package affinity_test

import (
	"fmt"

	"github.com/slate/slate/affinity"
)

func Example() {
	claim := affinity.Detect().Claim(1)
	defer claim.Release()

	// Where pinning is refused, the loop simply runs unpinned.
	unpin, _ := affinity.Pin(claim.CPUs()[0].ID)
	defer unpin()
	fmt.Println("the game loop has", len(claim.CPUs()), "CPU")
	// Output: the game loop has 1 CPU
}
