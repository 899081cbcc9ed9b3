package inbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxCallsOfAKind    = 1000
	maxCommentsOfATask = 30
)

// Call is an item that a person can be notified of.
type Call struct {
	wire.InboxItem
	// Key changes only when it calls for them anew. The item's id also changes with edits.
	Key string
	// ReachesAt is when it became theirs. If it is Pending, it waits for its reviewer, and will be theirs then.
	ReachesAt time.Time
	Pending   bool
}

// Calls returns what has become a person's own since a moment and still needs them, by kind, with each comment apart. It
// leaves out what they did themselves, and what an import brought.
func (s *Service) Calls(ctx context.Context, person auth.Actor, after time.Time) (calls []Call, err error) {
	rows, err := s.rows(ctx, &reading{by: person, today: after, newsAfter: &after, ofAKind: maxCallsOfAKind, commentsOfATask: maxCommentsOfATask})
	for _, r := range rows {
		if slices.Contains(wire.NoticeKinds, wire.NoticeKind(r.Kind)) {
			calls = append(calls, Call{InboxItem: r.wire(), Key: r.key(), ReachesAt: *r.ReachesAt, Pending: r.Pending})
		}
	}
	return calls, err
}

func (r row) key() string {
	switch r.Kind {
	case wire.InboxMention, wire.InboxComment: // a mention turns back into a comment when a later one takes its place
		return fmt.Sprintf("words.%s.%d", r.TaskID, r.CalledAt.UnixMicro())
	case wire.InboxReview:
		return fmt.Sprintf("review.%s.%d", r.TaskID, r.CalledAt.UnixMicro())
	}
	return r.ID
}
