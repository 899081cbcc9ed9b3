package runner

import (
	"slices"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

func TestWhatWaitsForTheTurnsEndIsWhatTheCardThenSays(t *testing.T) {
	in := newInbox()
	in.add("", wire.Steering{Cursor: "1", Comments: []wire.Comment{
		{ID: "thread", Body: "first reply"}, {ID: "a", Body: "draft"}, {ID: "b", Body: "wrong card"},
	}})
	in.add("1", wire.Steering{Cursor: "2", Deleted: []string{"b"}, Comments: []wire.Comment{
		{ID: "thread", Body: "second reply"}, {ID: "a", Body: "edited", EditedAt: time.Now()},
	}})
	var got []string
	for _, comment := range in.undelivered().list {
		got = append(got, comment.Body)
	}
	if want := []string{"first reply", "second reply", "edited"}; !slices.Equal(got, want) {
		t.Errorf("the next prompt has %q, and should have %q", got, want)
	}
}
