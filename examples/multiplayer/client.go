package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/replica"
)

const (
	lead   = 12 // ticks that a client runs ahead of the server's last word, so that its inputs arrive in time
	window = 64 // ticks that it can go back
)

// client predicts the game, and corrects it by what the server says.
type client struct {
	*game
	seat      int
	receiver  *replica.Receiver
	confirmed uint64        // the tick of the server's newest packet
	inputs    [seats]input  // the others' are guesses
	own       [window]input // by tick
	chosen    uint64        // the tick for which own has no input yet
	seen      *physics.Past // the players as the server had them, which is how the others are drawn
}

// play joins a server, and plays until that says that all is at rest. It returns where it has the bodies then.
func play(ctx context.Context, rt *slate.Runtime, address string) (map[uint64]geom.Vec3, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	context.AfterFunc(ctx, func() { conn.Close() })
	data, readErr := io.ReadAll(conn)
	var hello welcome
	checkpoint, decodeErr := decode(data, &hello)
	c := &client{game: newGame(rt), seat: int(hello.Seat % seats), receiver: must(replica.NewReceiver(replication)), seen: must(physics.NewPast(window))}
	defer c.Close()
	c.tick, c.confirmed = hello.Tick, hello.Tick
	if err := cmp.Or(readErr, decodeErr, c.Rewind(checkpoint), c.SetHistory(window), c.Record(c.tick)); err != nil {
		return nil, fmt.Errorf("joining: %w", err)
	}
	link := newLink()
	defer link.Close()

	for ticks := time.Tick(time.Second / rate); ; {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case d := <-link.inbox:
			if over := c.correct(d.data); over {
				return c.positions(), nil
			}
		case <-ticks:
			c.predict(min(max(c.tick+1, c.confirmed+lead), c.confirmed+2*lead))
			m := up{Seat: uint8(c.seat), Ack: c.confirmed, Tick: c.tick - lead}
			for i := range m.Inputs {
				m.Inputs[i] = c.own[(m.Tick+uint64(i))%window]
			}
			link.send(encode(&m), netip.AddrPortFrom(loopback, hello.Port))
		}
	}
}

// predict runs up to a tick. It chooses the inputs that it has not chosen before.
func (c *client) predict(until uint64) {
	for c.tick < until {
		if c.tick >= c.chosen {
			c.own[c.tick%window], c.chosen = c.choose(), c.tick+1
		}
		c.inputs[c.seat] = c.own[c.tick%window]
		c.advance(&c.inputs)
		check(c.Record(c.tick))
	}
}

// correct goes back to the tick of a server's datagram, takes its states, and replays from there.
func (c *client) correct(data []byte) (over bool) {
	var m down
	packet, err := decode(data, &m)
	if err != nil {
		return false
	}
	_, tick, err := c.receiver.Decode(packet, nil)
	if err != nil || tick <= c.confirmed {
		return false
	}
	c.predict(tick) // if it has fallen behind
	now := c.tick
	check(c.RewindTo(tick))
	check(c.receiver.Apply(c.World))
	check(c.Record(tick))
	check(c.seen.Record(c.World, float64(tick), c.players))
	c.tick, c.confirmed = tick, tick
	for seat, in := range m.Inputs {
		c.inputs[seat] = in.held()
	}
	c.predict(now)
	return m.Over
}

// choose stands in for a player. It goes round in circles and, on foot, shoots at the next one.
func (c *client) choose() input {
	if c.tick >= calm {
		return input{}
	}
	sin, cos := geom.SinCos(float32(c.tick) / 40)
	if c.seat == driver {
		return input{X: int8(10 * cos), Z: 90}
	}
	in := input{X: int8(127 * cos), Z: int8(127 * sin), Jump: c.tick%100 == 50, Seen: float32(c.confirmed) - 2.5}
	if target, err := c.seen.Pose(float64(in.Seen), c.players[(c.seat+1)%driver]); err == nil {
		in.Fire, in.Aim = c.tick%10 == 0, target.Pos.Add(vec(0, 1, 0))
	}
	return in
}
