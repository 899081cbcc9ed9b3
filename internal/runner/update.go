package runner

import (
	"errors"

	"github.com/planboard-dev/planboard/internal/runner/workspace"
	"github.com/planboard-dev/planboard/wire"
)

// update brings a card's branch up to date with what it stands on, and checks it again. It starts no worker.
func (r *run) update() ending {
	if err := r.openWorkspace(); err != nil {
		return r.notUpdated(err)
	}
	branch := r.workspace.Branch
	r.noteIdentity()
	checks := r.Task.Check != "" && branch.Moved()
	if checks && r.Setup != "" && r.AllowChecks {
		if err := errors.Join(branch.BeforeSetUp(), r.setUp()); err != nil {
			return r.notStarted(err)
		}
	}
	if err := branch.Begin(); err != nil {
		return r.notStarted(err)
	}
	end, err := r.compareUpdate()
	if err != nil {
		return r.notStarted(err)
	}
	r.note("%s", end.verdict.Summary)
	defer r.storeContents(end.changes.Contents)()
	if checks {
		r.runCheck(&end)
	}
	if end.outcome == wire.Completed && r.working.Err() != nil { // its card may be with an agent by now
		return r.whyStopped()
	}
	if end.outcome == wire.Completed && branch.Moved() && (r.Push || r.lands() && branch.OnRemote) {
		r.push(&end)
	}
	return end
}

// compareUpdate describes the merged work, and says whether the card's own change is as it was.
func (r *run) compareUpdate() (end ending, err error) {
	branch := r.workspace.Branch
	if end.changes, err = r.workspace.Changes(); err != nil {
		return end, err
	}
	if end.changes.Commit == "" || len(end.changes.Missing) > 0 {
		return end, errors.New("the merge could not be committed")
	}
	end.outcome, end.changes.RoundDiff = wire.Completed, nil // the server compares the two changes, which git's merge cannot
	end.sameChange, err = branch.SameChange(end.changes)
	switch {
	case !branch.Moved():
		end.verdict.Summary = "It was up to date already."
	case end.sameChange:
		end.verdict.Summary = "Merged " + branch.Merging + ". The card's own change is the same."
	default:
		end.verdict.Summary = "Merged " + branch.Merging + ". The card's own change now differs, so it needs review."
	}
	return end, err
}

// notUpdated sends the card to its agent, if it is the card's own work that conflicts.
func (r *run) notUpdated(err error) ending {
	if conflict, ok := errors.AsType[*workspace.Conflict](err); ok && !conflict.Below {
		r.note("Not updated: %v.", conflict)
		return ending{outcome: wire.Conflict, reason: conflict.Error()}
	}
	return r.notStarted(err)
}
