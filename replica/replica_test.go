package replica

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// scene is a world in which crates are thrown into a heap.
type scene struct {
	*physics.World
	crates []physics.Body
}

func newScene(t testing.TB, crates int) *scene {
	rt := must(slate.New(slate.Config{Workers: 1}))
	s := &scene{World: must(physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}}))}
	t.Cleanup(func() { must(0, errors.Join(s.Close(), rt.Close())) })
	origin := geom.Vec3{X: 700, Z: -300}
	must(s.AddBody(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(geom.Vec3{X: 99, Y: 1, Z: 99})), Pos: origin}))
	crate, r := must(physics.NewBox(geom.Vec3{X: 0.4, Y: 0.3, Z: 0.2})), rand.New(rand.NewPCG(1, 1))
	random := func(size float32) geom.Vec3 {
		return geom.Vec3{X: r.Float32() - 0.5, Y: r.Float32() - 0.5, Z: r.Float32() - 0.5}.Scale(2 * size)
	}
	for i := range crates {
		place := geom.Vec3{X: float32(i%5) * 1.2, Y: 3 + float32(i/25)*1.2, Z: float32(i/5%5) * 1.2}
		s.crates = append(s.crates, must(s.AddBody(physics.BodyDef{Shape: crate, Pos: origin.Add(place), Vel: random(5), AngVel: random(10)})))
	}
	return s
}

func (s *scene) step() { must(0, s.Step(1./60)) }

// isNear reports whether two states are within what the default steps allow.
func isNear(a, b physics.BodyState) bool {
	turn := a.Rot.Mul(b.Rot.Conj())
	return a.Pos.Sub(b.Pos).Len() < 1e-3 && 2*(geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}).Len() < 1.8e-3 &&
		a.Vel.Sub(b.Vel).Len() < 0.009 && a.AngVel.Sub(b.AngVel).Len() < 0.009 && a.Asleep == b.Asleep
}

func TestAMovingBodyTakesUnder16BytesAndARestingOneNone(t *testing.T) {
	for _, roundTrip := range []uint64{1, 6, 15} {
		s, sender, receiver := newScene(t, 100), must(NewSender(Config{})), must(NewReceiver(Config{}))
		var size, bytes, bodies int
		var most, whole float64
		for tick := range uint64(600) {
			s.step()
			sender.Ack(tick - roundTrip)
			packet := must(sender.Encode(nil, tick, s.World, s.crates))
			updates, got, err := receiver.Decode(packet, nil)
			if err != nil || got != tick {
				t.Fatal(got, err)
			}
			for _, b := range s.crates {
				if got, ok := receiver.State(b.ID()); !ok || !isNear(got, must(s.State(b))) {
					t.Fatalf("at tick %d the client has %+v for %+v", tick, got, must(s.State(b)))
				}
			}
			if size = len(packet); tick < roundTrip {
				whole = float64(size) / 100
			} else if len(updates) >= 50 {
				bytes, bodies, most = bytes+size, bodies+len(updates), max(most, float64(size)/float64(len(updates)))
			}
		}
		t.Logf("round trip of %d ticks: %.1f bytes a moving body, %.1f in the worst packet, %.1f with no baseline, %d for a packet at rest",
			roundTrip, float64(bytes)/float64(bodies), most, whole, size)
		if bodies < 5000 || bytes >= 16*bodies || roundTrip <= 6 && most >= 16 || size != len(must(must(NewSender(Config{})).Encode(nil, 599, s.World, nil))) {
			t.Error("that is too much")
		}
	}
}

// network loses, repeats, delays and damages what it carries.
type network[T any] struct {
	*rand.Rand
	due map[uint64][]T
}

func (n *network[T]) send(tick uint64, message T) {
	for range []int{0, 1, 1, 1, 2}[n.IntN(5)] {
		at := tick + 2 + n.Uint64N(6)
		n.due[at] = append(n.due[at], message)
	}
}

