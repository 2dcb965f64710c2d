package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/slate/slate/affinity"
	"github.com/slate/slate/mem"
)

const (
	// childVariable, in the environment, makes this program the child.
	childVariable = "ISOLATED_CHILD"
	// maxFailures is how many children in a row may die without saving a snapshot.
	maxFailures = 3
)

// A remote is the parent's side: a world in another process.
type remote struct {
	*exchange
	region  *mem.Shared
	process atomic.Pointer[os.Process] // the latest child
	stop    context.CancelFunc
	done    chan struct{} // closed when no child runs, and none will
	err     error         // why, once done is closed
}

// start runs a world on a CPU, and keeps it running.
func start(cpu int, period time.Duration) (*remote, error) {
	region, err := mem.NewShared(exchangeSize)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	r := &remote{exchange: exchangeIn(region), region: region, stop: stop, done: make(chan struct{})}
	r.setPeriod(period)
	go func() {
		defer close(r.done)
		r.err = r.supervise(ctx, cpu)
	}()
	return r, nil
}

func (r *remote) supervise(ctx context.Context, cpu int) error {
	for failures := 0; ; {
		before := r.snapshots.Load()
		err := r.runChild(ctx, cpu)
		if ctx.Err() != nil {
			return nil
		}
		if r.snapshots.Load() > before {
			failures = 0
		} else if failures++; failures == maxFailures {
			return fmt.Errorf("the child failed %d times in a row: %w", failures, err)
		}
	}
}

func (r *remote) runChild(ctx context.Context, cpu int) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program)
	cmd.Env = append(os.Environ(), childVariable+"=1")
	cmd.ExtraFiles, cmd.Stderr = []*os.File{r.region.File()}, os.Stderr
	if _, err := cmd.StdinPipe(); err != nil { // stays open as long as this process and the child live
		return err
	}
	// A process started from a pinned goroutine has all its threads on that CPU.
	unpin, err := affinity.Pin(cpu)
	if err != nil {
		log.Print("the child is not pinned: ", err)
	}
	err = cmd.Start()
	unpin()
	if err != nil {
		return err
	}
	r.process.Store(cmd.Process)
	return cmd.Wait()
}

// await returns the newest frame, once the world has taken so many steps.
func (r *remote) await(steps uint64) (*frame, error) {
	for ; ; time.Sleep(time.Millisecond) {
		select {
		case <-r.done:
			return nil, r.err
		default:
			if f := r.newest(); f.steps >= steps {
				return f, nil
			}
		}
	}
}

// close ends the child and waits for it.
func (r *remote) close() error {
	r.stop()
	<-r.done
	return r.region.Close()
}
