// A user's program that wants only arenas.
package main

import (
	"fmt"
	"log"

	"github.com/slate/slate/arena"
)

func main() {
	a, err := arena.Open(arena.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer a.Close()
	fmt.Println(arena.Make[int32](a, 3))
}
