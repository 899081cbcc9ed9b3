package feed_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

// renderer counts its renderings, each of which is the view's name and the seqs that it covers.
type renderer struct{ calls atomic.Int32 }

func (r *renderer) next(ctx context.Context, follower *feed.Follower, view string) string {
	rendering, err := follower.NextRendered(ctx, view, func(_ context.Context, batch *feed.Batch) ([]byte, error) {
		r.calls.Add(1)
		return fmt.Appendf(nil, "%s %d-%d", view, batch.Entries[0].Seq, batch.Last()), nil
	})
	if err != nil {
		return err.Error()
	}
	return string(rendering.Text)
}

// arrive waits until the feed has the plan's last event in memory.
func arrive(w *apptest.World, pacer *feed.Follower) {
	w.T.Helper()
	apptest.Try(readTo(w.Ctx, pacer, w.Mark())).OK(w.T)
}

func TestAnEventIsRenderedOnceForEachView(t *testing.T) {
	w := apptest.New(t)
	var r renderer
	var watching sync.WaitGroup
	got, want := make([]string, 200), make([]string, 200)
	for i := range got {
		follower, view := follow(w, since(1)), fmt.Sprint("view", i%10)
		want[i] = view + " 2-2"
		watching.Go(func() { got[i] = r.next(w.Ctx, follower, view) })
	}
	w.Card("a")
	watching.Wait()
	expect.Equal(t, "what each got", got, want)
	expect.Equal(t, "renderings", r.calls.Load(), 10)
}

func TestARenderingThatFailedIsTriedAgain(t *testing.T) {
	w := apptest.New(t)
	follower := follow(w, since(1))
	w.Card("a")
	fail := func(context.Context, *feed.Batch) ([]byte, error) { return nil, errors.New("failed") }
	apptest.Try(follower.NextRendered(w.Ctx, "all", fail)).Refused(t, "internal")
	expect.Equal(t, "the rendering", new(renderer).next(w.Ctx, follower, "all"), "all 2-2")
}

func TestFollowersThatAreBehindGetOneRenderingOfAllThatTheyMissed(t *testing.T) {
	w := apptest.New(t)
	var r renderer
	pacer := follow(w, since(1))
	for range 3 {
		w.Card("a")
		arrive(w, pacer)
	}
	for _, seq := range []int64{1, 2, 3} {
		follower := follow(w, since(seq))
		expect.Equal(t, "the rendering", r.next(w.Ctx, follower, "all"), "all 2-4")
		expect.Equal(t, "the follower's seq", follower.Seq(), 4)
	}
	expect.Equal(t, "renderings", r.calls.Load(), 1)
}

func TestARenderingIsNotHandedOutAfterAPurgeOrPastTheLimit(t *testing.T) {
	w := apptest.New(t)
	var r renderer
	pacer := follow(w, since(1))
	card := w.Card("a")
	arrive(w, pacer)
	render := func(view string) string { return r.next(w.Ctx, follow(w, since(1)), view) }

	render("all")
	render(strings.Repeat("large", 1<<20))
	render("all")
	expect.Equal(t, "renderings", r.calls.Load(), 3)

	expect.Equal(t, "the purge", w.Purge.Task(w.Ctx, w.Admin, card.ID), nil)
	arrive(w, pacer)
	expect.Equal(t, "the rendering", render("all"), "all 2-3")
}
