package share

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"github.com/a-h/templ"

	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/share"
	"github.com/planboard-dev/planboard/wire"
)

// frame is one message on a share's socket.
type frame struct {
	// Digest names the board that the page has once it has applied the frame.
	Digest string `json:"digest"`
	Build  string `json:"build,omitempty"`
	// Whole takes the place of the board. Otherwise Parts take that of the elements with their ids, and
	// the cards in Gone leave.
	Whole string   `json:"whole,omitempty"`
	Parts string   `json:"parts,omitempty"`
	Gone  []string `json:"gone,omitempty"`
}

func digest(shared wire.SharedBoard) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(shared) // neither can fail
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// scene is what a share shows at one moment, and the messages that bring a page to it. Its viewers get only
// the difference between scenes, so an event about something that is not shown tells them nothing.
type scene struct {
	board  wire.SharedBoard
	digest string
	whole  func() ([]byte, error)
	// delta is for a page that has the scene whose digest is from.
	from  string
	delta []byte
}

// newScene returns the scene that follows last, which may be nil, or last itself if nothing shown has changed.
func newScene(ctx context.Context, last *scene, shared wire.SharedBoard) (*scene, error) {
	s := &scene{board: shared, digest: digest(shared)}
	if last != nil && last.digest == s.digest {
		return last, nil
	}
	s.whole = sync.OnceValues(func() ([]byte, error) {
		whole, err := kit.Markup(ctx, views.Plans(shared))
		if err != nil {
			return nil, err
		}
		return wire.Encode(frame{Digest: s.digest, Whole: string(whole)})
	})
	if last == nil || !sameColumns(last.board, shared) {
		return s, nil
	}
	changed, gone := difference(last.board, shared)
	parts, err := kit.Markup(ctx, templ.Join(changed...))
	if err != nil {
		return nil, err
	}
	s.from = last.digest
	s.delta, err = wire.Encode(frame{Digest: s.digest, Parts: string(parts), Gone: gone})
	return s, err
}

func sameColumns(a, b wire.SharedBoard) bool {
	return slices.EqualFunc(a.Plans, b.Plans, func(a, b wire.SharedPlan) bool {
		return slices.EqualFunc(a.Columns, b.Columns, func(a, b wire.SharedColumn) bool {
			return a.ID == b.ID && a.Name == b.Name && a.Kind == b.Kind
		})
	})
}

// difference compares two boards that have the same columns.
func difference(before, after wire.SharedBoard) (changed []templ.Component, gone []string) {
	type placed struct {
		column string
		task   wire.SharedTask
	}
	old := map[string]placed{}
	for _, plan := range before.Plans {
		for _, column := range plan.Columns {
			for _, task := range column.Tasks {
				old[task.ID] = placed{column.ID, task}
			}
		}
	}
	for i, plan := range after.Plans {
		was := before.Plans[i]
		if plan.Name != was.Name || plan.Done != was.Done || plan.Total != was.Total {
			changed = append(changed, views.Head(plan))
		}
		for j, column := range plan.Columns {
			if column.Count != was.Columns[j].Count || len(column.Tasks) != len(was.Columns[j].Tasks) {
				changed = append(changed, views.Count(column))
			}
			for _, task := range column.Tasks {
				if !reflect.DeepEqual(old[task.ID], placed{column.ID, task}) {
					changed = append(changed, views.Card(task, column))
				}
				delete(old, task.ID)
			}
		}
	}
	for id := range old {
		gone = append(gone, "card-"+id)
	}
	return changed, gone
}
