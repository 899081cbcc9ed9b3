package queries

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

const maxDetailBytes = 4 << 20 // of comments, and of history

// Detail is a task with all that is around it, at one moment.
type Detail struct {
	Plan       journal.Plan
	Task       wire.Task
	Parent     []Card // none or one
	Deps       []Card
	Dependents []Card
	Subtasks   []Card
	Duplicates []Card
	// Milestones are the plan's, and MilestoneNames also has those that it has deleted, by id.
	Milestones     board.Milestones
	MilestoneNames map[string]string
	// Comments are the latest, oldest first. History is the latest events, newest first.
	Comments        []wire.Comment
	History         []wire.Event
	EarlierComments bool
	EarlierHistory  bool
}

// Detail returns a task, with up to recent of its latest comments and of its latest events.
func (s *Service) Detail(ctx context.Context, by auth.Actor, id string, recent int) (d Detail, err error) {
	err = s.db.Snapshot(ctx, func(q db.Querier) (err error) {
		if d.Task, err = store.Get(q.With(ctx), by, id); err != nil {
			return err
		}
		if d.Plan, err = journal.ReadPlan(ctx, q, by, d.Task.PlanID); err != nil {
			return err
		}
		if err := d.readRelatives(ctx, q); err != nil {
			return err
		}
		milestones, err := store.AllMilestones(q.With(ctx), d.Plan.ID)
		if err != nil {
			return err
		}
		d.Milestones, d.MilestoneNames = milestones.Live(), milestones.Names()
		return d.readActivity(ctx, q, db.Page{Rows: recent, Bytes: maxDetailBytes})
	})
	return d, err
}

func (d *Detail) readRelatives(ctx context.Context, q db.Querier) (err error) {
	for cards, which := range map[*[]Card]string{
		&d.Parent:     `t.id = (SELECT parent_id FROM tasks WHERE id = $1)`,
		&d.Deps:       `t.id = ANY (ARRAY(SELECT unnest(deps) FROM tasks WHERE id = $1))`,
		&d.Dependents: `t.id = ANY (ARRAY(SELECT task_id FROM task_deps WHERE dep_id = $1)) AND NOT t.archived`,
		&d.Duplicates: `t.duplicate_of ->> 'id' = $1`,
		&d.Subtasks:   `t.parent_id = $1 AND NOT t.archived`,
	} {
		if *cards, err = selectCards(ctx, q, which+` ORDER BY t.number LIMIT $2`, d.Task.ID, pager.MaxItems); err != nil {
			return err
		}
	}
	return nil
}

func (d *Detail) readActivity(ctx context.Context, q db.Querier, page db.Page) error {
	rows, more, err := db.SelectPage[store.CommentRow](ctx, q, page, `
		SELECT `+store.CommentFields+` FROM comments WHERE task_id = $1 ORDER BY seq DESC LIMIT $2`, d.Task.ID, page.Rows+1)
	if err != nil {
		return fault.While("reading the task's comments", err)
	}
	for _, r := range slices.Backward(rows) {
		d.Comments = append(d.Comments, r.Comment())
	}
	events, err := history(ctx, q, d.Task.ID, math.MaxInt64, wire.RunNoted, page) // notes would crowd out the rest
	d.History, d.EarlierHistory, d.EarlierComments = events.Items, events.Next != "", more
	if err != nil {
		return err
	}
	return d.useNamesOfToday(q.With(ctx))
}

// useNamesOfToday shows people as they are called now, since a name that they had may be another's.
func (d *Detail) useNamesOfToday(r db.Reader) error {
	var authors, actors []auth.Signature
	for _, comment := range d.Comments {
		authors = append(authors, auth.Signature{ID: comment.AuthorID, Name: comment.Author})
	}
	for _, event := range d.History {
		actors = append(actors, auth.Signature{ID: event.ActorID, Name: event.Actor})
	}
	names, err := auth.NamesToday(r, slices.Concat(authors, actors))
	for i, author := range authors {
		d.Comments[i].Author = cmp.Or(names[author], author.Name)
	}
	for i, actor := range actors {
		d.History[i].Actor = cmp.Or(names[actor], actor.Name)
	}
	return err
}

// Resolve returns the id of the task that a person means by a number such as #12, or by an id.
func (s *Service) Resolve(ctx context.Context, by auth.Actor, planID, field, ref string) (string, error) {
	if ident.Valid(ref) {
		return ref, nil
	}
	number, ok := input.ParseRef(ref)
	if !ok {
		return "", board.UnknownTask(field, ref)
	}
	list, err := s.List(ctx, by, planID, wire.TaskFilter{Q: board.Ref(number), Archived: wire.ArchivedAny}, wire.Paging{})
	if err != nil {
		return "", err
	}
	if len(list.Items) == 0 {
		return "", board.UnknownTask(field, board.Ref(number))
	}
	return list.Items[0].ID, nil
}
