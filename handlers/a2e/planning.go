package a2e

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/planboard-dev/planboard/handlers/decode"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// defaultStatus is what clients send when their caller names none, whatever the plan's columns are.
const defaultStatus = "backlog"

// planning returns the handler of a message whose fields decode into In. A client repeats a message under
// the same id, so that and its session are the idempotency key.
func planning[In, Out any](call func(*door, context.Context, auth.Actor, In) (Out, error)) func(*door, request) (any, error) {
	return func(d *door, req request) (any, error) {
		by, err := d.caller(req)
		if err != nil {
			return nil, err
		}
		var in In
		if err := decode.Known(req.body, &in); err != nil {
			return nil, err
		}
		ctx := req.http.Context()
		if req.ID != "" {
			encoded, _ := wire.Encode(in) // it came from JSON
			key := fmt.Sprintf("a2e:%x", sha256.Sum256([]byte(req.session.id+" "+req.ID)))
			ctx = journal.WithKey(ctx, key, fmt.Appendf(nil, "%s %s", req.Type, encoded))
		}
		out, err := call(d, ctx, by, in)
		if err != nil && fault.From(err).Code == "idempotency_key_reused" {
			err = fault.Invalid("id", "idempotency_key_reused", "was already used for a different message; give each new message its own")
		}
		return out, err
	}
}

type newPlan struct {
	Name        string   `json:"name"`
	Columns     []string `json:"columns"`
	Description string   `json:"description"`
}

type planMade struct {
	Success bool     `json:"success"`
	PlanID  string   `json:"plan_id"`
	Columns []string `json:"columns"`
}

func (d *door) createPlan(ctx context.Context, by auth.Actor, in newPlan) (planMade, error) {
	wanted := wire.NewPlan{Name: cmp.Or(in.Name, "default"), Description: in.Description}
	for _, name := range in.Columns {
		wanted.Columns = append(wanted.Columns, wire.ColumnSpec{Name: name})
	}
	plan, err := d.app.Plans.Create(ctx, by, wanted)
	return planMade{true, plan.ID, ownColumns(plan.Columns)}, err
}

// taskFields are those that adding and updating share. An empty one is not given.
type taskFields struct {
	PlanID   string   `json:"plan_id"`
	Status   string   `json:"status"`
	Assignee string   `json:"assignee"`
	Deps     []string `json:"deps"`
}

func (f taskFields) wire() wire.TaskFields {
	return wire.TaskFields{
		Status:   wire.Optional[string]{Value: f.Status, Given: f.Status != ""},
		Assignee: wire.Optional[string]{Value: f.Assignee, Given: f.Assignee != ""},
		Deps:     wire.Optional[[]string]{Value: f.Deps, Given: len(f.Deps) > 0},
	}
}

type newTask struct {
	taskFields
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Metadata    json.RawMessage `json:"metadata"`
}

type taskMade struct {
	taskWritten
	Status string `json:"status"`
}

func (d *door) addTask(ctx context.Context, by auth.Actor, in newTask) (taskMade, error) {
	if err := input.CheckFilled("plan_id", in.PlanID); err != nil {
		return taskMade{}, err
	}
	if in.Status = cmp.Or(in.Status, defaultStatus); in.Status == defaultStatus && by.RunID != "" {
		in.Status = "" // a follow-up may not name one
	}
	fields := in.wire()
	fields.Title, fields.Description = wire.Set(in.Title), wire.Set(in.Description)
	if in.Metadata != nil {
		fields.Metadata = wire.Set(in.Metadata)
	}
	task, err := d.app.Tasks.CreateLoosely(ctx, by, in.PlanID, fields)
	return taskMade{taskWritten{true, task.ID}, task.Status}, err
}

type taskChange struct {
	taskFields
	TaskID string `json:"task_id"`
	Commit string `json:"commit"`
}

type taskWritten struct {
	Success bool   `json:"success"`
	TaskID  string `json:"task_id"`
}

func (d *door) updateTask(ctx context.Context, by auth.Actor, in taskChange) (taskWritten, error) {
	_, err := d.app.Tasks.UpdateLoosely(ctx, by, in.PlanID, in.TaskID, wire.TaskPatch{TaskFields: in.wire(), Commit: in.Commit})
	if fault.Is(err, fault.KindNotFound) {
		return taskWritten{false, say.Cut(in.TaskID, input.MaxNameChars)}, nil
	}
	return taskWritten{true, in.TaskID}, err
}
