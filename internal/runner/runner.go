// Package runner claims cards, has the operator's command work on them or review them, and lands what is accepted.
// It knows the server only as any client does.
package runner

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/doctor"
	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/output"
	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
	"github.com/planboard-dev/planboard/internal/runner/workspace"
	"github.com/planboard-dev/planboard/wire"
)

const sweepEvery = time.Hour

type runner struct {
	Settings
	repos    []string // their names
	site     *workspace.Site
	preset   *preset.Preset // nil with Exec
	watchdog *process.Watchdog
	sandbox  *sandbox.Sandbox // nil without Sandbox
	// gitSettings are the operator's, as far as a sandbox gets them.
	gitSettings string
	program     string   // this binary
	passed      []string // the part of the environment that workers get
	secrets     output.Secrets
	console     *log.Logger
	pause       pause
	lookout     *lookout
	// reviewsIn says, by a plan's id, whether it names this runner as its review agent.
	reviewsIn sync.Map
	// claimsOver is closed once no claim is waiting, and none will be made.
	claimsOver chan struct{}
}

// Work works on the plans' cards until ctx ends, and then hands back those that it holds. The settings must have
// passed Check.
func Work(ctx context.Context, operator *client.Client, plans []wire.Plan, settings Settings) error {
	r := &runner{Settings: settings, console: log.New(settings.Out, "", log.Ltime), claimsOver: make(chan struct{})}
	if err := r.equip(Examine(ctx, settings, plans)); err != nil {
		return err
	}
	if r.Supervision.Watchdog == nil {
		defer r.watchdog.Close()
	}

	signedOn := r.Supervision.Tally.signsOn()
	defer signedOn()
	if r.Supervision.Retired() { // its settings would replace newer ones on the board
		return nil
	}
	var queues []queue
	for _, plan := range plans {
		agent, revoke, err := r.signOn(ctx, operator, plan)
		if err != nil {
			return err
		}
		defer revoke()
		if r.lands() {
			queues = append(queues, queue{plan: plan, client: agent, kind: wire.RunLand})
			r.console.Printf("%s is landing the accepted cards of %q", r.Agent, plan.Name)
		}
		if r.updates() {
			queues = append(queues, queue{plan: plan, client: agent, kind: wire.RunUpdate})
		}
		if r.works() && r.Reviews != ReviewsNever {
			queues = append(queues, queue{plan: plan, client: agent, kind: wire.RunReview})
			r.sayWhetherReviewing(plan)
		}
		if r.answers() {
			queues = append(queues, queue{plan: plan, client: agent, kind: wire.RunAnswer})
		}
		if r.works() && r.Reviews != ReviewsOnly {
			queues = append(queues, queue{plan: plan, client: agent, kind: wire.RunWork})
			r.console.Printf("%s is taking cards from %q, %d at a time", r.Agent, plan.Name, r.Concurrency)
		}
	}
	signedOn()

	unguarded := errors.New("the watchdog process was ended, so the runner has stopped; start it again")
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r.sweep()
	r.look(ctx, queues)
	go r.watch(ctx, queues)
	stopLookout := r.lookout.start(ctx, oneOfEachPlan(queues))
	defer stopLookout()
	go func() {
		for tick := time.Tick(sweepEvery); ; {
			select {
			case <-tick:
				r.sweep()
			case <-r.watchdog.Exited():
				stop(unguarded)
				return
			case <-ctx.Done():
				return
			}
		}
	}()
	if err := r.takeCards(ctx, queues); err != nil {
		return err
	}
	if errors.Is(context.Cause(ctx), unguarded) {
		return unguarded
	}
	for _, q := range queues {
		r.sendHeldReports(ctx, q)
	}
	if stopLookout(); r.Brief() {
		r.lookout.look(ctx, oneOfEachPlan(queues), lastLookBudget)
	}
	if !r.Supervision.succeeded() {
		r.signOff(ctx, queues[0].client)
	}
	return nil
}

// equip takes from this machine what the settings name.
func (r *runner) equip(machine Machine) (err error) {
	r.secrets = output.SecretsIn(os.Environ()).With(r.OperatorToken)
	if err := machine.Failure(); err != nil {
		return errors.New(r.secrets.Text(err.Error(), maxTextBytes))
	}
	for _, finding := range machine.Findings {
		if finding.Level == doctor.Warning {
			r.say("warning: %s", finding)
		}
	}
	if r.Once {
		r.Concurrency, r.PauseFor = 1, 0
	}
	r.pause.first, r.passed = r.PauseFor, machine.operator.WorkerEnv
	if r.sandbox = machine.operator.Sandbox; r.sandbox != nil {
		own, _ := git.Git{Env: machine.operator.Env}.Settings("--global", "--includes") // there may be none, or no git
		r.gitSettings = clone.HarmlessSettings(own)
	}
	if r.ACP != "" {
		r.preset = &preset.OwnACP
	}
	if r.Preset != "" {
		if r.preset, err = preset.Find(r.Preset); err != nil {
			return err
		}
	}
	if r.site, err = workspace.NewSite(r.Root, r.StateDir, machine.operator); err != nil {
		return err
	}
	r.site.Recovered = r.recovered
	r.repos, r.lookout = slices.Sorted(maps.Keys(machine.clones)), newLookout(machine.clones)
	for name, opened := range machine.clones {
		r.site.AddRepo(name, opened)
	}
	if r.program, err = os.Executable(); err != nil {
		return err
	}
	if r.watchdog = r.Supervision.Watchdog; r.watchdog == nil {
		r.watchdog, err = process.StartWatchdog()
	}
	return err
}

func (r *runner) sweep() {
	r.site.Sweep()
	r.sweepSessions()
	r.sweepHomes()
	r.site.Recover(r.say)
}

// say prints one line for the operator.
func (r *runner) say(format string, args ...any) {
	r.console.Print(OneLine(r.secrets.Text(fmt.Sprintf(format, args...), 1000)))
}
