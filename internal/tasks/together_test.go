package tasks_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// The board is small, so that the writes of one transaction keep meeting the rows that were read ahead for them.
func TestWritesThatShareATransactionComeOutAsTheyWouldOneByOne(t *testing.T) {
	const writers, each = 16, 20
	together := apptest.New(t)
	cards := smallBoard(together)
	var writing sync.WaitGroup
	for writer := range writers {
		writing.Go(func() {
			for n := writer * each; n < (writer+1)*each; n++ {
				if err := numberedWrite(together, cards, n); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writing.Wait()

	alone := together.WithPlan(wire.NewPlan{Name: "alone"})
	cards = smallBoard(alone)
	var last string
	for _, event := range together.Events() {
		if n, err := strconv.Atoi(event.Actor); err == nil && event.Actor != last {
			expect.Equal(t, "a write alone", numberedWrite(alone, cards, n), nil)
		}
		last = event.Actor
	}
	got, want := boardAfterEachEvent(together), boardAfterEachEvent(alone)
	expect.Equal(t, "how many events", len(got), len(want))
	for i := range want {
		expect.Equal(t, fmt.Sprint("the board after event ", i), got[i], want[i])
	}
	stored := apptest.Try(together.Queries.List(together.Ctx, together.Admin, together.Plan.ID, wire.TaskFilter{}, wire.Paging{Limit: 1000})).OK(t)
	expect.Equal(t, "the rows, against the log", stored.Items, together.Cards())
}

func smallBoard(w *apptest.World) (cards []wire.Task) {
	for i := range 20 {
		var deps []wire.Task
		if i%4 == 3 {
			deps = cards[i-2:]
		}
		cards = append(cards, w.Card(fmt.Sprint("card ", i), apptest.After(deps...)))
	}
	return cards
}

// numberedWrite makes the write that n stands for, under that number as a name.
func numberedWrite(w *apptest.World, cards []wire.Task, n int) (err error) {
	random := rand.New(rand.NewPCG(17, uint64(n)))
	by := w.Admin
	by.Name = strconv.Itoa(n)
	picked := random.Perm(len(cards))
	card, other := tasks.Ref{ID: cards[picked[0]].ID}, cards[picked[1]].ID
	status := []string{"backlog", "todo", "done"}[random.IntN(3)]
	switch random.IntN(9) {
	case 0, 1, 2:
		_, err = w.Tasks.Move(w.Ctx, by, card, wire.Move{After: other})
	case 3:
		_, err = w.Tasks.Move(w.Ctx, by, card, wire.Move{Before: other})
	case 4:
		_, err = w.Tasks.Move(w.Ctx, by, card, wire.Move{Status: status})
	case 5:
		_, err = w.Tasks.Update(w.Ctx, by, card, wire.TaskPatch{TaskFields: wire.TaskFields{Status: wire.Set(status), Priority: wire.Set(n)}})
	case 6:
		_, err = w.Tasks.Update(w.Ctx, by, card, wire.TaskPatch{TaskFields: wire.TaskFields{Title: wire.Set(by.Name)}})
	case 7:
		_, err = w.Tasks.Create(w.Ctx, by, w.Plan.ID, wire.NewTask{TaskFields: wire.TaskFields{Title: wire.Set(by.Name), Status: wire.Set(status)}})
	case 8:
		_, err = w.Tasks.Comment(w.Ctx, by, card, wire.NewComment{Body: by.Name})
	}
	return err
}

func boardAfterEachEvent(w *apptest.World) (boards []string) {
	cards := map[string]wire.Task{}
	for _, event := range w.Events() {
		cards[event.TaskID] = apptest.Try(cards[event.TaskID].With(event.Set)).OK(w.T)
		inOrder := slices.SortedFunc(maps.Values(cards), func(a, b wire.Task) int {
			return cmp.Or(cmp.Compare(a.Status, b.Status), cmp.Compare(a.Rank, b.Rank))
		})
		boards = append(boards, apptest.Join(inOrder, func(card wire.Task) string {
			return fmt.Sprintf("#%d/%d:%s,%s,%d", card.Number, card.Version, card.Title, card.State, card.Priority)
		}))
	}
	return boards
}
