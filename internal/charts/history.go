package charts

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/wire"
)

// stage is where a task stands, as charts tell states apart.
type stage uint8

const (
	absent stage = iota // not made yet, or archived unfinished
	backlog
	ready
	active
	review
	blocked
	done
	stageCount
)

var stages = map[wire.State]stage{
	wire.StateBacklog: backlog, wire.StateWaiting: ready, wire.StateReady: ready, wire.StateActive: active,
	wire.StateRunning: active, wire.StateReview: review, wire.StateBlocked: blocked, wire.StateDone: done,
}

type tally [stageCount]int

func (t tally) wire() wire.Stages {
	return wire.Stages{Backlog: t[backlog], Ready: t[ready], Active: t[active], Review: t[review], Blocked: t[blocked], Done: t[done]}
}

// step is one task entering a stage. A history holds millions, so it is packed into 8 bytes.
type step struct {
	at   uint32 // Unix seconds
	move uint32
}

// A move holds the task, then whether the step takes another back, then the stage.
const (
	stageBits = 3
	undoBit   = 1 << stageBits
	taskShift = stageBits + 1
)

func stepOf(at time.Time, task uint32, to stage) step {
	return step{at: uint32(max(at.Unix(), 1)), move: task<<taskShift | uint32(to)}
}

func (s step) undoes() bool { return s.move&undoBit != 0 }

// task is an index into the history's ids.
func (s step) task() uint32 { return s.move >> taskShift }

func (s step) to() stage { return stage(s.move & (1<<stageBits - 1)) }

// tracked is a task as of the last event that was read.
type tracked struct {
	stage    stage
	archived bool
}

func (t tracked) shown() stage {
	if t.archived && t.stage != done {
		return absent
	}
	return t.stage
}

// taskKey is an id as a number, which a map holds in far less room.
type taskKey uint64

func keyOf(id string) taskKey {
	key, _ := strconv.ParseUint(id, 16, 64) // the log holds only ids
	return taskKey(key)
}

// history is what charts need of a plan's log. It only grows, so a copy's slices can be read without a lock.
type history struct {
	epoch int
	seq   int64
	steps []step
	ids   []taskKey
	tasks []tracked
	index map[taskKey]uint32
}

func (h *history) bytes() int { return 8*cap(h.steps) + 40*len(h.tasks) }

type logged struct {
	Seq    int64  `db:"seq"`
	TaskID string `db:"task_id"`
	Body   []byte `db:"body"`
}

func (l logged) Size() int { return len(l.Body) }

// catchUp reads the log up to head. After an error it keeps what it has read.
func (h *history) catchUp(ctx context.Context, q db.Querier, planID string, head int64) error {
	page := db.Page{Rows: 1000, Bytes: 4 << 20}
	// At once, since growing by copies would hold the steps twice. Most events of a long log are steps.
	h.steps = slices.Grow(h.steps, int(min(max(head-h.seq, 0), 1<<22)))
	for h.seq < head {
		last := min(head, h.seq+int64(page.Rows))
		// Bodies are parsed here: Postgres refuses to look inside JSON that has \u0000 anywhere in it.
		events, more, err := db.SelectPage[logged](ctx, q, page, `
			SELECT seq, task_id, body FROM events
			WHERE plan_id = $1 AND seq > $2 AND seq <= $3 AND task_id IS NOT NULL
			  AND (body::text LIKE '%"state":%' OR body::text LIKE '%"archived":%' OR type = 'task.purged')
			ORDER BY seq`, planID, h.seq, last)
		if err != nil {
			return err
		}
		for _, event := range events {
			if err := h.add(event); err != nil {
				return err
			}
		}
		if !more {
			h.seq = last
		}
	}
	return nil
}

func (h *history) add(l logged) error {
	var event struct {
		Type   wire.EventType `json:"type"`
		Action wire.Action    `json:"action"`
		At     time.Time      `json:"at"`
		Set    struct {
			State    wire.State `json:"state"`
			Archived *bool      `json:"archived"`
		} `json:"set"`
	}
	if err := json.Unmarshal(l.Body, &event); err != nil {
		return err
	}
	h.seq = l.Seq
	key := keyOf(l.TaskID)
	i, known := h.index[key]
	if !known {
		i = uint32(len(h.tasks))
		h.index[key], h.ids, h.tasks = i, append(h.ids, key), append(h.tasks, tracked{})
	}
	task := &h.tasks[i]
	before := task.shown()
	if event.Set.State != "" {
		task.stage = stages[event.Set.State]
	}
	if event.Set.Archived != nil {
		task.archived = *event.Set.Archived
	}
	if event.Type == wire.TaskPurged {
		task.stage = absent
	}
	if task.shown() == before {
		return nil
	}
	s := stepOf(event.At, i, task.shown())
	if event.Action == wire.ActionUndo {
		s.move |= undoBit
	}
	h.steps = append(h.steps, s)
	return nil
}
