package replica_test

import (
	"fmt"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/replica"
)

func Example() {
	rt, _ := slate.New(slate.Config{})
	defer rt.Close()
	shape, _ := physics.NewSphere(0.5)
	server, _ := physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}})
	defer server.Close()
	ball, _ := server.AddBody(physics.BodyDef{Shape: shape, Vel: geom.Vec3{X: 3}})

	sender, _ := replica.NewSender(replica.Config{})
	receiver, _ := replica.NewReceiver(replica.Config{})
	for tick := range uint64(3) {
		_ = server.Step(1. / 60)
		packet, _ := sender.Encode(nil, tick, server, []physics.Body{ball})

		updates, received, _ := receiver.Decode(packet, nil)
		fmt.Printf("%d bytes: x = %.3f\n", len(packet), updates[0].State.Pos.X)
		sender.Ack(received)
	}
	// Output:
	// 20 bytes: x = 0.050
	// 10 bytes: x = 0.100
	// 11 bytes: x = 0.150
}
