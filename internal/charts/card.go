package charts

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// stage is where a task stands, as charts tell states apart. Its values are stored.
type stage uint8

const (
	absent stage = iota // not made yet, closed, or archived unfinished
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

// step is a task entering a stage.
type step struct {
	at     int64 // Unix seconds
	to     stage
	undoes bool // it takes the step before it back
}

// A step is stored as four bytes of time, and one that holds the stage and undoBit.
const (
	stepBytes = 5
	undoBit   = 1 << 7
)

// card is what charts know of one task.
type card struct {
	TaskID   string `db:"task_id"`
	FirstSeq int64  `db:"first_seq"`
	Stage    stage  `db:"stage"`
	Archived bool   `db:"archived"`
	Steps    []byte `db:"steps"`
}

func (c *card) shown() stage {
	if c.Archived && c.Stage != done {
		return absent
	}
	return c.Stage
}

// apply takes in an event. A purged card is left with no steps, as if it had never been.
func (c *card) apply(e event) {
	if e.Type == wire.TaskPurged {
		*c = card{TaskID: c.TaskID}
		return
	}
	before := c.shown()
	if e.Set.State != "" {
		c.Stage = stages[e.Set.State]
	}
	if e.Set.Archived != nil {
		c.Archived = *e.Set.Archived
	}
	if c.FirstSeq == 0 {
		c.FirstSeq = e.Seq
	}
	if c.shown() != before {
		doneAgain := e.Type == wire.TaskRestored && c.shown() == done // it was closed when it was done
		c.addStep(e.At, c.shown(), e.Action == wire.ActionUndo || doneAgain)
	}
}

func (c *card) addStep(at time.Time, to stage, undoes bool) {
	move := byte(to)
	if undoes {
		move |= undoBit
	}
	seconds := min(max(at.Unix(), 1), math.MaxUint32)
	c.Steps = append(binary.BigEndian.AppendUint32(c.Steps, uint32(seconds)), move)
}

func (c *card) steps() iter.Seq[step] {
	return func(yield func(step) bool) {
		for packed := range slices.Chunk(c.Steps, stepBytes) {
			at, move := binary.BigEndian.Uint32(packed), packed[4]
			if !yield(step{at: int64(at), to: stage(move &^ undoBit), undoes: move&undoBit != 0}) {
				return
			}
		}
	}
}

func (c *card) career() (career career) {
	for s := range c.steps() {
		career.take(s)
	}
	return career
}

// span is when work on a task started and finished. A time of 0 is never.
type span struct{ started, finished int64 }

// cycleTime is in seconds.
func (s span) cycleTime() int32 { return int32(min(max(s.finished-s.started, 0), math.MaxInt32)) }

func (s span) hasCycleTime() bool { return s.started != 0 && s.finished != 0 }

// career is what became of one task.
type career struct {
	span
	stage stage
	// whenDone is the span that it had when it last left done, if wasDone. An undo brings that back.
	whenDone span
	wasDone  bool
	// justStarted means that its last step was the one that started it.
	justStarted bool
}

func (c *career) take(s step) {
	if c.stage == done {
		c.whenDone, c.wasDone = c.span, true
	}
	working := s.to == active || s.to == review
	starts := working && c.started == 0
	c.finished = 0
	switch {
	case s.undoes && s.to == done && c.wasDone:
		c.span = c.whenDone
	case s.to == done && c.stage != absent: // a task that was made done was not finished here
		c.finished = s.at
	case s.undoes && c.justStarted && !working:
		c.started = 0
	case starts:
		c.started = s.at
	}
	c.stage, c.justStarted = s.to, starts
}

func (c career) ageing() bool { return c.started != 0 && c.stage > backlog && c.stage < done }
