package viewer_test

import (
	"log"
	"time"

	"github.com/slate/slate/physics"
	"github.com/slate/slate/viewer"
)

var world *physics.World

func Example() {
	v := viewer.New(viewer.Scene{World: world}, viewer.Config{Control: true})
	url, err := v.Listen("") // or http.Handle("/debug/slate/", v)
	if err != nil {
		log.Fatal(err)
	}
	defer v.Close()
	log.Print("watch at ", url)

	for range time.Tick(time.Second / 60) {
		input, err := v.Publish()
		if err == nil && !input.Paused {
			err = world.Step(1. / 60)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
