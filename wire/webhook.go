package wire

import (
	"encoding/json"
	"time"
)

// WebhookFormat is what a webhook posts.
type WebhookFormat string

// The formats: each event as a WebhookMessage, or what needs a person as text for a chat.
const (
	FormatEvents  WebhookFormat = "events"
	FormatSlack   WebhookFormat = "slack"
	FormatDiscord WebhookFormat = "discord"
	// FormatText has the one field text, for a receiver that refuses Slack's others.
	FormatText WebhookFormat = "text"
)

// WebhookFormats lists every format.
var WebhookFormats = []WebhookFormat{FormatEvents, FormatSlack, FormatDiscord, FormatText}

// Webhook posts a plan's events to an address.
type Webhook struct {
	ID            string        `json:"id"`
	PlanID        string        `json:"plan_id"`
	URL           string        `json:"url"`
	Format        WebhookFormat `json:"format"`
	Events        []string      `json:"events"`
	DigestHour    int           `json:"digest_hour"`
	Paused        bool          `json:"paused"`
	PausedBecause string        `json:"paused_because,omitempty"`
	Failures      int           `json:"failures" doc:"Attempts that have failed since the last that did not."`
	NextAttemptAt *time.Time    `json:"next_attempt_at" doc:"When it tries again, after a failure."`
	Warnings      []string      `json:"warnings,omitempty" doc:"About entries of events that match no type of event."`
	CreatedAt     time.Time     `json:"created_at"`
	Secret        string        `json:"secret,omitempty" doc:"Signs each message. It is shown once, when the webhook is made."`
}

// NewWebhook makes a webhook, which starts with the plan's next event.
type NewWebhook struct {
	URL        string        `json:"url"`
	Format     WebhookFormat `json:"format,omitempty" doc:"events by default."`
	Events     []string      `json:"events,omitempty" doc:"Types such as task.moved or run.*; for the other formats, of blocked, permission, review, paused, cap and digest. All by default."`
	DigestHour Optional[int] `json:"digest_hour,omitzero" doc:"For a chat: the UTC hour of the daily digest; 8 by default."`
}

// WebhookPatch edits a webhook, and has it try again at once.
type WebhookPatch struct {
	URL        Optional[string]   `json:"url,omitzero"`
	Events     Optional[[]string] `json:"events,omitzero"`
	DigestHour Optional[int]      `json:"digest_hour,omitzero"`
	Paused     Optional[bool]     `json:"paused,omitzero" doc:"It keeps its place in the log meanwhile."`
}

// WebhookMessage is the body of a message in the events format.
type WebhookMessage struct {
	Type      EventType       `json:"type"`
	Timestamp time.Time       `json:"timestamp"`
	Data      json.RawMessage `json:"data"` // the Event
}

// Delivery is one message of a webhook.
type Delivery struct {
	ID            string     `json:"id"`
	MessageID     string     `json:"message_id" db:"message_id" doc:"The webhook-id header. It is the same in a redelivery."`
	Type          string     `json:"type"`
	Seq           int64      `json:"seq" doc:"Of its event, or 0 if it has none."`
	Delivered     bool       `json:"delivered"`
	Attempts      int        `json:"attempts"`
	Status        int        `json:"status" doc:"The HTTP status of the last attempt, or 0 if it got none."`
	Error         string     `json:"error" doc:"Why the last attempt failed."`
	CreatedAt     time.Time  `json:"created_at" db:"created_at"`
	LastAttemptAt *time.Time `json:"last_attempt_at" db:"last_attempt_at"`
}
