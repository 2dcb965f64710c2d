// Isolated runs a world in a pinned child process, where the parent's garbage cannot delay a step.
// The parent sends commands and reads poses through shared memory, and makes no garbage to do so.
// When the child dies, the next one restores its last snapshot and takes the commands since then.
//
// It needs Linux or macOS. To keep the parent off the child's CPU, on Linux:
//
//	go build ./examples/isolated && taskset -c 0 ./isolated -cpu 1
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/slate/slate/geom"
)

func main() {
	if os.Getenv(childVariable) != "" {
		child()
	}
	cpu := flag.Int("cpu", runtime.NumCPU()-1, "the child's CPU")
	flag.Parse()
	world := must(start(*cpu, time.Second/60))
	defer world.close()

	const top = cubes - 1
	report := func(steps uint64) {
		f := must(world.await(steps))
		fmt.Printf("step %d: the top cube is at %.2f m\n", f.steps, f.poses[top].Pos.Y)
	}
	report(20)
	world.send(command{top, geom.Vec3{Y: 12}})
	report(45)
	fmt.Println("killing the child")
	check(world.process.Load().Kill())
	report(90)
}
