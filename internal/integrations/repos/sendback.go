package repos

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/threads"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// failuresTold is how many failed checks an agent hears of, and logsTold how many of them have their logs.
	failuresTold = 10
	logsTold     = 4
	// failureChars bounds all of that, so that it fits in a claim's context whole.
	failureChars    = 7500
	maxRequestChars = 7000
)

// rejectFailed sends back a task whose commit has failed a check, once for each attempt. So a person who brings it to
// review again can approve it over a check that the forge does not require.
func (r *round) rejectFailed(l *link, checks []forge.Check) error {
	occasion := func(task wire.Task) string {
		if !board.ShowsPulledCommit(task) || !l.isCurrent(task) || task.PullRequest.Checks != wire.ChecksFailed {
			return l.Rejected
		}
		return fmt.Sprint(cmp.Or(task.Work, &wire.TaskWork{}).Attempt, " ", task.PullRequest.Commit)
	}
	wanted := occasion(l.task)
	if wanted == l.Rejected {
		return nil
	}
	failed := slices.DeleteFunc(slices.Clone(checks), func(check forge.Check) bool { return check.State != forge.Failed })
	names := board.CheckNames(l.task.PullRequest.CheckList, wire.ChecksFailed)
	end := board.Ending{
		Outcome: wire.CheckFailed, Output: r.tellFailures(failed),
		Error: fmt.Sprintf("%s failed on pull request #%d: %s", say.Count(len(failed), "check"), l.Number, say.List(names, failuresTold)),
	}
	return r.update(l, func(tx *journal.Tx, row *linkRow, task wire.Task) error {
		if occasion(task) != wanted {
			return nil
		}
		row.Rejected = wanted
		_, err := tasks.Apply(tx, task, board.RejectPull{Ending: end})
		return err
	})
}

// tellFailures gives each failed check's name and description, and the end of its log if the forge gives that now.
func (r *round) tellFailures(failed []forge.Check) string {
	failed = failed[:min(len(failed), failuresTold)]
	parts, logs, room := make([]string, len(failed)), map[int]string{}, failureChars
	for i, check := range failed {
		parts[i] = strings.TrimSuffix("== "+short(check.Name)+": "+short(check.Description), ": ")
		room -= len([]rune(parts[i])) + 4
		if len(logs) < logsTold {
			if log, _ := r.remote.LogTail(r.ctx, check); strings.TrimSpace(log) != "" {
				logs[i] = strings.TrimSpace(terminal.Text(input.Storable(log)))
			}
		}
	}
	for i, log := range logs {
		parts[i] += "\n" + lastChars(log, room/len(logs))
	}
	return strings.Join(parts, "\n\n")
}

func lastChars(text string, n int) string {
	if chars := []rune(text); len(chars) > n {
		return "…" + string(chars[len(chars)-n:])
	}
	return text
}

// hearReviews acts on each request for changes once. It leaves them while the task is being worked on, so that the
// next attempt cannot miss them.
func (r *round) hearReviews(l *link) error {
	if !hears(l, l.task) {
		return nil
	}
	read := r.session.reviewed[l.key()]
	if !read.updatedAt.Equal(l.pull.UpdatedAt) {
		read = reading{updatedAt: l.pull.UpdatedAt, first: time.Now()}
	}
	// A forge tells the time in whole seconds, so a review can follow a reading and leave UpdatedAt as it was.
	settled := read.last.Sub(read.first) > 2*time.Second
	if settled && time.Since(read.last) < reviewPolls*r.poll && l.task.Landing == nil {
		return nil
	}
	read.last = time.Now()
	requests, err := r.remote.ChangeRequests(r.ctx, l.pull)
	if err != nil {
		return err
	}
	for _, request := range requests {
		if slices.Contains(l.Heard, request.ID) {
			continue
		}
		if err := r.hear(l, request); err != nil || !slices.Contains(l.Heard, request.ID) {
			return err
		}
	}
	r.session.reviewed[l.key()] = read
	return nil
}

// reviewPolls is how many polls' time the reviews of a pull request that has not changed are left unread.
const reviewPolls = 10

func hears(l *link, task wire.Task) bool {
	return l.isCurrent(task) && board.HoldsWork(task) && !task.Archived && task.State != wire.StateRunning && task.State != wire.StateDone
}

// hear takes nothing of a stranger's request, not even as a comment, which an agent would read.
func (r *round) hear(l *link, request forge.ChangeRequest) error {
	trusted, err := r.canWrite(request.Author)
	if err != nil {
		return err
	}
	comment := fmt.Sprintf("Asked for changes on pull request #%d", l.Number)
	if len(request.Comments) > 0 {
		comment += ", with " + say.OnLines(len(request.Comments))
	}
	comment += "."
	if body := strings.TrimSpace(input.Storable(request.Body)); body != "" {
		comment += "\n\n" + say.Fence("text", say.Cut(body, maxRequestChars))
	}
	var onLines []wire.LineComment
	for _, c := range request.Comments {
		onLines = append(onLines, wire.LineComment{Path: c.Path, Line: c.Line, Body: c.Body})
	}
	reviewer := say.Cut(short(request.Author.Login)+" on "+r.repo.Forge, input.MaxNameChars)
	return r.updateAs(reviewer, l, func(tx *journal.Tx, row *linkRow, task wire.Task) error {
		if !hears(l, task) {
			return nil
		}
		if row.Heard = append(slices.Clone(row.Heard), request.ID); !trusted {
			return nil
		}
		if err := threads.StartFromForge(tx, task, onLines); err != nil {
			return err
		}
		_, err := tasks.Apply(tx, task, board.ChangesAskedOnForge{Comment: comment})
		return err
	})
}
