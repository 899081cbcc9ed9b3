package board

import (
	"cmp"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// MaxAnswers is how often an agent answers questions about one attempt. It ends a loop with a program that has an admin's token.
const MaxAnswers = 20

// NoQuestion stops an answer about a task on which nobody has asked the agent anything.
var NoQuestion = Obstacle{"no_question", "it is not in review with a question for this agent", "claim another"}

// StopsAnswer returns what stops a worker from answering a question about a task, or nil. A WIP limit does not, since
// the task stays where it is.
func (s Situation) StopsAnswer(task wire.Task, w Worker) *Obstacle {
	s.FullActive = ""
	return cmp.Or(ownAnswerObstacle(task), s.Closed(), w.lacksRepo(task))
}

func ownAnswerObstacle(task wire.Task) *Obstacle {
	switch {
	case task.Archived || !AwaitsVerdict(task):
		return &NoQuestion
	case task.Run != nil:
		return &Obstacle{"already_claimed", task.Run.Agent + " has a run on it", "wait for that run to end"}
	}
	return nil
}

// startAnswer leaves the task where it is, and spends none of its budgets.
func (s *step) startAnswer(run wire.OpenRun) error {
	if obstacle := ownAnswerObstacle(s.Task); obstacle != nil {
		return obstacle.Refusal(s.Task)
	}
	s.Task.Run = &run
	return nil
}

// WhyUnfinished returns the reason that a run gave for ending, as a clause.
func (e Ending) WhyUnfinished() string {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(e.Error), "\n")
	return strings.TrimSuffix(say.Cut(cmp.Or(firstLine, "it gave no reason"), MaxNoteChars), ".")
}
