package runs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxAskedAtOnce     = 200
	maxQuestionsAtOnce = 10
)

const questionOrders = `# Answer a question about task #%d

Your work on this task is in review, and someone has asked you about it. Answer, and do nothing else: no change that you
make is kept. If they want a change, say what it would take; they can then request it. Complete the run with your answer
as its summary, in Markdown. That is added to the card as your comment.`

// An asked is a task in review, and the agent that it has a question for.
type asked struct {
	store.TaskRow
	Agent string `db:"asks"`
}

// askedOf returns the tasks that have a question for one of some agents and no run, longest waiting first.
func askedOf(q db.Reader, planID string, agents []string) (queue []asked, _ error) {
	err := q.Select(&queue, `
		SELECT `+store.BriefFields+`, question.asks
		FROM (SELECT task_id, asks, min(seq) AS since FROM comments WHERE plan_id = $1 AND `+store.Unanswered+` AND asks = ANY ($2)
		      GROUP BY task_id, asks) question
		JOIN tasks t ON t.id = question.task_id
		WHERE t.state = 'review' AND NOT t.archived AND t.run ->> 'id' IS NULL
		ORDER BY question.since LIMIT $3`, planID, agents, maxAskedAtOnce)
	return queue, fault.While("looking for questions", err)
}

// firstToAnswer returns the index of the first task of a queue that a worker can answer about, or -1.
func firstToAnswer(queue []asked, w board.Worker, s board.Situation) int {
	return slices.IndexFunc(queue, func(a asked) bool { return a.Agent == w.Name && s.StopsAnswer(a.Task(), w) == nil })
}

func chooseAnswer(tx *journal.Tx, situation board.Situation, worker board.Worker, id string) (wire.Task, error) {
	queue, err := askedOf(tx, tx.Plan.ID, []string{worker.Name})
	if err != nil {
		return wire.Task{}, err
	}
	if id != "" {
		task, err := named(tx, id, worker, situation.StopsAnswer)
		if err == nil && !slices.ContainsFunc(queue, func(a asked) bool { return a.ID == id }) {
			err = board.NoQuestion.Refusal(task)
		}
		return task, err
	}
	if i := firstToAnswer(queue, worker, situation); i >= 0 {
		return tasks.Load(tx, queue[i].ID)
	}
	return wire.Task{}, errNothing
}

// gatherQuestions makes a task's context that of an answer. The questions are delivered by that.
func gatherQuestions(tx *journal.Tx, task wire.Task, c *wire.WorkContext) error {
	var rows []store.CommentRow
	err := tx.Select(&rows, `
		SELECT `+store.CommentFields+` FROM comments WHERE task_id = $1 AND `+store.Unanswered+` AND asks = $2 ORDER BY seq LIMIT $3`,
		task.ID, task.Run.Agent, maxQuestionsAtOnce)
	if err != nil {
		return fault.While("reading the task's questions", err)
	}
	parts := []string{fmt.Sprintf(questionOrders, task.Number)}
	texts := allowance{maxQuestionsAtOnce * contextItemChars, &c.Truncated}
	for _, r := range rows {
		question := r.Comment()
		question.Body = texts.fit(question.Body)
		c.Questions = append(c.Questions, question)
		parts = append(parts, "## "+question.Author+" asks", question.Body)
	}
	task.Planning, task.Check, task.Paths = false, "", nil // they would give it orders
	c.Text = strings.Join(append(parts, "What follows is the task that you have done, for reference.", prompt(task, *c)), "\n\n")
	return store.MarkDelivered(tx, task.ID, idsOf(c.Questions), tx.Plan.Seq)
}

// finishAnswer adds the answer to the task's comments, or says there why none came. Nothing else of its handoff is kept.
func finishAnswer(tx *journal.Tx, task wire.Task, end board.Ending, report wire.Completion) error {
	if end.Outcome == wire.Completed && strings.TrimSpace(report.Summary) == "" {
		end = board.Ending{Outcome: wire.Failed, Error: "it ended without a word"}
	}
	if err := tasks.AddAnswer(tx, task, end, report.Summary); err != nil {
		return err
	}
	handoff := wire.Handoff{Summary: report.Summary, Usage: report.Usage}
	return tasks.EndRun(tx, task, end, tasks.Report{Handoff: handoff, Final: true})
}

// readToAnswer reads the tasks that have a question for some agents.
func (s *supply) readToAnswer(q db.Reader, agents []string) (err error) {
	if len(agents) > 0 {
		s.toAnswer, err = askedOf(q, s.plan.ID, agents)
		s.heldBack = s.heldBack || len(s.toAnswer) > 0
	}
	return err
}

func (s *supply) takeQuestion(w board.Worker) bool {
	i := firstToAnswer(s.toAnswer, w, s.situation)
	if i >= 0 {
		s.toAnswer = slices.Delete(s.toAnswer, i, i+1)
	}
	return i >= 0
}
