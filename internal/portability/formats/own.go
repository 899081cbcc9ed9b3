package formats

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Own is what a planboard export has besides its cards and comments. All of it has been checked.
type Own struct {
	Plan    wire.Plan
	Policy  board.Policy
	DoneAt  map[string]*time.Time
	Records planfile.Records
	// Events are kept as the file has them, since decoded they are several times the size.
	Events []string
}

// decodeEach decodes the items of a list one at a time. An error names the item, and its line.
func decodeEach[T any](d *document, name string, list gjson.Result, fresh func() T, visit func(T, gjson.Result) error) error {
	if list.Exists() && !list.IsArray() {
		return damaged(d.lineOf(list), "%s must be a list", name)
	}
	i := 0
	for raw := range each(list) {
		item := fresh()
		err := json.Unmarshal([]byte(raw.Raw), item)
		if err == nil {
			err = visit(item, raw)
		}
		if i++; fault.Is(err, fault.KindTooLarge) {
			return err
		} else if err != nil {
			return damaged(d.lineOf(raw), "%s[%d]: %s", name, i-1, inWords(err))
		}
		if i > 10*MaxCards {
			return tooMany(10*MaxCards, name)
		}
	}
	return nil
}

func inWords(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "it"), say.Cut(wrong.Value, 40))
	}
	return say.Cut(input.Storable(err.Error()), 300)
}

func (b *Board) readOwn(d *document, top gjson.Result) error {
	o := objectOf(top)
	b.Format, b.Own, b.Exported = planfile.Name, &Own{DoneAt: map[string]*time.Time{}}, true
	if version := o.fields["version"].Int(); version < 1 || version > planfile.Version {
		return fault.Invalid("file", "unknown_version", "is an export of version %d, and this planboard reads up to %d; upgrade it", version, planfile.Version)
	}
	if err := b.readOwnPlan(o.fields["plan"].Raw); err != nil {
		return damaged(d.lineOf(o.fields["plan"]), "plan: %s", inWords(err))
	}
	comments := map[string][]wire.Comment{}
	err := decodeEach(d, "comments", o.fields["comments"], func() *wire.Comment { return &wire.Comment{AuthorKind: wire.Person} }, func(c *wire.Comment, _ gjson.Result) error {
		comments[c.TaskID] = append(comments[c.TaskID], *c)
		_, badName := input.CleanOptionalName("asks", c.Asks)
		return cmp.Or(checkID("id", c.ID), input.CheckStorable("author_id", c.AuthorID), input.CheckChoice("author_kind", c.AuthorKind, wire.ActorKinds),
			input.CheckText("answers", c.Answers, board.MaxTextBytes), badName, input.CheckChoice("delivery", cmp.Or(c.Delivery, wire.DeliveryDone), wire.DeliveryStates))
	})
	if err != nil {
		return err
	}
	numbers := map[int]bool{}
	err = decodeEach(d, "tasks", o.fields["tasks"], func() *planfile.Task { return &planfile.Task{Task: board.BlankTask()} }, func(task *planfile.Task, raw gjson.Result) error {
		if _, twice := b.Own.DoneAt[task.ID]; twice || numbers[task.Number] {
			return errors.New("has the id or the number of an earlier task")
		}
		numbers[task.Number], b.Own.DoneAt[task.ID] = true, task.DoneAt
		c := newCard(d.lineOf(raw))
		if err := b.readOwnTask(c, task.Task); err != nil {
			return err
		}
		c.Comments = comments[task.ID]
		delete(comments, task.ID)
		return b.add(c, nil)
	})
	if err != nil {
		return err
	}
	if len(comments) > 0 {
		b.Warnings.Add("comments on %d cards that are not in the file were left out", len(comments))
	}
	slices.SortStableFunc(b.Cards, func(x, y *Card) int { return cmp.Compare(x.Rank, y.Rank) })
	for i, c := range b.Cards {
		b.keys[c.Key] = i
	}
	records := reflect.ValueOf(&b.Own.Records).Elem()
	for field, list := range records.Fields() {
		name := field.Tag.Get("json")
		err := decodeEach(d, name, o.fields[name], func() any { return reflect.New(field.Type.Elem()).Interface() }, func(record any, _ gjson.Result) error {
			err := planfile.Check(record)
			list.Set(reflect.Append(list, reflect.ValueOf(record).Elem()))
			return err
		})
		if err != nil {
			return err
		}
	}
	b.Lacks["milestone"] = !o.fields["milestones"].Exists()
	if err := b.readOwnMilestones(); err != nil {
		return err
	}
	tasks := make([]*wire.Task, len(b.Cards))
	for i, c := range b.Cards {
		tasks[i] = &c.Task
	}
	b.Own.Records.FillInWork(tasks)
	if err := b.Own.Records.CheckRevisions(); err != nil {
		return damaged(d.lineOf(o.fields["documents"]), "%s", err)
	}
	return decodeEach(d, "events", o.fields["events"], func() *wire.Event { return new(wire.Event) }, func(event *wire.Event, raw gjson.Result) error {
		b.Own.Events = append(b.Own.Events, raw.Raw)
		return planfile.CheckEvent(*event, raw.Get("set").Raw, raw.Get("was").Raw)
	})
}

