package tasks_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestOnlyItsAuthorChangesAComment(t *testing.T) {
	commented := func(w *apptest.World) wire.Comment {
		comment := w.Comment(w.Admin, w.Card("a").ID, "thw")
		w.Mark()
		return comment
	}
	edit := func(w *apptest.World, comment wire.Comment, body string) (any, error) {
		edited, err := w.Tasks.EditComment(w.Ctx, w.Admin, comment.ID, wire.CommentPatch{Body: body})
		return []any{edited.Body, !edited.EditedAt.IsZero()}, err
	}
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "an edit", Answer: "[the true]", Events: "comment.edited a", Do: func(w *apptest.World) (any, error) { return edit(w, commented(w), "the") }},
		{Name: "the same text", Answer: "[thw false]", Do: func(w *apptest.World) (any, error) { return edit(w, commented(w), "thw") }},
		{Name: "no text", Refused: "required", Field: "body", Do: func(w *apptest.World) (any, error) { return edit(w, commented(w), " ") }},
		{Name: "an admin is not its author", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			comment := w.Comment(w.Agent("coder"), w.Card("a").ID, "mine")
			w.Mark()
			return w.Tasks.DeleteComment(w.Ctx, w.Admin, comment.ID)
		}},
		{Name: "its card is archived", Refused: "task_archived", Do: func(w *apptest.World) (any, error) {
			comment := commented(w)
			apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, ref(w.Task(comment.TaskID)))).OK(w.T)
			w.Mark()
			return edit(w, comment, "the")
		}},
		{Name: "a deletion that is repeated under its key", Answer: "thw", Events: "comment.deleted a", Do: func(w *apptest.World) (any, error) {
			comment := commented(w)
			once := journal.WithKey(w.Ctx, comment.ID, []byte("same"))
			apptest.Try(w.Tasks.DeleteComment(once, w.Admin, comment.ID)).OK(w.T)
			gone, err := w.Tasks.DeleteComment(once, w.Admin, comment.ID)
			return gone.Body, err
		}},
		{Name: "one that is gone", Refused: "not_found", Events: "comment.deleted a", Do: func(w *apptest.World) (any, error) {
			comment := commented(w)
			apptest.Try(w.Tasks.DeleteComment(w.Ctx, w.Admin, comment.ID)).OK(w.T)
			return edit(w, comment, "the")
		}},
	})
}

func TestSearchMentionsAndRunsFollowAChangedComment(t *testing.T) {
	w := apptest.New(t).WithPlan(wire.NewPlan{Name: "release"})
	ana, ben, coder := w.Person("ana", wire.RoleMember), w.Person("ben", wire.RoleMember), w.Agent("coder")
	comment := w.Comment(w.Admin, w.Card("a").ID, "@ana use sqlite")
	run := w.Claim(coder).Run
	found := func(word string) int {
		expect.Equal(t, "indexing", w.Search.Fill(w.Ctx), nil)
		return len(apptest.Try(w.Search.Find(w.Ctx, w.Admin, wire.Search{Q: word}, wire.Paging{})).OK(t).Items)
	}
	told := func() (details []string) {
		for _, person := range []auth.Actor{ana, ben} {
			for _, item := range apptest.Try(w.Inbox.Read(w.Ctx, person, "")).OK(t).Items {
				details = append(details, person.Name+": "+item.Detail)
			}
		}
		return details
	}
	heard := func() []wire.Comment {
		return apptest.Try(w.Runs.Heartbeat(w.Ctx, coder, run.ID, wire.Heartbeat{})).OK(t).Comments
	}
	expect.Equal(t, "before", []int{found("sqlite"), len(told()), len(heard())}, []int{1, 1, 0})

	edited := apptest.Try(w.Tasks.EditComment(w.Ctx, w.Admin, comment.ID, wire.CommentPatch{Body: "@ben use postgres"})).OK(t)
	expect.Equal(t, "hits", []int{found("sqlite"), found("postgres")}, []int{0, 1})
	expect.Equal(t, "the inboxes", told(), []string{"ben: @ben use postgres"})
	expect.Equal(t, "the run's news", heard(), []wire.Comment{edited})
	expect.Equal(t, "its next news", len(heard()), 0)

	apptest.Try(w.Tasks.DeleteComment(w.Ctx, w.Admin, comment.ID)).OK(t)
	expect.Equal(t, "after", []int{found("postgres"), len(told())}, []int{0, 0})
}
