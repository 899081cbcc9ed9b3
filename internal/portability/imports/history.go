package imports

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"hash/maphash"
	"maps"
	"net/url"
	"reflect"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

var (
	taskFields = slices.Sorted(maps.Keys(board.AllFields(wire.Task{})))
	seed       = maphash.MakeSeed()
)

// history is what an export's events add up to.
type history struct {
	// tasks holds a hash of each field of each task, in the order of taskFields.
	tasks    map[string][]uint64
	comments map[commentKey]int64 // the seq of each one's event
	// cards holds the index of each task's card.
	cards map[string]int
}

type commentKey struct{ taskID, id string }

// arrive emits what the log lacks of a new task: all of it, or whatever its history does not add up to. So the
// events give the board even if the import has left a command out, or the file was edited.
func (h history) arrive(tx *journal.Tx, task wire.Task) {
	event := wire.Event{Type: wire.TaskCreated, TaskID: task.ID, Set: board.AllFields(task), Was: wire.Fields{}}
	for f, hash := range h.tasks[task.ID] {
		if event.Type = wire.TaskUpdated; maphash.Bytes(seed, event.Set[taskFields[f]]) == hash {
			delete(event.Set, taskFields[f])
		}
	}
	if len(event.Set) > 0 {
		tx.Emit(event)
	}
}

// replay copies an export's events into the new plan's log.
func (a *applying) replay() error {
	if !a.whole || len(a.Own.Events) == 0 {
		return nil
	}
	a.history = history{tasks: map[string][]uint64{}, comments: map[commentKey]int64{}}
	for some := range slices.Chunk(a.Own.Events, chunk) {
		for _, text := range some {
			var event wire.Event
			if err := json.Unmarshal([]byte(text), &event); err != nil {
				return err
			}
			if err := a.replayOne(event); err != nil {
				return err
			}
		}
		if err := a.advance(len(some)); err != nil {
			return err
		}
	}
	a.tx.Announce(wire.PlanUpdated) // it may have another name, or fewer commands, and is not archived
	return nil
}

func (a *applying) replayOne(event wire.Event) (err error) {
	planID := a.tx.Plan.ID
	event.TaskID, event.ActorID, event.At = a.renamer.ID(event.TaskID), a.vouched(event.ActorID), a.stamp(event.At)
	if _, onBoard := a.known[event.TaskID]; !onBoard && event.Type != wire.TaskPurged && (event.TaskID != "" || event.Set != nil) {
		event.Type, event.Set, event.Was, event.Data = wire.TaskBlanked, nil, nil, nil
	}
	a.renamer.Fields(event.Set, planID)
	a.renamer.Fields(event.Was, planID)
	var data wire.Fields
	if len(event.Data) > 0 && json.Unmarshal(event.Data, &data) == nil && data != nil {
		a.renamer.Fields(data, planID)
		if event.Data, err = wire.Encode(data); err != nil {
			return err
		}
	}
	if event.Type == wire.TaskPurged {
		event.Set = nil
	}
	a.tx.Replay(event)
	if id := ""; event.Type == wire.CommentAdded && json.Unmarshal(data["id"], &id) == nil {
		a.history.comments[commentKey{event.TaskID, id}] = a.tx.Plan.Seq
	}
	for f, name := range taskFields {
		if value := event.Set[name]; value != nil {
			if a.history.tasks[event.TaskID] == nil {
				a.history.tasks[event.TaskID] = make([]uint64, len(taskFields))
			}
			compact, _ := wire.Encode(value) // it has just been decoded
			a.history.tasks[event.TaskID][f] = maphash.Bytes(seed, compact)
		}
	}
	return nil
}

