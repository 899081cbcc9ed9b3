package setup

import "testing"

func TestOnlyABusyServerWithASmallHeapGathersMoreGarbage(t *testing.T) {
	const mb = 1 << 20
	for _, c := range []struct {
		garbage, live uint64
		want          int
	}{{0, 8 * mb, 100}, {16 * mb, 8 * mb, 200}, {500 * mb, 8 * mb, 300}, {500 * mb, 200 * mb, 100}, {500 * mb, 0, 600}} {
		if got := gcPercent(c.garbage, c.live); got != c.want {
			t.Errorf("with %d MB of garbage and %d live, got %d, want %d", c.garbage/mb, c.live/mb, got, c.want)
		}
	}
}
