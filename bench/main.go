// Command bench measures planboard, and prints each figure beside its baseline from the same run. It
// starts a Postgres and a server of its own, on loopback. Run it from the checkout: go run ./bench
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"
)

// plan says how long to measure. A figure and its baseline take turns, so that drift falls on both.
type plan struct {
	rounds int
	turn   time.Duration
	// agents is the size of the fleet.
	agents int
}

// result is one row of the table.
type result struct {
	what, figure, baseline, ratio, target string
	met                                   bool
}

type benchmark func(context.Context, *rig, plan) (result, error)

var benchmarks = []benchmark{
	idleMemory, idleTeam, floodingWorker, socketMemory, broadcast,
	chartsMemory, chartsFirst, chartsAgain, chartsRebuilt, sharePage, shareViewers, filteredViewers,
	movesOnOnePlan, movesOnSixteenPlans, createsOnOnePlan, editsOnOnePlan, oneMove, commentWithWatchers, listsAgainstTheRelease,
	quietPlanBesideABusyOne, boardAsJSON,
	moveInALargePlan, claimInALargePlan, firstPageOfALargePlan, wakingAnAgent, cardInARepository, cardInASandbox, featureOvernight,
	createThroughMCP, createThroughA2E, mcpToolList, mcpFirstPage,
	scheduleOfALargePlan, moveDuringASearch, outlookOfALargePlan, outlookGrowth,
	docRender, docRenderNested, docRenderStaircase, docDiff, docDiffNested, docApply, docApplyNested, docApplyAgain,
	chromiumUsable, chromiumFirstPage, chromiumAssets, chromiumSoak, chromiumReview, searchOfALargePlan,
	stepReachesABrowser, stepsMemory,
	filesAsStreams, filesInJSON, filesInForms,
	importMemory, importGrowth, importAgainstCopy,
	writeBesideWaitingAgents, moveDuringAnImport, fleetOfAgents,
}

func main() {
	var p plan
	flag.IntVar(&p.rounds, "rounds", 5, "rounds of each measurement; the median is shown")
	flag.DurationVar(&p.turn, "turn", 3*time.Second, "length of one turn, in whole seconds")
	flag.IntVar(&p.agents, "agents", 1000, "agents in the fleet, 10 to 1000, with 20 cards for each and a browser for every 10")
	flag.Func("only", "measure only the rows whose function's name matches this regular expression", func(text string) error {
		pattern, err := regexp.Compile("(?i)" + text)
		benchmarks = slices.DeleteFunc(benchmarks, func(b benchmark) bool {
			return err == nil && !pattern.MatchString(runtime.FuncForPC(reflect.ValueOf(b).Pointer()).Name())
		})
		return err
	})
	flag.Func("imopse", "also schedule the iMOPSE instances in this folder", func(dir string) (err error) {
		rows, err := imopseRows(dir)
		benchmarks = append(benchmarks, rows...)
		return err
	})
	flag.Func("bare", "be the baselines' server, on this database; the benchmark does so itself", serveBare)
	flag.Parse()
	if err := run(p); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(p plan) (err error) {
	if p.rounds < 1 || p.turn < time.Second {
		return errors.New("-rounds must be 1 or more, and -turn 1s or more")
	}
	if p.agents < 10 || p.agents > 1000 {
		return errors.New("-agents must be 10 to 1000")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	r := new(rig)
	defer func() {
		if r.close(); err != nil {
			err = fmt.Errorf("%w\n%s", err, &r.log)
		}
	}()
	if err := r.start(ctx); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s; median of %d rounds of %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), r.version, p.rounds, p.turn)

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "what\tplanboard\tbaseline\tratio\ttarget\t")
	for _, benchmark := range benchmarks {
		row, err := r.measure(ctx, benchmark, p)
		if err != nil {
			return err
		}
		verdict := "MISSED"
		if row.met {
			verdict = "met"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", row.what, row.figure, row.baseline, row.ratio, row.target, verdict)
	}
	return table.Flush()
}
