package sched

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

type worker struct{ owner *Team[worker] }

// startPool returns a pool on a machine that is said to run all its workers at once.
func startPool(t testing.TB, workers int, oversubscribe bool) *Pool[worker] {
	cpus, err := Assign(workers, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	cpus.Parallel = workers
	helpers := make([]*worker, workers-1)
	for i := range helpers {
		helpers[i] = new(worker)
	}
	mode := Fitted
	if oversubscribe {
		mode = Oversubscribed
	}
	p := Start(cpus, helpers, mode)
	t.Cleanup(p.Stop)
	return p
}

func openTeam(p *Pool[worker]) *Team[worker] {
	team := p.NewTeam(new(worker))
	team.Open()
	team.Claim(MaxWorkers)
	return team
}

func repanic(p *Panic) { panic(p.Value) }

// meet runs a job that ends only if every usable helper comes, and returns the number of workers.
func meet(team *Team[worker]) int {
	var met atomic.Int32
	team.Together(team.Usable(MaxWorkers), func(*worker, int, int) {
		team.Barrier()
		met.Add(1)
	}, repanic)
	return int(met.Load())
}

func rounds(n int) int {
	if testing.Short() {
		return n / 20
	}
	return n
}

func TestDequeHandsOutEachGrainOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var d deque
	for tag := uint16(1); tag < 100; tag++ {
		end := uint32(r.IntN(maxGrains + 1))
		full := span{end - min(end, uint32(r.IntN(1<<r.IntN(24)))), end, tag}
		for first, end := int(full.first), int(full.end); first < end; {
			if r.IntN(2) == 0 {
				lo, hi := d.takeFront(full, tag+1)
				if lo != first || hi <= lo || hi > end {
					t.Fatalf("the front of %d to %d is %d to %d", first, end, lo, hi)
				}
				first = hi
			} else {
				lo, hi := d.takeBack(full, tag+1)
				if hi != end || hi <= lo || lo < first {
					t.Fatalf("the back of %d to %d is %d to %d", first, end, lo, hi)
				}
				end = lo
			}
		}
		if lo, hi := d.takeFront(full, tag+1); lo != hi {
			t.Fatalf("an empty deque gives %d to %d", lo, hi)
		}
	}
}

func TestADequeUnusedWhileTheTagsWrapIsFullAgain(t *testing.T) {
	team := openTeam(startPool(t, 3, true))
	defer team.Close()
	count := func(helpers int) int {
		var items atomic.Int32
		team.For(helpers, nil, 30, 1, func(_ *worker, lo, hi int) { items.Add(int32(hi - lo)) }, repanic)
		return int(items.Load())
	}
	count(1)
	count(2) // under tag 2
	team.serial = 1<<16 - 1
	if narrow, wide := count(1), count(2); narrow != 30 || wide != 30 || team.loop.tag != 2 {
		t.Errorf("%d and %d of 30 items, the last under tag %d", narrow, wide, team.loop.tag)
	}
}

func TestIdleHelpersParkAndWake(t *testing.T) {
	p := startPool(t, 3, false)
	awaitParked := func() {
		for _, h := range p.helpers {
			for deadline := time.Now().Add(time.Minute); h.state.Load() != parked; time.Sleep(time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatalf("helper %d never parks", h.index)
				}
			}
		}
	}
	for range 2 {
		team := openTeam(p)
		want := meet(team)
		if awaitParked(); meet(team) != want {
			t.Error("a helper that parked in a frame is lost")
		}
		team.Close()
		awaitParked()
	}
}

func TestATeamLeavesItsHelpersIdleForAnotherCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	if runtime.GOMAXPROCS(0) < 2 {
		t.Skip("this target has one thread")
	}
	p := startPool(t, 2, false)
	team := openTeam(p)
	defer team.Close()
	alone := meet(team)
	other := openTeam(p)
	shared := meet(team)
	other.Close()
	if again := meet(team); alone != 2 || shared != 1 || again != 2 {
		t.Errorf("%d workers alone, %d beside another team, and then %d", alone, shared, again)
	}
}

// Helpers pass from team to team, between loops of changing sizes, while they park and wake.
func TestAHelperWorksOnlyForTheTeamThatHasIt(t *testing.T) {
	for _, workers := range []int{2, 5, 64} {
		p := startPool(t, workers, workers > 2)
		var lock sync.Mutex
		var callers sync.WaitGroup
		for seed := range uint64(3) {
			callers.Go(func() {
				r := rand.New(rand.NewPCG(seed, 1))
				caller := new(worker)
				team := p.NewTeam(caller)
				caller.owner = team
				for range rounds(200) {
					lock.Lock()
					team.Open()
					for _, w := range team.Claim(r.IntN(workers)) {
						w.owner = team
					}
					lock.Unlock()
					for range 4 {
						checkLoop(t, team, team.Usable(r.IntN(workers)), 1+r.IntN(200))
					}
					if r.IntN(8) == 0 {
						meet(team)
					}
					lock.Lock()
					team.Close()
					lock.Unlock()
					runtime.Gosched()
				}
			})
		}
		if callers.Wait(); p.Claimed() != 0 {
			t.Errorf("%d helpers are still claimed", p.Claimed())
		}
	}
}

func checkLoop(t *testing.T, team *Team[worker], helpers, n int) {
	visits := make([]int, n)
	team.For(helpers, nil, n, 1, func(w *worker, lo, hi int) {
		if w.owner != team {
			t.Error("a job runs on another team's helper")
		}
		for i := lo; i < hi; i++ {
			visits[i]++
		}
	}, repanic)
	for i, v := range visits {
		if v != 1 {
			t.Errorf("%d helpers: item %d of %d is visited %d times", helpers, i, n, v)
		}
	}
}

// BenchmarkCallerAlone times what a fork and join cost the caller on a large team. The helpers
// have no threads, so the caller does everything and no cache line moves.
func BenchmarkCallerAlone(b *testing.B) {
	for _, workers := range []int{2, 8, 64} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			p := &Pool[worker]{mode: Oversubscribed}
			for range workers - 1 {
				p.helpers = append(p.helpers, &helper[worker]{pool: p})
			}
			team := openTeam(p)
			for b.Loop() {
				team.fork(loop[worker]{size: uint16(workers)})
				team.join()
			}
		})
	}
}
