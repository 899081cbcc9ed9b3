package decompose

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/agents"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/wire"
)

// The limits on a decomposition. docs/reference/limits.md lists them.
const (
	DefaultTimeout = 5 * time.Minute
	MaxTasks       = 100
	maxGoalBytes   = 64 << 10
	maxAnswerBytes = 512 << 10
	maxAtOnce      = 4
	attempts       = 2
	reportEvery    = 500 * time.Millisecond
)

// Service breaks work down.
type Service struct {
	Settings
	journal *journal.Journal
	queries *queries.Service
	agents  *agents.Service
	docs    *documents.Service
	slots   chan struct{}
}

// New returns a Service.
func New(settings Settings, j *journal.Journal, q *queries.Service, a *agents.Service, d *documents.Service) *Service {
	settings.Timeout = cmp.Or(settings.Timeout, DefaultTimeout)
	return &Service{Settings: settings, journal: j, queries: q, agents: a, docs: d, slots: make(chan struct{}, maxAtOnce)}
}

// Decompose asks the model, and returns its plan as a draft document. If it fails, or ctx ends, nothing is
// made. It calls report, on the caller's goroutine, twice a second while the model works.
func (s *Service) Decompose(ctx context.Context, by auth.Actor, planID string, in wire.Decomposition, report func(wire.DecomposeProgress)) (wire.Doc, error) {
	var b brief
	// A repeat of a request that has succeeded is answered here, and costs no second call.
	doc, err := journal.Rehearse(ctx, s.journal, journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}, func(tx *journal.Tx) (_ wire.Doc, err error) {
		b, err = newBrief(tx, in)
		return wire.Doc{}, err
	})
	if err != nil || doc.ID != "" {
		return doc, err
	}
	if s.Model == nil {
		return doc, errNoModel()
	}
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	default:
		return doc, fault.TooFast(10*time.Second, "busy", "this server is breaking down %d goals already; try again when one is done", maxAtOnce)
	}
	if err := s.addTeamAndBoard(ctx, by, &b); err != nil {
		return doc, err
	}
	var work watched
	if err := work.run(report, func() error { return s.draft(ctx, b, &work) }); err != nil {
		return doc, err
	}
	return s.docs.Add(ctx, by, planID, documents.Draft{Title: b.title, Content: work.markdown, Author: s.Model.Name(), TaskID: b.task.ID})
}

// draft asks until it has an answer that can be used, which it leaves in work.
func (s *Service) draft(ctx context.Context, b brief, work *watched) error {
	late := fault.Upstream("model_timeout", "the model did not finish in %v; ask for fewer tasks, or raise --model-timeout", s.Timeout)
	ctx, stop := context.WithTimeoutCause(ctx, s.Timeout, late)
	defer stop()
	question := b.question()
	for attempt := 1; ; attempt++ {
		answer, err := s.ask(ctx, question, func(tasks int) { work.note(attempt, tasks) })
		if err != nil {
			return err
		}
		var flaw error
		if work.markdown, flaw = b.document(answer); flaw == nil {
			return nil
		}
		if attempt == attempts {
			return fault.Upstream("model_bad_answer", "the model's answer could not be used, though it was asked twice: %v; try again, or use a stronger model", flaw)
		}
		question.Turns = append(question.Turns, cmp.Or(strings.TrimSpace(answer), "(nothing)"),
			"That answer cannot be used: "+flaw.Error()+". Send the whole corrected answer.")
	}
}

func (s *Service) ask(ctx context.Context, question Question, note func(tasks int)) (string, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	const taskStart = `"title"`
	var answer strings.Builder
	tasks := 0
	note(tasks)
	err := s.Model.Answer(ctx, question, func(piece string) {
		if answer.Len()+len(piece) > maxAnswerBytes {
			stop(fault.Upstream("model_bad_answer", "the model's answer ran past %d kB; ask for fewer tasks", maxAnswerBytes>>10))
			return
		}
		from := max(0, answer.Len()-len(taskStart)+1)
		answer.WriteString(piece)
		tasks += strings.Count(answer.String()[from:], taskStart)
		note(tasks)
	})
	if cause := context.Cause(ctx); errors.Is(cause, context.Canceled) {
		return "", fault.Conflict("cancelled", "it was cancelled, or the server is shutting down; nothing was made")
	} else if cause != nil {
		return "", cause
	}
	return input.Storable(answer.String()), err
}

// watched is work on another goroutine, whose progress is reported at a steady pace. That also keeps a
// proxy from closing a request that the model leaves silent.
type watched struct {
	mu       sync.Mutex
	progress wire.DecomposeProgress
	markdown string
}

func (w *watched) note(attempt, tasks int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.progress.Attempt, w.progress.Tasks = attempt, tasks
}

func (w *watched) run(report func(wire.DecomposeProgress), work func() error) error {
	w.note(1, 0)
	done, began := make(chan error, 1), time.Now()
	go func() { done <- panics.Catch(work) }()
	for tick := time.Tick(reportEvery); ; {
		w.mu.Lock()
		progress := w.progress
		w.mu.Unlock()
		progress.ElapsedS = int(time.Since(began).Seconds())
		report(progress)
		select {
		case err := <-done:
			return err
		case <-tick:
		}
	}
}
