package setup

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	collectorTick = 250 * time.Millisecond
	maxGarbage    = 24 << 20
)

// paceCollector lets a busy server gather a tick's garbage, up to maxGarbage, between collections. The live heap is
// so small that Go's rule, to collect when it has doubled, would have a busy server collect dozens of times a
// second. A higher GOGC would cure that, but swell an idle server, and one with a large heap.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	var allocated uint64
	for percent, tick := 100, time.Tick(collectorTick); ; {
		metrics.Read(samples)
		garbage := samples[0].Value.Uint64() - allocated
		if allocated > 0 {
			if next := gcPercent(garbage, samples[1].Value.Uint64()+samples[2].Value.Uint64()); next != percent {
				percent = next
				debug.SetGCPercent(percent)
			}
		}
		allocated += garbage
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// gcPercent rounds down to fifties, since each change stops the world.
func gcPercent(garbage, live uint64) int {
	const smallestHeap = 4 << 20 // the runtime's own
	return 50 * int(max(2, 2*min(garbage, maxGarbage)/max(live, smallestHeap)))
}
