package imports

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/wire"
)

// memo is what a source last said of a task: the base of the next merge.
type memo struct {
	key    string
	hashes hashes
	planfile.Said
}

// hashes holds a digest of each of proposal.Fields.
type hashes []byte

func hashesOf(task wire.Task) hashes { return proposal.Digests(&task, proposal.Fields...) }

func (h hashes) of(f *proposal.Field) uint32 {
	if at := 4 * slices.Index(proposal.Fields, f); at+4 <= len(h) {
		return binary.BigEndian.Uint32(h[at:])
	}
	return f.Digest(new(board.BlankTask()))
}

func (h hashes) with(f *proposal.Field, digest uint32) (next hashes) {
	for _, other := range proposal.Fields {
		if other == f {
			next = binary.BigEndian.AppendUint32(next, digest)
		} else {
			next = binary.BigEndian.AppendUint32(next, h.of(other))
		}
	}
	return next
}

var links = []*proposal.Field{proposal.Deps, proposal.Parent}

// note returns the memo with what the file now says of a field. merged is the task that came of that.
func (m memo) note(f *proposal.Field, said, merged wire.Task) memo {
	m.hashes, m.Fields = m.hashes.with(f, f.Digest(&said)), maps.Clone(m.Fields)
	delete(m.Fields, f.Name)
	if f.Text(&said) != "" && (slices.Contains(links, f) || !f.Same(&said, &merged) && slices.Contains(proposal.Content, f)) {
		if m.Fields == nil {
			m.Fields = wire.Fields{}
		}
		m.Fields[f.Name] = board.AllFields(said)[f.Name]
	}
	return m
}

// firstMemo is the memo of a task that is just as its card says.
func firstMemo(key string, task wire.Task) memo {
	m := memo{key: key, hashes: hashesOf(task)}
	for _, f := range links {
		if f.Text(&task) != "" {
			m = m.note(f, task, task)
		}
	}
	return m
}

func memoFrom(r planfile.ImportedTask) memo {
	m := memo{key: r.Key, hashes: r.Hashes}
	_ = json.Unmarshal([]byte(r.Said), &m.Said) // it was checked before it was stored
	return m
}

func (a *applying) rowOf(taskID string, m memo) planfile.ImportedTask {
	r := planfile.ImportedTask{Source: a.source, Key: m.key, TaskID: taskID, Hashes: m.hashes, Said: asRaw(m.Said)}
	r.PlanID = a.tx.Plan.ID
	return r
}

func asRaw(value any) planfile.Raw {
	encoded, _ := wire.Encode(value) // plain values
	return planfile.Raw(encoded)
}

// valueIn returns a task with one field as some fields have it.
func valueIn(fields wire.Fields, f *proposal.Field) (task wire.Task, found bool) {
	value := fields[f.Name]
	return task, value != nil && json.Unmarshal([]byte(`{"`+f.Name+`":`+string(value)+`}`), &task) == nil
}

// replaceMemos stores the memos of some tasks, and keeps their earlier ones for an undo.
func (a *applying) replaceMemos(rows []planfile.ImportedTask) error {
	ids := make([]string, len(rows))
	for i, r := range rows {
		ids[i] = r.TaskID
	}
	err := a.tx.Exec(`
		WITH old AS (DELETE FROM imported_tasks WHERE task_id = ANY ($3) AND source = $4 RETURNING *)
		INSERT INTO replaced_imported_tasks (plan_id, import_id, task_id, key, hashes, said)
		SELECT $1, $2, id, key, hashes, said FROM unnest($3::text[]) AS t (id) LEFT JOIN old ON task_id = id`, a.tx.Plan.ID, a.record.ID, ids, a.source)
	if err != nil {
		return err
	}
	return a.tx.Copy("imported_tasks", rows)
}

// adoptMemo gives an exported memo the new plan's ids. card is its task, with the old ones.
func (a *applying) adoptMemo(r *planfile.ImportedTask, card wire.Task) {
	m := memoFrom(*r)
	for _, f := range links {
		said, found := valueIn(m.Fields, f)
		if !found {
			said = card
		}
		if f.Digest(&said) == m.hashes.of(f) {
			said = a.withNewIDs(said)
			m = m.note(f, said, said)
		}
	}
	for _, lane := range a.Lanes {
		if proposal.Digest(lane.ID) == hashes(r.Hashes).of(proposal.Column) {
			m.hashes = m.hashes.with(proposal.Column, proposal.Digest(a.renamer.ID(lane.ID)))
		}
	}
	for _, milestone := range a.Own.Records.Milestones {
		if proposal.Digest(milestone.ID) == hashes(r.Hashes).of(proposal.Milestone) {
			m.hashes = m.hashes.with(proposal.Milestone, proposal.Digest(a.renamer.ID(milestone.ID)))
		}
	}
	for i, comment := range m.Comments {
		m.Comments[i].ID = a.renamer.ID(comment.ID)
	}
	r.Hashes, r.Said = m.hashes, asRaw(m.Said)
}

func (a *applying) withNewIDs(task wire.Task) wire.Task {
	task.Deps, task.ParentID = slices.Clone(task.Deps), a.renamer.Ref(task.ParentID)
	for d, id := range task.Deps {
		task.Deps[d] = a.renamer.ID(id)
	}
	return task
}
