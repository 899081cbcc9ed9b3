package wire

// Watcher is a person who is told of the comments on a task.
type Watcher struct {
	PersonID string `json:"person_id" db:"person_id"`
	Name     string `json:"name"`
}

// Watchers are those who are told of a task.
type Watchers struct {
	Items    []Watcher `json:"items" doc:"By name; up to 1,000."`
	Reviewer string    `json:"reviewer" doc:"The person who gets its reviews, questions and requests first. Empty if they go to the plan's admins."`
	Named    bool      `json:"named" doc:"That is whom the task's own reviewer names. It is false also if that names no person who can write in the plan."`
}

// NoticeKind is something that a person may choose to be sent: a kind of inbox item, or their digest.
type NoticeKind string

// NoticeDigest is the daily list of all that needs a person.
const NoticeDigest NoticeKind = "digest"

// NoticeKinds lists every kind of notice.
var NoticeKinds = []NoticeKind{
	NoticeKind(InboxPermission), NoticeKind(InboxQuestion), NoticeKind(InboxReview), NoticeKind(InboxPlan), NoticeKind(InboxGaveUp),
	NoticeKind(InboxChangesRequested), NoticeKind(InboxAssigned), NoticeKind(InboxMention), NoticeKind(InboxComment), NoticeDigest,
}

// The channels by which a person can be told.
const (
	ChannelEmail = "email"
	ChannelPush  = "push"
)

// Channels lists every channel.
var Channels = []string{ChannelEmail, ChannelPush}

// Notifications says what a person is sent, and when.
type Notifications struct {
	Kinds      map[string][]NoticeKind `json:"kinds" doc:"What is sent by each channel, email and push. At first, every kind but digest."`
	Channels   []string                `json:"channels" doc:"The channels that this server has."`
	TimeZone   string                  `json:"time_zone" doc:"The zone of the three times; UTC at first."`
	QuietFrom  string                  `json:"quiet_from" doc:"Such as 22:00. Empty if there are no quiet hours."`
	QuietUntil string                  `json:"quiet_until" doc:"What came during the quiet hours is sent then, unless it has been dealt with."`
	DigestAt   string                  `json:"digest_at" doc:"When the digest goes, by the channels that have the kind digest; 08:00 at first."`
}

// NotificationsPatch changes what a person is sent. null puts a field back as it was at first.
type NotificationsPatch struct {
	Kinds      map[string][]NoticeKind `json:"kinds,omitempty" doc:"Replaces the list of each channel that it names. The kinds are permission, question, review, plan, gave_up, changes_requested, assigned, mention, comment and digest."`
	TimeZone   Optional[string]        `json:"time_zone,omitzero" doc:"Such as Europe/Berlin."`
	QuietFrom  Optional[string]        `json:"quiet_from,omitzero" doc:"Such as 22:00. Give or clear it together with quiet_until."`
	QuietUntil Optional[string]        `json:"quiet_until,omitzero"`
	DigestAt   Optional[string]        `json:"digest_at,omitzero"`
}