func TestAClientConvergesOverABadNetwork(t *testing.T) {
	for seed, config := range []Config{{}, {MaxBytes: 128}, {MaxBytes: 400}} {
		r := rand.New(rand.NewPCG(uint64(seed), 2))
		server, client := newScene(t, 60), newScene(t, 60)
		sender, receiver := must(NewSender(config)), must(NewReceiver(config))
		down, up := network[[]byte]{r, map[uint64][][]byte{}}, network[uint64]{r, map[uint64][]uint64{}}
		truth, seen, stale := map[[2]uint64]physics.BodyState{}, map[uint64]bool{}, 0
		var chosen []physics.Body
		for tick := range uint64(900) {
			if tick%50 == 0 && tick < 400 { // the client's interest changes
				chosen = slices.DeleteFunc(slices.Clone(server.crates), func(physics.Body) bool { return r.IntN(3) == 0 })
			}
			server.step()
			for _, b := range chosen {
				truth[[2]uint64{tick, b.ID()}] = must(server.State(b))
			}
			for _, ack := range up.due[tick] {
				sender.Ack(ack)
			}
			packet := must(sender.Encode(nil, tick, server.World, chosen))
			if config.MaxBytes > 0 && len(packet) > config.MaxBytes {
				t.Fatalf("a packet has %d bytes", len(packet))
			}
			if tick < 100 || tick > 200 { // between those the link is down for longer than the window
				down.send(tick, packet)
			}
			for _, packet := range down.due[tick] {
				damaged := bytes.Clone(packet)
				damaged[r.IntN(len(packet))] ^= 1 << r.IntN(8)
				for _, bad := range [][]byte{damaged, packet[:r.IntN(len(packet))]} {
					if _, _, err := receiver.Decode(bad, nil); !errors.Is(err, ErrPacket) {
						t.Fatalf("a damaged packet gives %v", err)
					}
				}
				updates, at, err := receiver.Decode(packet, nil)
				if errors.Is(err, ErrStale) {
					stale++
					continue
				}
				must(0, errors.Join(err, receiver.Apply(client.World)))
				up.send(tick, at)
				for _, u := range updates {
					if want, sent := truth[[2]uint64{at, u.ID}]; u.Gone == sent || u.Gone && !seen[u.ID] || sent && !isNear(u.State, want) {
						t.Fatalf("at tick %d: %+v, want %+v", at, u, want)
					}
					seen[u.ID] = !u.Gone
				}
			}
		}
		for _, b := range server.crates {
			got, want := must(client.State(must(client.BodyByID(b.ID())))), must(server.State(b))
			if sent := slices.Contains(chosen, b); seen[b.ID()] != sent || sent && !isNear(got, want) {
				t.Errorf("%+v: body %d is known: %v, as %+v, want %+v", config, b.ID(), seen[b.ID()], got, want)
			}
		}
		if stale == 0 || len(sender.tracks) != len(chosen) {
			t.Errorf("%d packets were stale, and the sender tracks %d bodies of %d", stale, len(sender.tracks), len(chosen))
		}
	}
}

