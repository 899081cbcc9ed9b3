// Package notify tells people what has reached their inbox, wherever they are.
//
// Nothing is queued as text. The log wakes a person's queue on each channel, and one server then reads their inbox, and
// sends what that channel has not told them yet. So nothing is sent that has been dealt with, or that they may no longer see.
package notify

import (
	"context"
	"log/slog"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/queries/inbox"
)

// Channel is one way to reach people. Each has its own progress with each person, so that none waits for another.
type Channel interface {
	// Name is one of wire.Channels.
	Name() string
	// Audience is a query for the ids of the people whom it can reach.
	Audience() string
	// Send hands a message over. After an error, what it told of is sent again later, if that still needs the person.
	Send(ctx context.Context, to Person, m Message) error
}

// Person is whom a message is for.
type Person struct {
	ID    string `db:"person_id"`
	Email string `db:"email"`
	// StopCode is what Unsubscribe takes, for this person and channel.
	StopCode string `db:"stop_code"`
}

// Service keeps people's choices, and delivers by them.
type Service struct {
	db       *db.DB
	auth     *auth.Service
	inbox    *inbox.Service
	log      *slog.Logger
	channels []Channel
}

// New returns a Service. It sends only while Run runs.
func New(database *db.DB, a *auth.Service, box *inbox.Service, log *slog.Logger, channels ...Channel) *Service {
	return &Service{db: database, auth: a, inbox: box, log: log, channels: channels}
}
