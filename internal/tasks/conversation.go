package tasks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/agents"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/mention"
	"github.com/planboard-dev/planboard/wire"
)

// ForWorker reports whether a comment is one for the agent that is working on its task.
func ForWorker(task wire.Task, comment wire.Comment) bool {
	if !task.BeingWorkedOn() {
		return false
	}
	own := comment.AuthorID == task.Run.ID || comment.AuthorKind == wire.Agent && comment.Author == task.Run.Agent
	return !own
}

// address says which agent a new comment is for, if any: the one at work, or the one that it asks about work in review.
// Only people and admins ask, since an answer costs money, and agents could keep each other talking.
func address(tx *journal.Tx, task wire.Task, comment wire.Comment, interrupt bool) (wire.Comment, error) {
	if ForWorker(task, comment) {
		comment.Delivery, comment.Interrupt = wire.DeliveryPending, interrupt
	}
	if !board.AwaitsVerdict(task) || !tx.By.Trusted() || !strings.Contains(comment.Body, "@") {
		return comment, nil
	}
	var author struct {
		Name       string `db:"agent"`
		Deaf       bool   `db:"deaf"`
		Answers    int    `db:"answers"`
		OverBudget bool   `db:"over_budget"`
		// People are there since one's name may start with the agent's.
		People pq.StringArray `db:"people"`
	}
	found, err := tx.Find(&author, `
		SELECT agent, EXISTS (SELECT FROM agents WHERE name = work.agent AND runner AND NOT answers) AS deaf,
		       (SELECT count(*) FROM runs WHERE task_id = $1 AND kind = 'answer' AND ordinal > work.ordinal) AS answers,
		       (SELECT `+store.OverBudget+` FROM tasks t WHERE t.id = $1) AS over_budget,
		       ARRAY(SELECT name FROM people WHERE active) AS people
		FROM runs work WHERE task_id = $1 AND kind = 'work' ORDER BY commit_id = $2 DESC, ordinal DESC LIMIT 1`, task.ID, task.ReviewedCommit())
	mentions := mention.Find(comment.Body, append([]string{author.Name}, author.People...))
	if !found || !slices.ContainsFunc(mentions, func(m mention.Mention) bool { return m.Name == 0 }) {
		return comment, fault.While("looking for the agent that did the work", err)
	}
	comment.Asks, comment.Delivery = author.Name, wire.DeliveryPending
	if author.Deaf || author.OverBudget || author.Answers >= board.MaxAnswers {
		comment.Delivery = wire.DeliveryMissed
	}
	return comment, nil
}

// deliveryOfEdit returns how a comment stands once it has a text that no agent has been given.
func deliveryOfEdit(task wire.Task, comment wire.Comment) wire.DeliveryState {
	switch {
	case ForWorker(task, comment):
		return wire.DeliveryPending
	case comment.Delivery == wire.DeliveryDone:
		return ""
	}
	return comment.Delivery
}

// AddAnswer adds the comment that a run of the kind answer ends with: the agent's own, or the server's on why there is none.
func AddAnswer(tx *journal.Tx, task wire.Task, end board.Ending, answer string) error {
	author := auth.Actor{ID: task.Run.ID, Name: task.Run.Agent, Kind: wire.Agent}
	if end.Outcome != wire.Completed {
		author, answer = auth.Server, fmt.Sprintf("%s did not answer: %s. Mention it to ask again.", task.Run.Agent, end.WhyUnfinished())
	}
	reporter := tx.By
	defer func() { tx.By = reporter }()
	tx.By = author
	return remark(tx, task, board.Comment{Field: "summary", Text: answer})
}

// followReturn does what becomes due when an agent's task leaves review, or comes back to the queue.
func (c *change) followReturn(outcome board.Outcome) error {
	if outcome.LeftReview || outcome.Unanswerable {
		if err := c.tx.Exec(store.MissPending+`task_id = $1`, c.task.ID); err != nil {
			return fault.While("closing the task's questions", err)
		}
	}
	if !outcome.Requeued {
		return nil
	}
	var holder board.SessionHolder
	found, err := c.tx.Find(&holder, `
		SELECT agent, EXISTS (SELECT FROM runs WHERE outcome IS NULL AND agent = a.name) AS busy
		FROM (SELECT * FROM runs WHERE task_id = $1 AND kind = 'work' ORDER BY ordinal DESC LIMIT 1) last JOIN agents a ON a.name = last.agent
		WHERE session ->> 'id' <> '' AND attempt >= $2 AND outcome NOT IN ('expired', 'rate_limited', 'spawn_failed')
		  AND `+agents.Online+` AND coalesce(a.paused_until <= now(), true)`, c.task.ID, c.task.FreshFrom)
	if found {
		c.task = board.KeepFor(c.task, holder, c.tx.Now)
	}
	return fault.While("looking for the agent that has the task's session", err)
}
