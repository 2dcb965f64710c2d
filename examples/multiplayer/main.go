// Multiplayer is a server and four clients, over loopback UDP with delay and loss. Three players walk and shoot, one drives
// a car, and crates fall. Clients predict and correct, the server compensates their shots for the delay, and the last
// client joins late, from another process. At the end all have the same world. docs/multiplayer.md explains it.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// joinVariable makes the program a client of the server at that address.
const joinVariable = "SLATE_MULTIPLAYER_JOIN"

// outcome is how a match went.
type outcome struct {
	shots, hits, plainHits int
	positions              map[uint64]geom.Vec3 // the server's
	errors                 [seats]float64       // how far off each client has a body, at most
}

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	rt := must(slate.New(slate.Config{Workers: 1}))
	defer rt.Close()
	if address := os.Getenv(joinVariable); address != "" {
		check(json.NewEncoder(os.Stdout).Encode(must(play(ctx, rt, address))))
		return
	}
	o := must(match(ctx, rt))
	fmt.Printf("%d of %d shots hit; %d would have without lag compensation\n", o.hits, o.shots, o.plainHits)
	for i, off := range o.errors {
		fmt.Printf("client %d has all %d bodies within %.1f mm of the server's\n", i+1, len(o.positions), 1000*off)
	}
}

func match(ctx context.Context, rt *slate.Runtime) (o outcome, err error) {
	s := &server{game: newGame(rt), link: newLink(), past: must(physics.NewPast(rate + 1))}
	defer s.Close()
	defer s.link.Close()
	listener, joiners := must(net.Listen("tcp", "127.0.0.1:0")), make(chan net.Conn, seats)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			joiners <- conn
		}
	}()

	var clients sync.WaitGroup
	var views [seats]map[uint64]geom.Vec3
	var errs [seats]error
	for i := range seats - 1 {
		clients.Go(func() { views[i], errs[i] = play(ctx, rt, listener.Addr().String()) })
	}
	clients.Go(func() {
		time.Sleep(time.Second)
		late := exec.CommandContext(ctx, must(os.Executable()))
		late.Env, late.Stderr = append(os.Environ(), joinVariable+"="+listener.Addr().String()), os.Stderr
		out, err := late.Output()
		errs[seats-1] = cmp.Or(err, json.Unmarshal(out, &views[seats-1]))
	})
	serving, stop := context.WithCancel(ctx)
	go func() { clients.Wait(); stop() }()
	s.serve(serving, joiners)
	clients.Wait()

	o = outcome{shots: s.shots, hits: s.hits, plainHits: s.plainHits, positions: s.positions()}
	for i, view := range views {
		for id, pos := range o.positions {
			o.errors[i] = max(o.errors[i], float64(view[id].Sub(pos).Len()))
		}
	}
	return o, errors.Join(errs[:]...)
}

// check stops at an error that only a mistake in this program can cause.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
