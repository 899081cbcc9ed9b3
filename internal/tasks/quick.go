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
func (s *Service) QuickAdd(ctx context.Context, by auth.Actor, planID string, in wire.QuickAdd, roster Roster) (none wire.List[wire.Task], _ error) {
	var names []string
	if strings.Contains(in.Text, "@") && ident.Valid(planID) {
		team, err := roster(ctx, by, planID)
		if err != nil {
			return none, err
		}
		for _, mate := range team {
			names = append(names, mate.Name)
		}
	}
	today, refused := input.ReadToday(in.Today, time.Now())
	refused = cmp.Or(refused, input.CheckFilled("text", in.Text), input.CheckText("text", in.Text, board.MaxTextBytes))
	if lines := strings.Count(strings.TrimSpace(in.Text), "\n") + 1; refused == nil {
		refused = checkCount("text", lines)
	}
	var batch []wire.BatchTask
	if refused == nil {
		for _, fields := range quickadd.Read(in.Text, slices.Compact(names), today) {
			fields.Status = wire.Set(in.Status)
			batch = append(batch, wire.BatchTask{TaskFields: fields})
		}
	}
	return journal.Write(ctx, s.journal, accessToAdd(by, planID), func(tx *journal.Tx) (list wire.List[wire.Task], err error) {
		if err := cmp.Or(refused, checkCount("text", len(batch))); err != nil {
			return list, err
		}
		list.Items, err = create(tx, batch, unblamed)
		return list, err
	})
}

func unblamed(_ int, err error) error { return err }
