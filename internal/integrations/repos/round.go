package repos

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// overlap is how far back from the newest change a list is asked for, since a forge may show a change late.
const overlap = 2 * time.Minute

var logPage = db.Page{Rows: 1000, Bytes: 4 << 20}

// A round brings one repository and its plan in step.
type round struct {
	*Service
	ctx   context.Context
	repo  repoRow
	lease string

	plan    journal.Plan
	session *session
	remote  forge.Repository
	// base is the branch that the plan's work is merged into.
	base string
	// touched holds the tasks of which the log has news. Unless a poll is due, the round is for them alone.
	touched map[string]bool
	// setAside is the first failure that was one item's alone. The others go on, and the round then counts as failed.
	setAside error
}

func (r *round) run() (err error) {
	if r.plan, err = journal.ReadPlan(r.ctx, r.db.Querier, auth.Server, r.repo.PlanID); err != nil {
		return err
	}
	if err := r.readLog(); err != nil || !r.repo.PollDue && len(r.touched) == 0 {
		return err
	}
	if r.repo.PollDue { // now, so that a webhook which comes during the round brings the next one forward
		err = r.db.Exec(r.ctx, `UPDATE repos SET polled_at = now(), next_poll_at = now() + make_interval(secs => $4) WHERE plan_id = $1 AND name = $2 AND lease = $3`,
			r.repo.PlanID, r.repo.Name, r.lease, r.poll.Seconds())
	}
	f, errForge := r.findForge(r.ctx, r.repo.Forge)
	if err := cmp.Or(err, errForge); err != nil {
		return err
	}
	if r.session, err = r.openSession(f); err != nil {
		return err
	}
	defer r.session.Unlock()
	r.remote = r.session.remote
	if err := r.findBase(); err != nil {
		return err
	}
	// Issues are read first and followed last. So one that a merge has closed finds its card done.
	issues, err := r.listIssues()
	if err := r.goOn(err); err != nil {
		return err
	}
	if err := r.followPulls(); err != nil {
		return err
	}
	if err := r.followIssues(issues); err != nil {
		return err
	}
	return r.setAside
}

// readLog finds the tasks that may need something of the forge at once, and moves the cursor.
func (r *round) readLog() error {
	entries, _, err := feed.ReadAfter(r.ctx, r.db.Querier, r.plan.ID, r.plan.Epoch, r.repo.Cursor, logPage)
	r.touched = map[string]bool{}
	var ids []string
	for _, entry := range entries {
		r.repo.Cursor = entry.Seq
		var event wire.Event
		if entry.TaskID != "" && json.Unmarshal(entry.JSON, &event) == nil && board.HasAny(event.Set, "state", "landing", "archived", "stack") {
			ids = append(ids, entry.TaskID)
		}
	}
	if err != nil || len(ids) == 0 {
		return fault.While("reading the plan's log", err)
	}
	var concerned []string
	err = r.db.Select(r.ctx, &concerned, `
		SELECT id FROM tasks WHERE id = ANY ($1) AND (
			state = 'review' AND (workspace = 'repo:' || $2 OR pull_request ->> 'repo' = $2)
			OR pull_request ->> 'repo' = $2 AND (pull_request ->> 'queued' IS NOT NULL OR pull_request ->> 'merging' IS NOT NULL)
			OR (state = 'done' OR closed_as <> '') AND origin ->> 'url' IS NOT NULL)`, ids, r.repo.Name)
	for _, id := range concerned {
		r.touched[id] = true
	}
	return fault.While("reading the tasks that have changed", err)
}

func (r *round) findBase() error {
	if r.plan.Policy.BaseBranch == "" && time.Since(r.session.inspected) > inspectInterval {
		found, err := r.remote.Inspect(r.ctx)
		if err != nil {
			return err
		}
		r.session.defaultBranch, r.session.inspected = found.DefaultBranch, time.Now()
	}
	r.base = cmp.Or(r.plan.Policy.BaseBranch, r.session.defaultBranch)
	return nil
}

// goOn sets one item's failure aside. It returns a failure that the other items would meet too.
func (r *round) goOn(err error) error {
	cause := forge.CauseOf(err)
	switch {
	case err == nil:
	case cause == forge.RateLimited, cause == forge.BadToken, errors.Is(err, errLeaseLost), fault.Is(err, fault.KindUnavailable), r.ctx.Err() != nil:
		return err
	case cause == forge.Unreachable && forge.CauseOf(r.setAside) == forge.Unreachable: // once may be that item's fault
		return err
	case cause == forge.Unreachable:
		r.setAside = err
	default:
		r.setAside = cmp.Or(r.setAside, err)
	}
	return nil
}

// write changes the plan under the forge's name, if the repository is still this round's.
func (r *round) write(change func(*journal.Tx) error) error { return r.writeAs(r.repo.Forge, change) }

func (r *round) writeAs(name string, change func(*journal.Tx) error) error {
	by := auth.Server
	by.Name = name
	_, err := journal.Write(r.ctx, r.journal, journal.Access{By: by, PlanID: r.repo.PlanID, Role: wire.RoleMember}, func(tx *journal.Tx) (none struct{}, _ error) {
		held, err := tx.Find(new(bool), `SELECT true FROM repos WHERE plan_id = $1 AND name = $2 AND lease = $3`, r.repo.PlanID, r.repo.Name, r.lease)
		if !held {
			return none, cmp.Or(err, errLeaseLost)
		}
		return none, change(tx)
	})
	return err
}

// withTask is writeAs for one task, as it is under the plan's lock. A task that has been purged needs nothing.
func (r *round) withTask(name, id string, change func(*journal.Tx, wire.Task) error) error {
	return r.writeAs(name, func(tx *journal.Tx) error {
		task, err := tasks.Load(tx, id)
		if task.ID == "" {
			return err
		}
		return change(tx, task)
	})
}
