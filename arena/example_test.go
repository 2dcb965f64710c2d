package arena_test

import (
	"fmt"
	"log"

	"github.com/slate/slate/arena"
)

func Example() {
	type contact struct{ a, b int32 }

	scratch, err := arena.Open(arena.Config{Size: 1 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer scratch.Close()

	for frame := range int32(3) {
		contacts := arena.NewList[contact](scratch, 64)
		for i := range frame + 1 {
			contacts.Append(contact{i, i + 1})
		}
		depths := arena.Make[float32](scratch, contacts.Len())
		fmt.Println(contacts.Items(), depths)
		scratch.Reset()
	}
	fmt.Println("peak:", scratch.Stats().Peak)
	// Output:
	// [{0 1}] [0]
	// [{0 1} {1 2}] [0 0]
	// [{0 1} {1 2} {2 3}] [0 0 0]
	// peak: 528
}

func ExamplePool() {
	type rocket struct{ fuel float32 }

	store := arena.NewStore(arena.StoreConfig{})
	defer store.Close()
	rockets, err := arena.NewPool[rocket](store, "rockets")
	if err != nil {
		log.Fatal(err)
	}

	handle, r, err := rockets.Get()
	if err != nil {
		log.Fatal(err)
	}
	r.fuel = 9
	fmt.Println(rockets.At(handle))
	fmt.Println(rockets.Put(handle), rockets.At(handle))
	// Output:
	// &{9}
	// <nil> <nil>
}

func ExampleGrow() {
	store := arena.NewStore(arena.StoreConfig{})
	defer store.Close()

	var scores []int32
	for i := range int32(100) {
		var err error
		if scores, err = arena.Grow(store, "scores", scores, len(scores)+1); err != nil {
			log.Fatal(err)
		}
		scores = append(scores, i)
	}
	fmt.Println(len(scores), store.ByPurpose())
	// Output: 100 map[scores:512]
}
