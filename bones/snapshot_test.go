package bones_test

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

var newFixture = flag.String("fixture", "", "write a snapshot of the current format to this file")

func wantError(t testing.TB, err, want error, words ...string) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("%q does not mention %s", err, word)
		}
	}
}

func TestEverySaveResumesToTheSameFuture(t *testing.T) {
	for seed := range scale(5, 1) {
		frames, whole := scale(30, 6), newDriver(t, seed, 1)
		var saves [][]byte
		for f := range frames {
			whole.calls(f)
			saves = append(saves, must(whole.s.Save(nil))) // with placements and poses still to be stepped
			whole.step(f)
		}
		resumed := newDriver(t, seed, 1+seed%2)
		for f, save := range slices.Backward(saves) {
			ok(t, resumed.s.Restore(save))
			if again := must(resumed.s.Save(nil)); !bytes.Equal(again, save) {
				t.Fatalf("seed %d, frame %d: saving again gives other bytes", seed, f)
			}
			resumed.step(f)
			resumed.run(f+1, frames)
			sameState(t, resumed.s, whole.s)
			if !slices.Equal(must(resumed.s.Characters(nil)), must(whole.s.Characters(nil))) {
				t.Fatalf("seed %d, frame %d: the replay gives other handles", seed, f)
			}
		}
	}
}

func TestSnapshotsNameRigsByHash(t *testing.T) {
	def := vrm.strand()
	s := newSingle(t, bones.Config{}, def)
	small, whole := must(s.Save(nil)), must(s.SaveAll([]byte("kept")))
	def.Nodes[0].Name = strings.Repeat("n", 5000)
	if named := newSingle(t, bones.Config{}, def); len(must(named.Save(nil))) != len(small) {
		t.Error("the size of a snapshot depends on the rig's")
	}

	rig := must(bones.NewRig(vrm.strand())) // equal to the character's, but not the same
	ok(t, s.Retain(rig))
	ok(t, s.Remove(s.c))
	ok(t, s.Restore(small))
	ok(t, s.Remove(s.c))
	ok(t, s.Release(rig))
	wantError(t, s.Release(rig), bones.ErrInvalid, "not retained")
	wantError(t, s.Restore(small), bones.ErrSnapshot, "neither in use nor retained")
	if stats := must(s.Stats()); stats.Rigs != 0 || stats.Characters != 0 {
		t.Errorf("the system still has %+v", stats)
	}
	ok(t, s.Restore(bytes.TrimPrefix(whole, []byte("kept"))))
	if got := must(s.Rig(s.c)).Hash(); got != rig.Hash() || got == must(bones.NewRig(def)).Hash() {
		t.Errorf("the restored rig has the hash %x, want %x", got, rig.Hash())
	}
}

// busy returns a small system in which much has happened.
func busy(t testing.TB) *driver {
	r := newDriver(t, 2, 1)
	for i := range r.rigs {
		must(r.s.Add(r.rigs[i], geom.Transform{}))
	}
	r.run(1, 25)
	r.calls(25)
	all := must(r.s.Characters(nil))
	ok(t, errors.Join(r.s.SetMeetsOthers(all[0], true), r.s.SetMeetsOthers(all[1], true), r.s.Collide(all, ground(-0.6))))
	return r
}

// Each fixture was written on amd64 by the first release of its format. They must stay readable.
func TestSnapshotsOfEveryVersionOpen(t *testing.T) {
	if *newFixture != "" {
		ok(t, os.WriteFile(*newFixture, must(busy(t).s.SaveAll(nil)), 0o644))
	}
	for file, want := range map[string][2]uint64{
		"version1.snapshot": {0x6138d1d0f7a51d5f, 0x06a0fb56eaa06f9f},
		"version2.snapshot": {0xd9f67d1fece7aef1, 0x3569d750b32a7194},
	} {
		s := newSystem(t, 1, bones.Config{})
		ok(t, s.Restore(must(os.ReadFile("testdata/"+file))))
		restored := must(s.Hash())
		steps(t, s, 10)
		if got := [2]uint64{restored, must(s.Hash())}; got != want {
			t.Errorf("%s: the hashes before and after ten steps are %#x, want %#x", file, got, want)
		}
	}
}

func seal(version uint32, payload []byte) []byte {
	var w wire.Writer
	start := w.Begin("SLBN", version)
	w.Buf = append(w.Buf, payload...)
	w.Seal(start)
	return w.Buf
}

func payloadOf(snapshot []byte) []byte { return snapshot[16 : len(snapshot)-4] }

// tryRestore checks that a snapshot is either refused, with no change, or gives a system that works.
func tryRestore(t testing.TB, s *bones.System, snapshot []byte) error {
	before := must(s.Hash())
	err := s.Restore(snapshot)
	if err != nil {
		if !errors.Is(err, bones.ErrSnapshot) && !errors.Is(err, bones.ErrLimit) || must(s.Hash()) != before {
			t.Fatalf("a refusal changed the system, or is of the wrong kind: %v", err)
		}
		return err
	}
	steps(t, s, 3)
	for _, c := range must(s.Characters(nil)) {
		checkFinite(t, s, c)
	}
	ok(t, s.Restore(must(s.SaveAll(nil))))
	return nil
}

func TestBadSnapshotsChangeNothing(t *testing.T) {
	s := busy(t).s
	good := must(s.SaveAll(nil))
	payload := payloadOf(good)
	wantError(t, tryRestore(t, s, nil), bones.ErrSnapshot, "truncated")
	wantError(t, tryRestore(t, s, seal(3, payload)), bones.ErrSnapshot, "version")
	wantError(t, tryRestore(t, s, seal(2, append(slices.Clone(payload), 0))), bones.ErrSnapshot)
	for at := 1; at < len(payload); at += scale(61, 4001) {
		flipped := slices.Clone(good)
		flipped[at] ^= 0x40
		wantError(t, tryRestore(t, s, flipped), bones.ErrSnapshot)
		wantError(t, tryRestore(t, s, good[:at]), bones.ErrSnapshot)
		wantError(t, tryRestore(t, s, seal(2, payload[:at])), bones.ErrSnapshot)
		_ = tryRestore(t, newSystem(t, 1, bones.Config{}), seal(2, payloadOf(flipped))) // either outcome is right
	}
	for _, config := range []bones.Config{{MaxCharacters: 2}, {MaxBytes: 10_000}} {
		wantError(t, tryRestore(t, newSystem(t, 1, config), good), bones.ErrLimit)
	}
}

// FuzzRestore tries its input as a snapshot, and as the payload of one whose checksum is right.
func FuzzRestore(f *testing.F) {
	r := busy(f)
	f.Add(must(r.s.Save(nil)))
	for _, rig := range r.rigs[:scale(6, 1)] {
		s := newSystem(f, 1, bones.Config{})
		must(s.Add(rig, geom.Transform{}))
		f.Add(payloadOf(must(s.Save(nil))))
		f.Add(payloadOf(must(s.SaveAll(nil))))
	}
	f.Add(payloadOf(must(r.s.Save(nil))))
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSystem(t, 1, bones.Config{MaxBytes: 64 << 20})
		for _, rig := range r.rigs[1:] {
			ok(t, s.Retain(rig))
		}
		must(s.Add(r.rigs[0], geom.Transform{}))
		_ = tryRestore(t, s, data)
		_ = tryRestore(t, s, seal(2, data))
	})
}
