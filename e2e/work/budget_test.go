//go:build unix

package work_test

import (
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestABudgetStopsTheWorkerAndKeepsWhatItMade(t *testing.T) {
	s := newSite(t)
	s.cli("price", "set", "acme/m", "--input-usd", "2", "--output-usd", "10", "--cached-usd", "1")
	task := s.create("Spend", "--budget-usd", "1")
	run := s.once(task, `echo $$ > "$HOME/worker"; echo half > "$PLANBOARD_ARTIFACTS/draft.txt"
		planboard heartbeat --model acme/m --input-tokens 1000000 --cached-tokens 500000; exec sleep 120`)
	s.expect(task, wire.StateBlocked, wire.Cancelled)
	s.equal(alive(s.pid("worker")), false)
	s.equal(run.Artifacts[0].Name, "draft.txt")
	s.contains(s.log(run), "stop working on it: the card reached its budget of $1.00")
	s.contains(s.cli("show", "1"), "its runs have cost $1.50 (estimated)")

	s.cli("edit", "1", "--budget-usd", "")
	s.cli("retry", "--all")
	s.once(task, "planboard complete --cost-usd 1")
	s.contains(s.cli("cost"), "#1 Spend", "Total of 2 runs: $2.50 (partly estimated)")
	s.contains(s.cli("cost", "--by", "model", "--csv"), "acme/m,acme/m,1.5,1000000,1,0,1,")
}
