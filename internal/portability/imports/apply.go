package imports

import (
	"context"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// chunk is how many records are built, stored and forgotten at a time.
const chunk = 1000

// job is a file that has been read. Applying it changes nothing in it, since that may happen twice.
type job struct {
	*formats.Board
	options wire.ImportOptions
	upload  *Upload
	caller  context.Context // the journal's own is shared with other writes
	admin   bool
}

// applying is a job in one transaction. Its lists are in the order of the cards.
type applying struct {
	// originals has what each new duplicate repeats, by the index of its card.
	originals map[int]*wire.Original

	job
	tx       *journal.Tx
	warnings formats.Warnings
	// whole means that an export becomes a new plan, with its numbers, ranks, history and records.
	whole      bool
	renamer    planfile.Renamer
	columns    map[string]wire.Column // by a lane's name
	ends       tasks.Ends
	milestones fileMilestones

	// source is the earlier files that this one is a newer copy of, and lanes are theirs.
	source string
	lanes  []planfile.Lane
	// board holds the tasks that were there before, by number, and stored holds them by id.
	board  []*stored
	stored map[string]*stored

	ids         []string
	ranks       []string
	matches     []*stored // nil for a new card
	newComments [][]newComment
	// known holds every task that a new one may wait for.
	known map[string]board.Dep
	// cut holds the links that would close a cycle through what is on the board.
	cut     map[link]bool
	history history

	record                  record
	edits                   listing[wire.CardEdit]
	made, updated, disarmed int
}

func (j job) run(tx *journal.Tx) (wire.Imported, error) {
	a := &applying{
		job: j, tx: tx, warnings: j.Warnings, whole: j.Own != nil && j.options.PlanID == "", renamer: planfile.NewRenamer(),
		columns: map[string]wire.Column{}, ends: tasks.Ends{}, known: make(map[string]board.Dep, len(j.Cards)), cut: map[link]bool{},
		stored: map[string]*stored{}, newComments: make([][]newComment, len(j.Cards)), record: beginRecord(tx, j),
	}
	total := len(j.Cards)
	for _, c := range j.Cards {
		total += len(c.Comments)
	}
	if a.whole {
		total += len(j.Own.Events)
	}
	j.upload.done.Store(0)
	j.upload.total.Store(int64(total))
	err := a.do(a.recall, a.identify, a.arrange, a.assumeBases, a.mergeMilestones, a.breakCycles, a.place, a.replay,
		a.create, a.update, a.closeMilestones, a.comment, a.loadRecords, a.listNew, a.finish)
	if err != nil {
		return wire.Imported{}, err
	}
	if a.disarmed > 0 {
		a.warnings.Add("checks and workspaces were left out, in %d places, since runners would act on them; an admin can keep them with keep_commands", a.disarmed)
	}
	imported := wire.Imported{
		Plan: tx.Plan.Wire(), Format: j.Format, Tasks: a.made, Updated: a.updated, Unchanged: len(j.Cards) - a.made - a.updated,
		Edits: a.edits.list(), EditsLeftOut: a.edits.leftOut, Warnings: a.warnings.List(), Assumed: j.Assumed, Milestones: a.milestones.added,
		Board: j.Summary(), Columns: append([]wire.SheetColumn{}, j.Columns...), DryRun: j.options.DryRun,
	}
	if !imported.DryRun {
		imported.ID = a.record.ID
	}
	return imported, nil
}

// do takes some steps. The database ends a transaction that is silent for long, and on a large file a step may compute
// for seconds, so it hears from us after each.
func (a *applying) do(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
		if _, err := a.tx.Find(new(int), `SELECT 1`); err != nil {
			return err
		}
	}
	return nil
}

// advance stores the events so far, and counts some records as done.
func (a *applying) advance(records int) error {
	if err := a.caller.Err(); err != nil {
		return fault.Unavailable(err)
	}
	a.upload.done.Add(int64(records))
	return a.tx.Spill()
}

// arrange gives the plan its settings if it is new, and a column for each lane.
func (a *applying) arrange() (err error) {
	plan := &a.tx.Plan
	switch {
	case a.options.PlanID != "":
		return a.mergeColumns()
	case a.whole:
		plan.Private, plan.Policy, plan.Columns = a.Own.Plan.Private, a.Own.Policy, slices.Clone(a.Lanes)
		for i := range plan.Columns {
			plan.Columns[i].ID = a.renamer.ID(plan.Columns[i].ID)
		}
		a.disarmPlan(&plan.Policy)
	default:
		if plan.Columns, err = (board.Columns{}).Arrange(board.Columns(a.Lanes).Specs()); err != nil {
			return err
		}
	}
	plan.Description = a.Description
	for i, lane := range a.Lanes {
		a.columns[lane.Name] = plan.Columns[i]
		a.rememberLane(-1, lane.Name, lane.Name, plan.Columns[i])
	}
	if !a.whole || len(a.Own.Events) == 0 {
		a.tx.Announce(wire.PlanCreated)
	}
	return nil
}

// disarm leaves out what a runner would act on and, for an agent, what only people may set.
func (a *applying) disarm(task *wire.Task) {
	safe := board.BlankTask()
	if a.Own == nil || !a.tx.By.Trusted() {
		board.InheritOrders(task, a.tx.Plan.Policy.BlankTask())
	}
	if a.Own == nil || !a.options.KeepCommands {
		task.Workspace, task.Check, task.Landing = safe.Workspace, safe.Check, nil
	}
}

func (a *applying) disarmPlan(policy *board.Policy) {
	before := *policy
	if !a.tx.By.Trusted() {
		policy.Defaults, policy.Instructions, policy.Stack, policy.Reviewer = wire.Defaults{}, "", false, ""
	}
	if !a.options.KeepCommands {
		policy.Defaults.Workspace, policy.Defaults.Check, policy.Land, policy.BaseBranch = wire.Optional[string]{}, wire.Optional[string]{}, false, ""
	}
	if before != *policy {
		a.disarmed++
	}
	if policy.ReviewAgent != "" && (!a.tx.By.Trusted() || !a.options.KeepCommands) {
		policy.ReviewAgent = ""
		a.warnings.Add("the review agent was left out, since its runs cost money; name it in the plan's settings, or an admin can keep it with keep_commands")
	}
}
