package vrm_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/slate/slate/bones/vrm"
)

func ExampleOpen() {
	model, err := vrm.Open("testdata/capsule.gltf")
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range model.Warnings {
		log.Print(warning)
	}
	def := model.Rig.Def()
	fmt.Printf("VRM %s, %d nodes\n", model.Version, len(def.Nodes))
	for _, spring := range def.Springs {
		fmt.Printf("%d joints from %q\n", len(spring.Joints), def.Nodes[spring.Joints[0].Node].Name)
	}
	// Output:
	// VRM 1.0, 7 nodes
	// 5 joints from "j0"
}

func ExampleRead() {
	upload := strings.NewReader(`{"asset": {"version": "2.0"}, "nodes": [{"children": [3]}]}`)
	_, err := vrm.Read(upload, upload.Size())
	fmt.Println(err)
	fmt.Println(errors.Is(err, vrm.ErrFormat))
	// Output:
	// vrm: nodes[0].children[0] is 3, out of range for 1 nodes: invalid file
	// true
}