// readOwnMilestones ties each card to its milestone, once the records have been read.
func (b *Board) readOwnMilestones() error {
	byID := map[string]*Milestone{}
	for _, r := range b.Own.Records.Milestones {
		if !r.Deleted {
			fields := board.MilestoneFields(wire.Milestone{Name: r.Name, Start: r.Start, Due: r.Due})
			byID[r.ID] = &Milestone{NewMilestone: fields, ID: r.ID, Closed: wire.Set(r.ClosedAt != nil)}
			b.Milestones = append(b.Milestones, byID[r.ID])
		}
	}
	if len(b.Milestones) > board.MaxMilestones {
		return tooMany(board.MaxMilestones, "milestones")
	}
	for _, c := range b.Cards {
		if c.MilestoneID == nil {
			continue
		}
		if c.Milestone = byID[*c.MilestoneID]; c.Milestone == nil {
			return damaged(c.line, "milestone_id: is not one of the plan's milestones")
		}
	}
	return nil
}

func checkID(field, id string) error {
	if !ident.Valid(id) {
		return fault.Invalid(field, "invalid_value", "must be 12 hex digits")
	}
	return nil
}

func (b *Board) readOwnPlan(raw string) error {
	plan := &b.Own.Plan
	if err := json.Unmarshal([]byte(raw), plan); err != nil {
		return err
	}
	columns, err := board.Columns{}.Arrange(board.Columns(plan.Columns).Specs())
	if err != nil {
		return err
	}
	ids := map[string]bool{}
	for i, column := range plan.Columns {
		if ids[column.ID] || !ident.Valid(column.ID) {
			return fmt.Errorf("columns[%d] needs an id of its own", i)
		}
		columns[i].ID, columns[i].Implicit, ids[column.ID] = column.ID, column.Implicit, true
	}
	for _, column := range columns {
		b.LaneKeys[column.Name] = column.ID
	}
	b.Name, b.Description, b.Lanes = plan.Name, plan.Description, columns
	// Decoded as a patch, the settings meet the checks that any edit of them does.
	var patch wire.PlanPatch
	if err := json.Unmarshal([]byte(raw), &patch); err != nil {
		return err
	}
	b.Own.Policy, err = board.DefaultPolicy().Edit(patch)
	return err
}

func (b *Board) readOwnTask(c *Card, task wire.Task) (err error) {
	deps, parent := task.Deps, task.ParentID
	task.Deps, task.ParentID = blank.Deps, nil
	if c.Task, err = board.Recheck(task); err != nil {
		return err
	}
	c.Key = planfile.Key(task.ID)
	for _, id := range deps {
		c.needs = append(c.needs, planfile.Key(id))
	}
	if parent != nil {
		c.parent = planfile.Key(*parent)
	}
	// An archived card may be from a column that is gone.
	column, ok := board.Columns(b.Lanes).ByID(task.ColumnID)
	if !ok && !task.Archived {
		return errors.New("column_id: is not one of the plan's columns")
	} else if ok {
		c.Status = column.Name
	}
	return nil
}
