// Command backtest scores the outlook beside plain throughput sampling, on simulated teams or on other trackers' exports.
//
//	go run ./bench/backtest
//	go run ./bench/backtest issues.jsonl jira.csv
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/planner/outlook"
	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/internal/testkit/backtest"
	"github.com/planboard-dev/planboard/internal/testkit/simteam"
	"github.com/planboard-dev/planboard/wire"
)

func main() {
	histories := flag.Int("histories", 500, "how many times each simulated team is played")
	seed := flag.Uint64("seed", 20_000, "the seed of the first of those")
	stands := flag.Int("stands", 40, "the most past dates to stand at in a file")
	flag.Parse()
	fmt.Println("| History | Stands | Method | 50% held | 85% held | 95% held | Error, days | Loss, days |\n|---|---|---|---|---|---|---|---|")
	if flag.NArg() == 0 {
		for _, team := range simteam.Teams {
			report(team.Name, backtest.Simulated(team, *seed, *histories))
		}
	}
	for _, path := range flag.Args() {
		plan, err := readHistory(path)
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
		all, recent := score(plan, *stands)
		report(filepath.Base(path)+", all open cards", all)
		report(filepath.Base(path)+", new cards", recent)
	}
}

func report(name string, scores backtest.Scores) {
	row := func(name, stands, method string, s backtest.Score) {
		fmt.Printf("| %s | %s | %s | %.0f%% | %.0f%% | %.0f%% | %.1f | %.1f |\n", name, stands, method, s.Held(0), s.Held(1), s.Held(2), s.Error(), s.Loss())
	}
	row(name, fmt.Sprint(scores.Outlook.Stands), "outlook", scores.Outlook)
	row("", "", "throughput", scores.Throughput)
}

// score forecasts, at each stand, all the open cards and those made since the stand before. Only cards that the file shows as
// finished can be scored, but the others still compete with them.
func score(plan outlook.Plan, stands int) (all, recent backtest.Scores) {
	moments := standsIn(plan, stands)
	finished := func(_, now outlook.Card) bool { return now.Stage() == outlook.Done }
	for i, at := range moments {
		all.Stand(plan, at, finished)
		if i > 0 {
			recent.Stand(plan, at, func(then, now outlook.Card) bool { return finished(then, now) && then.Made.After(moments[i-1]) })
		}
	}
	return all, recent
}

// standsIn spreads moments evenly over the first four fifths of a history. Later, the file's end would pick the quick cards.
func standsIn(plan outlook.Plan, count int) []time.Time {
	moments := outlook.Moments(plan, count*5/4)
	return moments[:len(moments)*4/5]
}

// readHistory reads a file as an import does, which keeps when each card was made and finished.
func readHistory(path string) (plan outlook.Plan, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return plan, err
	}
	board, err := formats.Read(string(data), wire.ImportOptions{})
	if err != nil {
		return plan, err
	}
	for i, c := range board.Cards {
		card := outlook.Card{TaskName: wire.TaskName{TaskID: fmt.Sprint(i), Number: i}, Made: c.CreatedAt, Effort: c.Effort, ParentID: fmt.Sprint(c.Parent)}
		for _, need := range c.Needs {
			card.Deps = append(card.Deps, fmt.Sprint(need))
		}
		if !c.FinishedAt.IsZero() {
			card.Steps = []outlook.Step{{At: c.FinishedAt, To: outlook.Done}}
			plan.Now = slices.MaxFunc([]time.Time{plan.Now, c.FinishedAt}, time.Time.Compare)
		}
		plan.Cards = append(plan.Cards, card)
	}
	return plan, nil
}