// loadRecords stores an export's runs, documents and files.
func (a *applying) loadRecords() error {
	if !a.whole {
		return nil
	}
	if len(a.Own.Records.ImportedTasks) > 0 {
		a.history.cards = make(map[string]int, len(a.ids))
		for i, id := range a.ids {
			a.history.cards[id] = i
		}
	}
	for field, list := range reflect.ValueOf(a.Own.Records).Fields() {
		rows := reflect.AppendSlice(reflect.Zero(field.Type), list) // a copy
		for i := range rows.Len() {
			a.adopt(rows.Index(i))
		}
		err := a.tx.Copy(field.Tag.Get("table"), rows.Interface())
		if reason, refused := db.RefusedRow(err); refused {
			return fault.Invalid("file", "invalid_file", "one of its %s is repeated, or names something that is not in the file (%s); export it again", field.Tag.Get("json"), reason)
		}
		if err != nil {
			return err
		}
	}
	// Where this server has no price, the file's estimate stands.
	return fault.While("pricing the file's runs", a.tx.Exec(store.Reprice+`r.plan_id = $1 AND `+store.HasPrice, a.tx.Plan.ID))
}

// adopt gives a record its new ids, and what a file does not carry.
func (a *applying) adopt(record reflect.Value) {
	record.FieldByName("PlanID").SetString(a.tx.Plan.ID)
	for _, name := range []string{"ID", "TaskID", "RunID", "DocID", "ThreadID"} {
		if id := record.FieldByName(name); id.Kind() == reflect.String {
			id.SetString(a.renamer.ID(id.String()))
		}
	}
	switch r := record.Addr().Interface().(type) {
	case *planfile.Run:
		r.CutoffAt, r.ClaimerID, r.SecretHash = r.LeaseExpiresAt, a.tx.By.CredentialID, []byte(rand.Text())
		if r.Outcome == nil {
			r.Outcome, r.EndedAt, r.Error = new(wire.Cancelled), &a.tx.Now, "it was still running when the plan was exported"
			_ = a.tx.EmitData(wire.RunEnded, r.TaskID, wire.RunEvent{RunID: r.ID, Agent: r.Agent, Kind: r.Kind, Attempt: r.Attempt, Outcome: *r.Outcome, Error: r.Error}) // plain values
		}
	case *planfile.Attachment:
		r.MediaType = tasks.MediaTypeOf(r.Content)
	case *planfile.Doc:
		r.TaskID, r.WriterID = a.renamer.Ref(r.TaskID), a.tx.By.CredentialID
	case *planfile.Milestone:
		r.CarriedTo = a.renamer.Ref(r.CarriedTo)
	case *planfile.View:
		if query, _ := url.ParseQuery(r.Query); query.Has("milestone") {
			query.Set("milestone", a.renamer.ID(query.Get("milestone")))
			r.Query = query.Encode()
		}
	case *planfile.ImportedTask:
		if i, inFile := a.history.cards[r.TaskID]; inFile { // else the table refuses it
			a.adoptMemo(r, a.oldLinks(i))
		}
	case *planfile.ImportedLanes:
		var lanes []planfile.Lane
		_ = json.Unmarshal([]byte(r.Lanes), &lanes) // the reader has checked it
		for i, lane := range lanes {
			lanes[i].ColumnID = a.renamer.ID(lane.ColumnID)
		}
		r.Lanes = asRaw(lanes)
	case *planfile.DocTask:
		var proposed planfile.Proposed
		_ = json.Unmarshal([]byte(r.Proposed), &proposed) // the reader has checked it
		proposed.Fields.ParentID.Value = a.renamer.ID(proposed.Fields.ParentID.Value)
		for d, id := range proposed.Fields.Deps.Value {
			proposed.Fields.Deps.Value[d] = a.renamer.ID(id)
		}
		encoded, _ := wire.Encode(proposed)
		r.Proposed = planfile.Raw(cmp.Or(string(encoded), "{}"))
	}
}

// oldLinks returns an exported card's links, with the ids that they have in the file.
func (a *applying) oldLinks(i int) (task wire.Task) {
	c := a.Cards[i]
	for _, other := range c.Needs {
		task.Deps = append(task.Deps, a.Cards[other].ID)
	}
	if c.Parent >= 0 {
		task.ParentID = &a.Cards[c.Parent].ID
	}
	return task
}
