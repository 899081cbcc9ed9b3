package runs

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// A context holds the newest of each list. Each list, and each text in it, has its own allowance of
// characters, so that no one of them crowds out the rest.
const (
	contextItems     = 50
	contextItemChars = 8000
	contextListChars = 24_000
)

const leftOutNote = "Some older or longer text was left out. The board has all of it."

const asPushedOrders = `## Change nothing

Someone has pushed to the branch %s, and a reviewer wants to see it as it is on the remote. Do not work on the task.
Bring your checkout up to that commit if it is behind, change no file, and complete the run with it.`

// allowance cuts a list's texts, and notes whether anything was lost.
type allowance struct {
	left      int
	truncated *bool
}

func (a *allowance) fit(text string) string {
	cut := say.Cut(text, max(1, min(a.left, contextItemChars)))
	a.left -= len([]rune(cut))
	*a.truncated = *a.truncated || cut != text
	return cut
}

func (a *allowance) fitHandoff(r row) wire.Handoff {
	h := wire.Handoff{Summary: a.fit(r.Summary), Branch: r.Branch, Commit: r.Commit}
	if check := r.Check.V; check != nil && !check.Passed {
		lines := strings.Split(check.Output, "\n") // a failure is told at the end
		if r.run().PullNumber() == 0 {             // a forge's checks have each been cut to their ends already
			lines = lines[max(0, len(lines)-60):]
		}
		h.Check = wire.CheckResult{Command: check.Command, Output: a.fit(strings.Join(lines, "\n"))}
	}
	if r.Metadata != "" && r.Metadata != "{}" && a.fit(r.Metadata) == r.Metadata {
		h.Metadata = json.RawMessage(r.Metadata)
	}
	return h
}

// takeFitting converts items for as long as their list has room.
func takeFitting[In, Out any](c *wire.WorkContext, items []In, convert func(*allowance, In) Out) []Out {
	taken, a := []Out{}, allowance{contextListChars, &c.Truncated}
	for _, item := range items {
		if a.left <= 0 || len(taken) == contextItems {
			c.Truncated = true
			break
		}
		taken = append(taken, convert(&a, item))
	}
	return taken
}

type depRow struct {
	row
	Number    int    `db:"number"`
	Title     string `db:"title"`
	Workspace string `db:"workspace"`
	Landed    bool   `db:"landed"`
}

// gather returns the context of a task that has just been claimed.
func gather(tx *journal.Tx, task wire.Task, run startedRow) (c wire.WorkContext, err error) {
	goals := allowance{contextListChars, &c.Truncated}
	c.Plan = wire.Brief{ID: tx.Plan.ID, Title: tx.Plan.Name, Description: goals.fit(tx.Plan.Description)}
	if task.ParentID != nil {
		parent, err := tasks.Load(tx, *task.ParentID)
		if err != nil {
			return c, err
		}
		c.Parent = &wire.Brief{ID: parent.ID, Title: parent.Title, Description: describeParent(parent, goals.fit(parent.Description))}
	}
	if c.Doc, err = documents.Briefing(tx, task, contextListChars); err != nil {
		return c, err
	}
	c.Truncated = c.Truncated || c.Doc != nil && c.Doc.Truncated
	var deps []depRow
	if len(task.Deps) > 0 {
		err = tx.Select(&deps, `
			SELECT t.id AS task_id, t.number, t.title, coalesce(said.summary, '') AS summary, coalesce(said.metadata, '{}') AS metadata,
			       coalesce(r.branch, '') AS branch, coalesce(r.commit_id, '') AS commit_id, t.workspace,
			       (SELECT true FROM runs WHERE task_id = t.id AND ordinal > r.ordinal AND kind = 'land' AND outcome = 'completed' LIMIT 1) IS NOT NULL AS landed
			FROM tasks t LEFT JOIN LATERAL (
				SELECT * FROM runs
				WHERE task_id = t.id AND kind IN ('work', 'update') AND coalesce(commit_id = t.work ->> 'accepted', outcome = 'completed')
				ORDER BY outcome = 'completed' DESC, ordinal DESC LIMIT 1) r ON true
			LEFT JOIN runs said ON said.task_id = t.id AND said.kind = 'work' AND said.attempt = r.attempt
			WHERE t.id = ANY ($1)
			ORDER BY r.ended_at DESC NULLS LAST, t.number
			LIMIT $2`, task.Deps, contextItems+1)
	}
	var attempts []row
	if err == nil && run.Ordinal > 1 {
		err = tx.Select(&attempts, `
			SELECT `+runFields+` FROM runs WHERE task_id = $1 AND ordinal < $2
			  AND (kind IN ('work', 'land') OR kind = 'review' AND outcome = 'completed' OR kind = 'update' AND outcome IN ('conflict', 'check_failed'))
			ORDER BY ordinal DESC LIMIT $3`,
			task.ID, run.Ordinal, contextItems+1)
	}
	if err == nil && task.InGit() {
		c.Checkout, err = checkoutOf(tx, task, run)
	}
	var comments []wire.Comment
	if err == nil && run.Commented {
		comments, err = store.LatestComments(tx, task.ID, contextItems+1)
	}
	if err == nil && run.HasThreads && run.Kind.CallsModel() {
		err = gatherThreads(tx, task, &c)
	}
	if err != nil {
		return c, err
	}

	// Every dependency keeps its commit, however long the summaries before it: a worktree starts from them.
	summaries := allowance{contextListChars, &c.Truncated}
	c.Deps = takeFitting(&c, deps, func(_ *allowance, d depRow) wire.DepWork {
		return wire.DepWork{TaskID: d.TaskID, Number: d.Number, Title: d.Title, Workspace: d.Workspace, Landed: d.Landed, Handoff: summaries.fitHandoff(d.row)}
	})
	c.Attempts = takeFitting(&c, attempts, func(a *allowance, r row) wire.Attempt {
		return wire.Attempt{
			RunID: r.ID, Attempt: r.Attempt, Agent: r.Agent, Kind: r.Kind, Outcome: *r.Outcome, Error: a.fit(r.Error),
			HandoffDue: r.HandoffDue, Handoff: a.fitHandoff(r),
		}
	})
	var delivered []string // a comment that is cut is not
	c.Comments = takeFitting(&c, comments, func(a *allowance, comment wire.Comment) wire.Comment {
		whole := comment.Body
		comment.Body = a.fit(whole)
		if comment.Answers != "" {
			comment.Answers = a.fit(comment.Answers)
		}
		if comment.Body == whole && tasks.ForWorker(task, comment) {
			comment.Delivery, delivered = wire.DeliveryDone, append(delivered, comment.ID)
		}
		return comment
	})
	if run.Kind == wire.RunWork || run.Kind == wire.RunAnswer {
		c.Session = earlierSession(task, attempts)
	}
	c.Text = prompt(task, c)
	return c, store.MarkDelivered(tx, task.ID, delivered, tx.Plan.Seq)
}

