package charts

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/wire"
)

var logPage = db.Page{Rows: 1000, Bytes: 4 << 20}

// position says how far a plan's stored totals have followed its log.
type position struct {
	PlanID string `db:"id"`
	Epoch  int    `db:"epoch"`
	Cursor int64  `db:"cursor"`
	Head   int64  `db:"seq"`
}

func (p position) lag() int64 { return p.Head - p.Cursor }

// event is what charts need of one.
type event struct {
	Seq    int64          `json:"-"`
	TaskID string         `json:"-"`
	Type   wire.EventType `json:"type"`
	Action wire.Action    `json:"action"`
	At     time.Time      `json:"at"`
	Set    struct {
		State    wire.State `json:"state"`
		Archived *bool      `json:"archived"`
	} `json:"set"`
}

// mayMove passes over most of the events that move no card, without parsing them.
func mayMove(entry feed.Entry) bool {
	has := func(text string) bool { return bytes.Contains(entry.JSON, []byte(text)) }
	return entry.TaskID != "" && (entry.Type == wire.TaskPurged || has(`"state":`) || has(`"archived":`))
}

// readEvents returns the events between the cursor and the head that may move a card.
func readEvents(ctx context.Context, q db.Querier, at position) (events []event, err error) {
	for seq := at.Cursor; seq < at.Head; {
		page := db.Page{Rows: min(logPage.Rows, int(at.Head-seq)), Bytes: logPage.Bytes}
		entries, _, err := feed.ReadAfter(ctx, q, at.PlanID, at.Epoch, seq, page)
		if err != nil || len(entries) == 0 {
			return events, fault.While("reading the log for charts", err)
		}
		for _, entry := range entries {
			if seq = entry.Seq; !mayMove(entry) {
				continue
			}
			e := event{Seq: entry.Seq, TaskID: entry.TaskID}
			if err := json.Unmarshal(entry.JSON, &e); err != nil {
				return nil, err
			}
			events = append(events, e)
		}
	}
	return events, nil
}

// advance brings totals from the cursor to the head, and returns the cards that changed on the way, as they are now.
func advance(ctx context.Context, q db.Querier, at position, t totals) (map[string]*card, error) {
	events, err := readEvents(ctx, q, at)
	if err != nil {
		return nil, err
	}
	changed := map[string]*card{}
	for _, e := range events {
		changed[e.TaskID] = &card{TaskID: e.TaskID}
	}
	err = eachCard(ctx, q, at.PlanID, slices.Collect(maps.Keys(changed)), func(stored *card) {
		t.remove(stored)
		changed[stored.TaskID] = stored
	})
	if err != nil {
		return nil, err
	}
	for _, e := range events {
		changed[e.TaskID].apply(e)
	}
	for _, c := range changed {
		t.add(c)
	}
	return changed, nil
}
