package steps

import (
	"cmp"
	"container/list"
	"encoding/json"
	"fmt"

	"github.com/planboard-dev/planboard/wire"
)

// As with the log, a queue that grows too long keeps its start and its end.
const (
	headBytes   = 512 << 10
	tailBytes   = 1536 << 10
	reportBytes = 256 << 10
	// stepBytes is what a change is taken to weigh besides its texts.
	stepBytes = 100
)

// queue holds the changes that are not sent yet, one for each step.
type queue struct {
	head, tail part
	byID       map[string]*entry
	leftOver   *wire.StepChange // did not fit in the last report
	dropped    int              // from the start of tail
	gaps       int
	ready      chan struct{}
}

type part struct {
	entries list.List
	size    int
}

type entry struct {
	change wire.StepChange
	in     *part
}

func newQueue() queue { return queue{byID: map[string]*entry{}, ready: make(chan struct{}, 1)} }

func (q *queue) add(change wire.StepChange) {
	e := q.byID[change.ID]
	if e == nil {
		e = &entry{in: &q.tail}
		if q.tail.entries.Len() == 0 && q.head.size < headBytes || isKept(change) {
			e.in = &q.head
		}
		q.byID[change.ID] = e
		e.in.entries.PushBack(e)
	} else {
		e.in.size -= weight(e.change)
	}
	e.change = merge(e.change, change)
	e.in.size += weight(e.change)
	for q.tail.size > tailBytes {
		q.pop(&q.tail)
		q.dropped++
	}
	q.wake()
}

// isKept reports whether a step goes ahead of those that may be dropped.
func isKept(change wire.StepChange) bool {
	return change.Kind == wire.StepPermission || change.Kind == wire.StepPlan
}

func (q *queue) wake() {
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

func (q *queue) pop(from *part) wire.StepChange {
	e := from.entries.Remove(from.entries.Front()).(*entry)
	from.size -= weight(e.change)
	delete(q.byID, e.change.ID)
	return e.change
}

func (q *queue) take() (changes []wire.StepChange) {
	for size := 0; q.leftOver != nil || len(q.byID) > 0; q.leftOver = nil {
		if q.leftOver == nil {
			q.leftOver = new(q.next())
		}
		encoded, _ := json.Marshal(q.leftOver)
		if size += len(encoded); len(changes) > 0 && size > reportBytes || len(changes) == wire.MaxStepsAtOnce {
			q.wake()
			break
		}
		changes = append(changes, *q.leftOver)
	}
	return changes
}

func (q *queue) next() wire.StepChange {
	switch {
	case q.head.entries.Len() > 0:
		return q.pop(&q.head)
	case q.dropped == 0:
		return q.pop(&q.tail)
	}
	text := fmt.Sprintf("[planboard] %d steps are left out here, since they came faster than they could be stored.", q.dropped)
	q.dropped, q.gaps = 0, q.gaps+1
	return wire.StepChange{ID: fmt.Sprintf("gap%d", q.gaps), Kind: wire.StepMessage, Text: text}
}

func weight(change wire.StepChange) int {
	size := stepBytes + len(change.Title) + len(change.Text) + len(change.Append) + len(change.Command)
	for _, edit := range change.Edits {
		size += len(edit.Path) + len(edit.Old) + len(edit.New)
	}
	return size
}

// merge returns one change that does what two do.
func merge(first, then wire.StepChange) wire.StepChange {
	then.Kind, then.Status = cmp.Or(then.Kind, first.Kind), cmp.Or(then.Status, first.Status)
	then.Title, then.Tool = cmp.Or(then.Title, first.Title), cmp.Or(then.Tool, first.Tool)
	then.Text, then.Command = cmp.Or(then.Text, first.Text), cmp.Or(then.Command, first.Command)
	then.Append = first.Append + then.Append
	if then.Edits == nil {
		then.Edits = first.Edits
	}
	if then.Options == nil {
		then.Options = first.Options
	}
	return then
}
