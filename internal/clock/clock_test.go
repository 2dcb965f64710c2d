package clock

import (
	"testing"
	"time"
)

func TestNowAdvancesWithoutGarbage(t *testing.T) {
	start := Now()
	time.Sleep(20 * time.Millisecond)
	if slept := Now() - start; slept < 2*time.Millisecond || slept > time.Hour {
		t.Errorf("a sleep of 20 ms took %v", slept)
	}
	if n := testing.AllocsPerRun(100, func() { Now() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTicksConvertAfterYearsOfUptime(t *testing.T) {
	const years = 100 * 365 * 24 * time.Hour
	for _, perSecond := range []int64{10_000_000, 24_000_000, 2_600_000_000} {
		ticks := int64(years/time.Second)*perSecond + perSecond/4
		if got, want := fromTicks(ticks, perSecond), years+time.Second/4; got != want {
			t.Errorf("at %d Hz: %v, want %v", perSecond, got, want)
		}
	}
}
