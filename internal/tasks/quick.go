package tasks

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/quickadd"
	"github.com/planboard-dev/planboard/wire"
)

// Roster lists those whom @name may stand for in a plan.
type Roster func(ctx context.Context, by auth.Actor, planID string) ([]auth.Teammate, error)

// QuickAdd adds a task for each line of a text, all or none.
func (s *Service) QuickAdd(ctx context.Context, by auth.Actor, planID string, in wire.QuickAdd, roster Roster) (wire.List[wire.Task], error) {
	read, refused := ReadQuickAdd(ctx, by, planID, in, roster)
	var batch []wire.BatchTask
	for _, fields := range read {
		if fields.Status = wire.Set(in.Status); in.MilestoneID != "" {
			fields.MilestoneID = wire.Set(in.MilestoneID)
		}
		batch = append(batch, wire.BatchTask{TaskFields: fields})
	}
	return journal.Write(ctx, s.journal, accessToAdd(by, planID), func(tx *journal.Tx) (list wire.List[wire.Task], err error) {
		if err := cmp.Or(refused, checkCount("text", len(batch))); err != nil {
			return list, err
		}
		list.Items, err = create(tx, batch, unblamed)
		return list, err
	})
}

// ReadQuickAdd returns the fields that QuickAdd would give each task, but for its column and its milestone.
func ReadQuickAdd(ctx context.Context, by auth.Actor, planID string, in wire.QuickAdd, roster Roster) (read []wire.TaskFields, err error) {
	today, err := input.ReadToday(in.Today, time.Now())
	lines := strings.Count(strings.TrimSpace(in.Text), "\n") + 1
	err = cmp.Or(err, input.CheckFilled("text", in.Text), input.CheckText("text", in.Text, board.MaxTextBytes), checkCount("text", lines))
	if err != nil {
		return nil, err
	}
	if in.Literal {
		for _, line := range quickadd.Lines(in.Text) {
			read = append(read, wire.TaskFields{Title: wire.Set(line)})
		}
		return read, nil
	}
	var names []string
	if strings.Contains(in.Text, "@") && ident.Valid(planID) {
		team, err := roster(ctx, by, planID)
		if err != nil {
			return nil, err
		}
		for _, mate := range team {
			names = append(names, mate.Name)
		}
	}
	return quickadd.Read(in.Text, slices.Compact(names), today), nil
}

func unblamed(_ int, err error) error { return err }
