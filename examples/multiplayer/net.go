package main

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"time"

	"github.com/slate/slate/replica"
)

// welcome opens the stream by which a client joins. A checkpoint follows.
type welcome struct {
	Tick uint64
	Port uint16 // for datagrams
	Seat uint8
}

// up is a client's datagram.
type up struct {
	Seat   uint8
	Ack    uint64
	Tick   uint64 // of the first of Inputs. Each is sent many times, so a loss costs nothing
	Inputs [lead]input
}

// down opens a server's datagram. A replica packet follows.
type down struct {
	Inputs [seats]input // of the last tick
	Over   bool         // all has come to rest
}

func encode[T any](message *T) []byte { return must(binary.Append(nil, binary.LittleEndian, message)) }

// decode returns what follows the message.
func decode[T any](data []byte, message *T) ([]byte, error) {
	n, err := binary.Decode(data, binary.LittleEndian, message)
	return data[n:], err
}

type datagram struct {
	data []byte
	from netip.AddrPort
}

// link is a UDP socket on the loopback interface that behaves like a poor connection.
type link struct {
	*net.UDPConn
	inbox chan datagram
}

var loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

func newLink() *link {
	l := &link{must(net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(loopback, 0)))), make(chan datagram, 256)}
	go func() {
		for {
			data := make([]byte, 1500)
			n, from, err := l.ReadFromUDPAddrPort(data)
			if errors.Is(err, net.ErrClosed) {
				return
			}
			select {
			case l.inbox <- datagram{data[:n], from}:
			default:
			}
		}
	}()
	return l
}

// send loses one datagram in ten, and delays the others by 30 to 70 ms, which also reorders them.
func (l *link) send(data []byte, to netip.AddrPort) {
	if rand.IntN(10) > 0 {
		time.AfterFunc(30*time.Millisecond+rand.N(40*time.Millisecond), func() { _, _ = l.WriteToUDPAddrPort(data, to) })
	}
}

// replication leaves room in a datagram for its opening.
var replication = replica.Config{Tick: 1. / rate, MaxBytes: 1100}