func TestApplyingUndoesAWrongPrediction(t *testing.T) {
	server, client := newScene(t, 1), newScene(t, 1)
	sender, receiver := must(NewSender(Config{})), must(NewReceiver(Config{}))
	for tick := range uint64(300) {
		server.step()
		if client.step(); tick == 298 {
			must(0, client.SetVelocity(client.crates[0], geom.Vec3{Y: 9}, geom.Vec3{}))
			continue
		}
		updates, _, err := receiver.Decode(must(sender.Encode(nil, tick, server.World, server.crates)), nil)
		must(0, errors.Join(err, receiver.Apply(client.World)))
		if sender.Ack(tick); tick == 299 && len(updates) > 0 {
			t.Error("the server's crate is not at rest")
		}
	}
	if got, want := must(client.State(client.crates[0])), must(server.State(server.crates[0])); !isNear(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// This fails when BodyState gains a field that is neither sent nor listed.
func TestEveryFieldOfAStateIsSent(t *testing.T) {
	config := must(Config{}.withDefaults())
	for field := range reflect.TypeFor[physics.BodyState]().Fields() {
		if slices.Contains([]string{"_", "Kind", "UserData"}, field.Name) {
			continue
		}
		want := physics.BodyState{Rot: geom.Identity()}
		switch value := reflect.ValueOf(&want).Elem().FieldByIndex(field.Index).Addr().Interface().(type) {
		case *bool:
			*value = true
		case *geom.Vec3:
			value.Y = 3
		case *geom.Quat:
			*value = geom.Quat{Z: 1}
		default:
			t.Errorf("%s is of a new type", field.Name)
		}
		var w bitWriter
		config.write(&w, new(config.quantise(&want)), &state{}, 0)
		s, ok := config.read(&bitReader{buf: w.buf}, &state{}, 0)
		if got := config.expand(&s); !ok || !isNear(got, want) || field.Type.Kind() == reflect.Bool && got != want {
			t.Errorf("%s: got %+v", field.Name, got)
		}
	}
}

func TestMisuseIsAnError(t *testing.T) {
	s, sender := newScene(t, 3), must(NewSender(Config{}))
	first := must(sender.Encode(nil, 5, s.World, s.crates))
	sender.Ack(5)
	s.step()
	second := must(sender.Encode(nil, 6, s.World, s.crates))
	_, again := sender.Encode(nil, 6, s.World, s.crates)
	_, handle := sender.Encode(nil, 7, s.World, []physics.Body{{}})
	_, closed := sender.Encode(nil, 7, nil, nil)
	_, unmade := new(Sender).Encode(nil, 7, s.World, nil)
	_, step := NewSender(Config{Rot: float32(math.NaN())})
	_, size := NewReceiver(Config{MaxBytes: 10})
	_, _, config := must(NewReceiver(Config{Pos: 0.01})).Decode(first, nil)
	_, _, baseline := must(NewReceiver(Config{})).Decode(second, nil)
	for i, c := range [][2]error{
		{again, physics.ErrInvalid}, {handle, physics.ErrHandle}, {closed, physics.ErrClosed}, {unmade, physics.ErrInvalid},
		{step, physics.ErrInvalid}, {size, physics.ErrInvalid}, {config, ErrPacket}, {baseline, ErrPacket}, {(*Receiver)(nil).Apply(s.World), physics.ErrInvalid},
	} {
		if !errors.Is(c[0], c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestTheFinestStepsReachTheEdgeOfTheWorld(t *testing.T) {
	s, config := newScene(t, 1), Config{Pos: finest, Rot: finest, Vel: finest, AngVel: finest, MaxBytes: leastBytes}
	sender, receiver := must(NewSender(config)), must(NewReceiver(config))
	for i, sign := range []float32{1, -1, 1} {
		tick, far := uint64(i)<<62, geom.Vec3{X: 1e5, Y: -1e5, Z: 1e5}.Scale(sign)
		must(0, errors.Join(s.Teleport(s.crates[0], geom.Transform{Pos: far}), s.SetVelocity(s.crates[0], far.Scale(0.005), far.Scale(0.001))))
		updates, _, err := receiver.Decode(must(sender.Encode(nil, tick, s.World, s.crates)), nil)
		if sender.Ack(tick); err != nil || len(updates) != 1 || !isNear(updates[0].State, must(s.State(s.crates[0]))) {
			t.Errorf("got %+v and %v", updates, err)
		}
	}
}

// stream sends a scene to a client that has all but its last crate.
func stream(t testing.TB, crates int) (frame func()) {
	server, client := newScene(t, crates), newScene(t, crates-1)
	sender, receiver := must(NewSender(Config{})), must(NewReceiver(Config{}))
	var packet []byte
	var updates []Update
	var tick uint64
	return func() {
		server.step()
		tick++
		sender.Ack(tick - 6)
		packet = must(sender.Encode(packet[:0], tick, server.World, server.crates))
		var err error
		updates, _, err = receiver.Decode(packet, updates[:0])
		must(0, errors.Join(err, receiver.Apply(client.World)))
	}
}

func TestAWarmStreamAllocatesNothing(t *testing.T) {
	frame := stream(t, 50)
	for range window + 2 {
		frame()
	}
	if allocs := testing.AllocsPerRun(30, frame); allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
}

// FuzzDecode puts any bytes behind a valid checksum. They must be refused with no change, or give states that a world can be offered.
func FuzzDecode(f *testing.F) {
	s, sender := newScene(f, 4), must(NewSender(Config{}))
	var packets [][]byte
	for tick := range uint64(4) {
		s.step()
		sender.Ack(tick - 2)
		packets = append(packets, must(sender.Encode(nil, tick, s.World, s.crates[tick/3:])))
		f.Add(packets[tick][:len(packets[tick])-checksumSize])
	}
	saved := must(s.Save(nil))
	f.Fuzz(func(t *testing.T, payload []byte) {
		var receivers [2]*Receiver
		for i := range receivers {
			receivers[i] = must(NewReceiver(Config{}))
			for _, packet := range packets[:2] {
				_, _, err := receivers[i].Decode(packet, nil)
				must(0, err)
			}
		}
		r, clean := receivers[0], receivers[1]
		updates, _, err := r.Decode(binary.LittleEndian.AppendUint32(bytes.Clone(payload), crc32.Update(r.seed, castagnoli, payload)), nil)
		if err == nil {
			must(0, s.Restore(saved))
			if err := r.Apply(s.World); err != nil && !errors.Is(err, physics.ErrInvalid) {
				t.Fatal(err)
			}
			s.step()
			return
		}
		if !errors.Is(err, ErrPacket) && !errors.Is(err, ErrStale) || len(updates) > 0 || !slices.Equal(r.known, clean.known) {
			t.Fatalf("%q is of the wrong kind, or changed the receiver", err)
		}
		got, _, err := r.Decode(packets[3], nil)
		if want, _, _ := clean.Decode(packets[3], nil); err != nil || !slices.Equal(got, want) {
			t.Fatalf("the next packet gives %+v and %v", got, err)
		}
	})
}
