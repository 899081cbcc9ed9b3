package repos

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxPullTitleChars   = 200
	maxPullSummaryChars = 15_000
)

// mark ends the body of a pull request that the server has opened, and names its task.
var mark = regexp.MustCompile(`<!-- planboard card ([0-9a-f]{12}) -->`)

// markedFor returns the id of the task that a server opened the pull request for, or "".
func markedFor(pull forge.Pull) string {
	marks := mark.FindAllStringSubmatch(pull.Body, -1)
	if len(marks) == 0 {
		return ""
	}
	return marks[len(marks)-1][1] // a summary may quote another
}

// openMissing opens a pull request for each task whose work is in review and has none.
func (r *round) openMissing() error {
	inReview, err := store.Select(r.db.With(r.ctx), store.BriefFields, `
		t.plan_id = $1 AND t.state = 'review' AND NOT t.archived AND t.workspace = $2 ORDER BY t.number`, r.repo.PlanID, wire.RepoWorkspace+r.repo.Name)
	if err != nil {
		return err
	}
	for _, task := range inReview {
		if !r.plan.Policy.NeedsPull(task) {
			continue
		}
		if err := r.goOn(r.openFor(task)); err != nil {
			return err
		}
	}
	return nil
}

func (r *round) openFor(task wire.Task) error {
	try := "open " + task.ID + task.Work.Commit
	if r.paused(try) && !r.touched[task.ID] {
		return nil
	}
	draft, err := r.draft(task)
	if err != nil {
		return err
	}
	pull, err := r.remote.OpenPull(r.ctx, draft)
	if cause := forge.CauseOf(err); cause == forge.Refused || cause == forge.NotFound {
		r.pause(try)
		return r.noteNoPull(task, err.Error())
	}
	if err != nil {
		return err
	}
	l := r.newLink(task, pull)
	if pull.Title == draft.Title && pull.Body == draft.Body && !pull.FromFork {
		l.Posted = hashOf(draft)
	} else if why, err := r.whyUnfit(pull, task); err != nil {
		return err
	} else if why != "" {
		r.pause(try)
		return r.noteNoPull(task, fmt.Sprintf("its branch has pull request #%d, %s", pull.Number, why))
	}
	return r.start(l, func(now wire.Task) bool { return now.Work != nil && now.Work.Branch == draft.Branch })
}

// whyUnfit says why a task cannot take a pull request that its branch had already, or is "". Whoever may read a repository
// can open one from any of its branches, and then writes the text that a merge acts on.
func (r *round) whyUnfit(pull forge.Pull, task wire.Task) (string, error) {
	if other := markedFor(pull); pull.FromFork || other != "" && other != task.ID {
		return "which is for other work", nil
	}
	if trusted, err := r.canWrite(pull.Author); !trusted {
		return "whose author may not push; close that one", err
	}
	return "", nil
}

// start gives a task a pull request that is new to it, if the task passes a test under the plan's lock.
func (r *round) start(l *link, takes func(wire.Task) bool) error {
	checks, err := r.readChecks(l.pull)
	if err == nil {
		err = r.show(l, checks, takes)
	}
	if err != nil || l.pull.State != forge.Open || !l.isCurrent(l.task) {
		return err
	}
	return r.act(l, checks)
}

func (r *round) noteNoPull(task wire.Task, why string) error {
	return r.withTask(r.repo.Forge, task.ID, func(tx *journal.Tx, now wire.Task) error {
		if !tx.Plan.Policy.NeedsPull(now) || now.Work.Commit != task.Work.Commit {
			return nil
		}
		_, err := tasks.Apply(tx, now, board.NoteNoPull{Why: short(why)})
		return err
	})
}

// draft returns the pull request for a task's work. The summary is an agent's text, and so stands in a fence: a forge
// acts on what it reads elsewhere, such as "Fixes #3", "@name" or GitLab's "/merge".
func (r *round) draft(task wire.Task) (forge.Draft, error) {
	var summary string
	_, err := r.db.Find(r.ctx, &summary, `
		SELECT summary FROM runs WHERE task_id = $1 AND kind = 'work' AND attempt = $2 ORDER BY ordinal DESC LIMIT 1`, task.ID, task.Work.Attempt)
	var paragraphs []string
	if summary = strings.TrimSpace(terminal.Text(summary)); summary != "" {
		paragraphs = append(paragraphs, say.Fence("text", say.Cut(summary, maxPullSummaryChars)))
	}
	paragraphs = append(paragraphs,
		fmt.Sprintf("[Card %d on planboard](%s/tasks/%s), attempt %d.", task.Number, r.repo.Site, task.ID, task.Work.Attempt),
		"<!-- planboard card "+task.ID+" -->")
	title := say.Cut(short(task.Title), maxPullTitleChars)
	return forge.Draft{Title: title, Body: strings.Join(paragraphs, "\n\n"), Branch: task.Work.Branch, Base: r.base}, fault.While("reading the attempt's summary", err)
}

func hashOf(draft forge.Draft) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(draft.Title+"\n"+draft.Body)))
}

// describe gives the server's own pull request the task's title and its newest summary, when either has changed.
// So what a person writes there stays until then.
func (r *round) describe(l *link) error {
	if !l.Ours || l.task.Work == nil || !board.ShowsPulledCommit(l.task) {
		return nil
	}
	draft, err := r.draft(l.task)
	if err != nil || hashOf(draft) == l.Posted {
		return err
	}
	if l.pull.Title != draft.Title || strings.TrimSpace(l.pull.Body) != draft.Body {
		if err := r.remote.EditPull(r.ctx, l.Number, draft.Title, draft.Body); err != nil {
			return err
		}
	}
	return r.update(l, func(_ *journal.Tx, row *linkRow, _ wire.Task) error {
		row.Posted = hashOf(draft)
		return nil
	})
}
