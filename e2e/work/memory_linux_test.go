package work_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestAGigabyteOfOutputKeepsItsEndsAndDoesNotGrowTheRunner(t *testing.T) {
	s := newSite(t)
	task := s.create("Flood")
	// The peak that a process reports as it exits counts its parent's memory too.
	s.once(task, `echo the start; yes 'a line of some length' | head -c 1000000000; echo; echo the end; grep VmHWM /proc/$PPID/status > "$HOME/peak"`)
	s.expect(task, wire.StateDone, wire.Completed)
	log := s.log(s.lastRun(task))
	if !strings.HasPrefix(log, "the start\n") || !strings.HasSuffix(log, "\nthe end\n") || len(log) > 3<<20 {
		t.Fatalf("the log has %d bytes: %.50q ... %q", len(log), log, log[max(len(log)-50, 0):])
	}
	peak, err := strconv.Atoi(strings.Fields(s.read("peak"))[1])
	if must(t, err); peak > 300<<10 {
		t.Fatalf("the runner's peak memory was %d kB", peak)
	}
}

func TestAFloodOfStepsKeepsItsEnd(t *testing.T) {
	s := newSite(t)
	task := s.create("Flood")
	s.script("flood 5000\nsay The end.\n" + completes) // the SDK by itself hangs up when 1,024 updates wait
	s.talk("").finish()
	s.expect(task, wire.StateDone, wire.Completed)
	s.contains(s.transcript(s.lastRun(task)), "call 0\n", "call 4999\nmessage completed The end.\n")
}
