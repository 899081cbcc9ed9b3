package command

import (
	"cmp"
	"context"
	"os"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

// OwnRun returns the id of the run that this command is inside, or "".
func (s *Session) OwnRun() string { return cmp.Or(os.Getenv(runVariable), s.Me.RunID) }

// OwnTask returns the id of the card whose run this command is inside, or "".
func (s *Session) OwnTask() string { return cmp.Or(os.Getenv(taskVariable), s.Me.TaskID) }

// Card reads the task that an ID names: an id, or a number in the chosen plan.
func (s *Session) Card(ctx context.Context, ref string) (wire.Task, error) {
	if idPattern.MatchString(ref) {
		task, err := s.Client.Task(ctx, ref)
		if client.Code(err) == "not_found" {
			return task, Exitf(ExitNotFound, "nothing has the id %s; `planboard list` shows the cards", ref)
		}
		return task, err
	}
	if ref == "" {
		return wire.Task{}, Usagef("say which card, by its number or id. Write 12 or '#12': a shell may take a bare # for a comment")
	}
	number, err := strconv.ParseInt(strings.TrimPrefix(ref, "#"), 10, 32)
	if err != nil || number < 1 {
		return wire.Task{}, Usagef("%q is not a card's number, such as 12, or its id; `planboard list` shows the cards", ref)
	}
	plan, err := s.Plan(ctx)
	if err != nil {
		return wire.Task{}, err
	}
	task, err := s.Client.TaskByNumber(ctx, plan.ID, int(number))
	if client.Code(err) == "not_found" {
		return task, Exitf(ExitNotFound, "plan %q has no card #%d; `planboard list` shows its cards", plan.Name, number)
	}
	return task, err
}

// CardAndComment reads the arguments ID and COMMENT.
func (a *Action) CardAndComment(ctx context.Context) (task wire.Task, comment string, err error) {
	if task, err = a.Card(ctx, a.Arg(0)); err == nil {
		comment, err = a.ReadText("COMMENT", a.Arg(1))
	}
	return task, comment, err
}

// CardID is Card for a flag, which may be empty.
func (s *Session) CardID(ctx context.Context, ref string) (string, error) {
	if ref == "" || idPattern.MatchString(ref) {
		return ref, nil
	}
	task, err := s.Card(ctx, ref)
	return task.ID, err
}

// CardIDs is CardID for a flag that repeats. It leaves out empty values.
func (s *Session) CardIDs(ctx context.Context, refs []string) ([]string, error) {
	ids := []string{}
	for _, ref := range refs {
		id, err := s.CardID(ctx, strings.TrimSpace(ref))
		if err != nil {
			return nil, err
		}
		if id != "" {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// FindRun reads the run that an ID names, or returns nil if it names none.
func (s *Session) FindRun(ctx context.Context, ref string) (*wire.Run, error) {
	if !idPattern.MatchString(ref) {
		return nil, nil
	}
	run, err := s.Client.Run(ctx, ref)
	if client.Code(err) == "not_found" {
		return nil, nil
	}
	return &run, err
}

// OpenRun returns the id of the run to report on: the one named, a card's open one, or this command's own.
func (s *Session) OpenRun(ctx context.Context, ref string) (string, error) {
	if ref == "" {
		if s.OwnRun() == "" {
			return "", Usagef("outside a run, give a card's number or id, or a run's id")
		}
		return s.OwnRun(), nil
	}
	if run, err := s.FindRun(ctx, ref); run != nil {
		return run.ID, err
	}
	task, err := s.Card(ctx, ref)
	switch {
	case err != nil:
		return "", err
	case task.ID == s.OwnTask() && s.OwnRun() != "":
		return s.OwnRun(), nil // and not a later run, which is another worker's
	case task.State == wire.StateReady:
		return "", Exitf(ExitConflict, "#%d has no open run; `planboard claim %[1]d` starts one", task.Number)
	case task.Run == nil:
		return "", Exitf(ExitConflict, "#%d has no open run: it is in %s", task.Number, ColumnAndNote(task))
	}
	return task.Run.ID, nil
}

// LooksLikeID reports whether text could be a card's number or an id.
func LooksLikeID(text string) bool {
	_, err := strconv.Atoi(strings.TrimPrefix(text, "#"))
	return err == nil || idPattern.MatchString(text)
}
