package slate_test

import (
	"fmt"
	"log"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
)

func Example() {
	rt, err := slate.New(slate.Config{Workers: slate.Auto})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	frame, err := rt.Begin()
	if err != nil {
		log.Fatal(err)
	}
	squares := arena.MakeRaw[int](frame.Worker().Scratch(), 10_000)
	frame.For(len(squares), 1024, func(_ *slate.Worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			squares[i] = i * i
		}
	})
	fmt.Println(squares[9999])
	if err := frame.End(); err != nil { // squares is gone
		log.Fatal(err)
	}
	// Output: 99980001
}

func ExampleRuntime_StartTrace() {
	rt, err := slate.New(slate.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	rt.StartTrace(0)
	frame, err := rt.Begin()
	if err != nil {
		log.Fatal(err)
	}
	span := frame.Worker().Span("culling")
	frame.Worker().Scratch().Alloc(4096)
	span.End()
	if err := frame.End(); err != nil {
		log.Fatal(err)
	}

	for _, e := range rt.StopTrace().Events {
		fmt.Println(e.Name, "on worker", e.Worker, "held", e.Scratch)
	}
	// Output: culling on worker 0 held 4096
}
