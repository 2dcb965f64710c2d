package main

import (
	"context"
	"net"
	"net/netip"
	"time"

	"github.com/slate/slate/physics"
	"github.com/slate/slate/replica"
)

// server runs the game that counts.
type server struct {
	*game
	link    *link
	clients []*peer
	inputs  [seats]input
	past    *physics.Past // of the players, for shots
	still   int           // ticks for which nothing has been awake

	shots, hits, plainHits int // the last are those that would have hit without compensation
}

type peer struct {
	address netip.AddrPort // known from its first datagram
	sender  *replica.Sender
	inputs  map[uint64]input // for the ticks to come
}

// serve runs ticks until ctx ends.
func (s *server) serve(ctx context.Context, joiners <-chan net.Conn) {
	for ticks := time.Tick(time.Second / rate); ; {
		select {
		case <-ctx.Done():
			return
		case conn := <-joiners:
			s.admit(conn)
		case d := <-s.link.inbox:
			s.receive(d)
		case <-ticks:
			s.step()
			s.broadcast()
		}
	}
}

// admit gives a client the next seat and a checkpoint. It has the scenery already.
func (s *server) admit(conn net.Conn) {
	if len(s.clients) == seats {
		conn.Close()
		return
	}
	data := must(s.Checkpoint(encode(&welcome{s.tick, uint16(s.link.LocalAddr().(*net.UDPAddr).Port), uint8(len(s.clients))})))
	s.clients = append(s.clients, &peer{sender: must(replica.NewSender(replication)), inputs: map[uint64]input{}})
	go func() {
		_, _ = conn.Write(data)
		conn.Close()
	}()
}

// receive trusts a datagram's seat. A real server would authenticate it.
func (s *server) receive(d datagram) {
	var m up
	if _, err := decode(d.data, &m); err != nil || int(m.Seat) >= len(s.clients) {
		return
	}
	c := s.clients[m.Seat]
	c.address = d.from
	c.sender.Ack(m.Ack)
	for i, in := range m.Inputs {
		if tick := m.Tick + uint64(i); tick-s.tick < rate {
			c.inputs[tick] = in
		}
	}
}

func (s *server) step() {
	for seat, c := range s.clients {
		in, arrived := c.inputs[s.tick]
		if delete(c.inputs, s.tick); !arrived && s.tick < calm {
			in = s.inputs[seat].held()
		}
		if s.inputs[seat] = in; in.Fire && seat != driver {
			s.shoot(s.players[seat], in)
		}
	}
	s.advance(&s.inputs)
	check(s.past.Record(s.World, float64(s.tick), s.players))
	if s.still++; s.tick < calm || must(s.Stats()).Awake > 0 {
		s.still = 0
	}
}

// shoot casts against the scenery as it is, and then against the players as the shooter saw them.
func (s *server) shoot(shooter physics.Body, in input) {
	eye := must(s.State(shooter)).Pos.Add(vec(0, 1.6, 0))
	ray := physics.Ray{From: eye, To: eye.AddScaled(in.Aim.Sub(eye).Normalize(), 100), Filter: physics.QueryFilter{SkipKinematic: true, SkipDynamic: true}}
	if wall, hit, _ := s.CastRay(ray); hit {
		ray.To = wall.Pos
	}
	ray.Filter = physics.QueryFilter{Skip: shooter}
	s.shots++
	// A bad aim, or a time that is too old, is an error and so a miss.
	if _, hit, _ := s.past.CastRay(float64(in.Seen), ray); hit {
		s.hits++
	}
	if _, hit, _ := s.past.CastRay(float64(s.tick), ray); hit {
		s.plainHits++
	}
}

func (s *server) broadcast() {
	var bodies []physics.Body
	for _, b := range must(s.Bodies(nil)) {
		if must(s.State(b.Body)).Kind != physics.Static {
			bodies = append(bodies, b.Body)
		}
	}
	for _, c := range s.clients {
		if data := must(c.sender.Encode(encode(&down{s.inputs, s.still > rate/2}), s.tick, s.World, bodies)); c.address.IsValid() {
			s.link.send(data, c.address)
		}
	}
}
