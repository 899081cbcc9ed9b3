package feed_test

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func since(seq int64) feed.Position { return feed.Position{Since: wire.Set(seq)} }

func follow(w *apptest.World, from feed.Position) *feed.Follower {
	w.T.Helper()
	follower := apptest.Try(w.Feed.Follow(w.Ctx, w.Admin, w.Plan.ID, from)).OK(w.T)
	w.T.Cleanup(follower.Close)
	return follower
}

// readTo returns the seqs that a follower is given, up to last.
func readTo(ctx context.Context, follower *feed.Follower, last int64) (seqs []int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, expect.Patience)
	defer cancel()
	for had := follower.Seq(); had < last; had = follower.Seq() {
		batch, err := follower.Next(ctx)
		if err != nil {
			return seqs, err
		}
		for _, entry := range batch.After(had) {
			seqs = append(seqs, entry.Seq)
		}
	}
	return seqs, nil
}

func counting(from, to int64) (seqs []int64) {
	for seq := from; seq <= to; seq++ {
		seqs = append(seqs, seq)
	}
	return seqs
}

func TestWhereAReaderMayStart(t *testing.T) {
	// The log has three events. The answer is how many of them the reader gets.
	from := func(position feed.Position) func(*apptest.World) (any, error) {
		return func(w *apptest.World) (any, error) {
			w.Card("a")
			w.Card("b")
			w.Mark()
			page, err := w.Feed.Read(w.Ctx, w.Admin, w.Plan.ID, position, wire.Paging{}, 0)
			follower, followErr := w.Feed.Follow(w.Ctx, w.Admin, w.Plan.ID, position)
			expect.Equal(w.T, "what following gives", apptest.Code(followErr), apptest.Code(err))
			if followErr == nil {
				defer follower.Close()
				expect.Equal(w.T, "what waits for a follower", follower.Behind(), int64(len(page.Items)))
			}
			return len(page.Items), err
		}
	}
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "the start", Answer: "3", Do: from(since(0))},
		{Name: "the middle", Answer: "1", Do: from(feed.Position{Since: wire.Set[int64](2), Epoch: 1})},
		{Name: "the head", Answer: "0", Do: from(since(3))},
		{Name: "now", Answer: "0", Do: from(feed.Position{})},
		{Name: "past the head", Refused: "log_reset", Do: from(since(4))},
		{Name: "another epoch", Refused: "log_reset", Do: from(feed.Position{Since: wire.Set[int64](1), Epoch: 2})},
		{Name: "before the start", Refused: "invalid_value", Field: "since", Do: from(since(-1))},
		{Name: "a plan that the reader cannot see", Refused: "not_found", Do: func(w *apptest.World) (any, error) {
			private := w.WithPlan(wire.NewPlan{Name: "private", Private: true})
			return w.Feed.Follow(w.Ctx, w.Agent("outsider"), private.Plan.ID, since(0))
		}},
	})
}

func TestEveryFollowerGetsEachEventOnceAndInOrder(t *testing.T) {
	w := apptest.New(t)
	servers := []*apptest.World{w, w.Beside()}
	const cards, last = 40, 41
	var followers []func() apptest.Answer[[]int64]
	for _, server := range servers {
		follower := follow(server, since(0))
		followers = append(followers, apptest.Meanwhile(func() ([]int64, error) { return readTo(w.Ctx, follower, last) }))
	}
	slow := follow(w, since(0))

	results := apptest.AtOnce(cards, func(i int) error {
		in := wire.NewTask{TaskFields: wire.TaskFields{Title: wire.Set("card")}}
		return apptest.Try(servers[i%2].Tasks.Create(w.Ctx, w.Admin, w.Plan.ID, in)).Err
	})
	expect.Equal(t, "results", results, map[string]int{"ok": cards})
	for _, seqs := range followers {
		expect.Equal(t, "a follower that kept up", seqs().OK(t), counting(1, last))
	}
	expect.Equal(t, "one that read nothing meanwhile", apptest.Try(readTo(w.Ctx, slow, last)).OK(t), counting(1, last))
	expect.Equal(t, "one that resumes", apptest.Try(readTo(w.Ctx, follow(w, since(17)), last)).OK(t), counting(18, last))
}

func TestAFollowerIsResetWhenTheLogIsPutBack(t *testing.T) {
	w := apptest.New(t)
	old := follow(w, feed.Position{})
	w.SQL(`UPDATE plans SET epoch = epoch + 1`)
	fresh := follow(w, feed.Position{})
	w.Card("a")
	apptest.Try(readTo(w.Ctx, old, 2)).Refused(t, "log_reset")
	expect.Equal(t, "one of the new epoch", apptest.Try(readTo(w.Ctx, fresh, 2)).OK(t), []int64{2})
}

func TestAWaitingReadEndsWithAnEventOrWithItsCaller(t *testing.T) {
	w := apptest.New(t)
	wait := func(ctx context.Context, seq int64) func() apptest.Answer[wire.List[json.RawMessage]] {
		answer := apptest.Meanwhile(func() (wire.List[json.RawMessage], error) {
			return w.Feed.Read(ctx, w.Admin, w.Plan.ID, since(seq), wire.Paging{}, time.Hour)
		})
		expect.Eventually(t, "the reader waits", func() bool { return w.Feed.Followers() == 1 })
		return answer
	}
	woken := wait(w.Ctx, 1)
	w.Card("a")
	expect.Contains(t, string(woken().OK(t).Items[0]), `"seq":2`, `"type":"task.created"`)

	ctx, leave := context.WithCancel(w.Ctx)
	left := wait(ctx, 2)
	leave()
	expect.Equal(t, "events for one who left", len(left().OK(t).Items), 0)
	expect.Equal(t, "followers", w.Feed.Followers(), 0)
}

func TestAServerTakesOnlySoManyFollowers(t *testing.T) {
	w := apptest.New(t)
	var leave func()
	for range 20_000 {
		leave = apptest.Try(w.Feed.Seat()).OK(t)
	}
	apptest.Try(w.Feed.Follow(w.Ctx, w.Admin, w.Plan.ID, feed.Position{})).Refused(t, "busy")
	leave()
	follow(w, feed.Position{})
	apptest.Try(w.Feed.Seat()).Refused(t, "busy")
}

func TestSkipToPassesOverEventsThatAreNotWanted(t *testing.T) {
	w := apptest.New(t)
	isComment := func(e feed.Entry) bool { return e.Type == wire.CommentAdded }
	early := follow(w, feed.Position{})
	skipped := apptest.Meanwhile(func() (bool, error) { return true, early.SkipTo(w.Ctx, isComment) })
	w.Card("a")
	w.Comment(w.Admin, w.Card("b").ID, "at last")
	skipped().OK(t)
	expect.Equal(t, "one that waited stands at", early.Seq(), w.Mark())

	late := follow(w, since(0))
	apptest.Done(late.SkipTo(w.Ctx, isComment)).OK(t)
	expect.Equal(t, "one that was behind stands at", late.Seq(), w.Mark())

	ctx, leave := context.WithCancel(w.Ctx)
	leave()
	expect.Equal(t, "with no further comment", late.SkipTo(ctx, isComment), context.Canceled)
}