func prompt(task wire.Task, c wire.WorkContext) string {
	var text strings.Builder
	add := func(paragraphs ...string) {
		for _, paragraph := range paragraphs {
			if paragraph = strings.TrimSpace(paragraph); paragraph != "" {
				text.WriteString(paragraph + "\n\n")
			}
		}
	}
	labelled := func(label, value string) string {
		if value == "" {
			return ""
		}
		return label + value
	}
	sayHandoff := func(h wire.Handoff) {
		add(h.Summary, labelled("Commit: ", h.Commit), labelled("Metadata: ", string(h.Metadata)), labelled("The check printed:\n", h.Check.Output))
	}
	add(fmt.Sprintf("# Task #%d: %s", task.Number, task.Title), describe(task), labelled("It is done when this check passes: ", task.Check))
	add(labelled("It fails if it changes a file outside these paths: ", strings.Join(task.Paths, ", ")))
	if task.Planning {
		add(planningOrders)
	}
	if board.AsPushed(task) {
		add(fmt.Sprintf(asPushedOrders, task.Work.Branch))
	}
	if string(task.Metadata) != "{}" {
		add("Metadata: " + say.Cut(string(task.Metadata), contextItemChars))
	}
	for _, comment := range c.Comments {
		add(aboutComment(comment)...)
	}
	add(aboutThreads(task, c)...)
	for _, a := range c.Attempts {
		if number := (wire.Run{Kind: a.Kind, Metadata: a.Metadata}).PullNumber(); number > 0 {
			add(aboutPull(number, a)...)
			continue
		}
		what := fmt.Sprintf("Earlier attempt %d", a.Attempt)
		if a.Kind == wire.RunLand {
			what = "Merging the work into the base branch"
		}
		if a.Kind == wire.RunUpdate {
			what = "Bringing the work up to date with what it stands on"
		}
		if a.Kind == wire.RunReview {
			what = fmt.Sprintf("The review of attempt %d", a.Attempt)
		}
		if a.Attempt < task.FreshFrom {
			what += " (its work was discarded)"
		}
		outcome := string(a.Outcome)
		if wire.WaitedToLand(a.Kind, a.Outcome) {
			outcome = "it had to wait"
		}
		add(fmt.Sprintf("## %s, by %s: %s", what, a.Agent, outcome), a.Error)
		if a.HandoffDue && task.InGit() {
			add("Its runner has not reported its work, so that may be missing from this branch.")
		}
		sayHandoff(a.Handoff)
	}
	for _, dep := range c.Deps {
		add(aboutDep(task, dep)...)
		sayHandoff(dep.Handoff)
	}
	if c.Parent != nil {
		add("## It is a part of: "+c.Parent.Title, c.Parent.Description)
	}
	add(aboutDoc(task, c.Doc)...)
	add("## The plan: "+c.Plan.Title, c.Plan.Description)
	if c.Truncated {
		add(leftOutNote)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func aboutDep(task wire.Task, dep wire.DepWork) []string {
	for _, below := range task.StandsOn() {
		if below.ID == dep.TaskID && below.Status != wire.BelowLanded && below.Status != wire.BelowSkipped {
			return []string{
				fmt.Sprintf("## It stands on: #%d %s", dep.Number, dep.Title),
				"Start from that work's commit, which a runner has merged into this branch. It is reviewed by itself, so change it only where this task needs that.",
			}
		}
	}
	return []string{fmt.Sprintf("## Done before it: #%d %s", dep.Number, dep.Title)}
}

// standingInstructions returns the end of a prompt: what the plan tells every agent, and what this one is told in every plan.
func standingInstructions(plan, agent string) (text string) {
	if plan != "" {
		text += "\n## Standing instructions for this plan\n\n" + plan + "\n"
	}
	if agent != "" {
		text += "\n## Standing instructions for you\n\n" + agent + "\n"
	}
	return text
}
