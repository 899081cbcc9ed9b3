package queries

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Most of a list's cost is to read each column of each task and to encode it, and most tasks have not changed since they were
// last listed. So a server keeps the JSON of the latest, and asks the database only which rows are in a list.
const maxEncodedTasks, maxEncodedBytes = 5000, 8 << 10

// stamp names one state of a task's row: its id, its version and its xmin. Any change to the row gives it another xmin, whoever
// makes it. Only a restored database can use an xmin again, and hardly with the same version.
type stamp string

const stampField = `t.id || ' ' || t.version || ' ' || t.xmin AS stamp`

func (s stamp) taskID() string {
	id, _, _ := strings.Cut(string(s), " ")
	return id
}

// stampRow is a task of a list, with nothing that it says.
type stampRow struct {
	Stamp  stamp  `db:"stamp"`
	Rank   string `db:"rank"`
	Number int32  `db:"number"`
	Bytes  int    `db:"bytes"`
}

const stampFields = stampField + `, t.rank, t.number, octet_length(t.description) + octet_length(t.metadata::text) AS bytes`

// Size implements db.Sized.
func (r stampRow) Size() int { return r.Bytes }

func (r stampRow) position() position {
	return position{Rank: r.Rank, Number: r.Number}
}

// ListEncoded is List with each task as JSON, which the caller must not change.
func (s *Service) ListEncoded(ctx context.Context, by auth.Actor, planID string, filter wire.TaskFilter, paging wire.Paging) (list wire.List[json.RawMessage], err error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	if err != nil {
		return list, err
	}
	rows, next, err := listed(ctx, s.db.Querier, plan, stampFields, stampRow.position, filter, paging)
	if err != nil {
		return list, err
	}
	items, current, err := s.encode(ctx, rows)
	if current || err != nil {
		return wire.List[json.RawMessage]{Items: items, Next: next}, err
	}
	// A task changed between the two reads, and may no longer belong in the list. One read cannot disagree with itself.
	tasks, err := listIn(ctx, s.db.Querier, plan, filter, paging)
	list = wire.List[json.RawMessage]{Items: make([]json.RawMessage, len(tasks.Items)), Next: tasks.Next}
	for i := 0; err == nil && i < len(tasks.Items); i++ {
		list.Items[i], err = wire.Encode(tasks.Items[i])
	}
	return list, err
}

// encode returns the JSON of each row's task, unless one that it had to read is no longer current.
func (s *Service) encode(ctx context.Context, rows []stampRow) (items []json.RawMessage, current bool, err error) {
	items = make([]json.RawMessage, len(rows))
	missing := map[stamp]int{}
	var ids []string
	for i, row := range rows {
		var known bool
		if items[i], known = s.encoded.Get(row.Stamp); !known {
			missing[row.Stamp], ids = i, append(ids, row.Stamp.taskID())
		}
	}
	if len(ids) == 0 {
		return items, true, nil
	}
	var read []struct {
		store.TaskRow
		Stamp stamp `db:"stamp"`
	}
	if err := s.db.Select(ctx, &read, `SELECT `+store.AllFields+`, `+stampField+` FROM tasks t WHERE t.id = ANY ($1)`, ids); err != nil {
		return nil, false, fault.While("reading the tasks of a list", err)
	}
	for _, row := range read {
		i, wanted := missing[row.Stamp]
		if !wanted {
			continue
		}
		delete(missing, row.Stamp)
		if items[i], err = wire.Encode(row.Task()); err != nil {
			return nil, false, err
		}
		if len(items[i]) <= maxEncodedBytes {
			s.encoded.Add(row.Stamp, items[i])
		}
	}
	return items, len(missing) == 0, nil
}
