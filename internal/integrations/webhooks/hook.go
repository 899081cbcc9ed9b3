package webhooks

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const maxURLBytes = 2 << 10

// hook is a webhook's row.
type hook struct {
	PlanID        string             `db:"plan_id"`
	ID            string             `db:"id"`
	URL           string             `db:"url"`
	Secret        string             `db:"secret"`
	Format        wire.WebhookFormat `db:"format"`
	Events        pq.StringArray     `db:"events"`
	DigestHour    int                `db:"digest_hour"`
	Site          string             `db:"site"`
	PausedBecause string             `db:"paused_because"`
	Cursor        int64              `db:"cursor"`
	Told          pq.StringArray     `db:"told"`
	LookDue       bool               `db:"look_due"`
	Failures      int                `db:"failures"`
	NextAttemptAt time.Time          `db:"next_attempt_at"`
	CreatedAt     time.Time          `db:"created_at"`
}

const (
	hookFields = `plan_id, id, url, secret, format, events, digest_hour, site, paused_because, cursor, told,
		coalesce(next_look_at <= now(), false) AS look_due, failures, next_attempt_at, created_at`
	selectHooks = `SELECT ` + hookFields + ` FROM webhooks`
)

func (h hook) wire() wire.Webhook {
	w := wire.Webhook{
		ID: h.ID, PlanID: h.PlanID, URL: h.URL, Format: h.Format, Events: append([]string{}, h.Events...), DigestHour: h.DigestHour,
		Paused: h.PausedBecause != "", PausedBecause: h.PausedBecause, Failures: h.Failures, CreatedAt: h.CreatedAt.UTC(),
		Warnings: h.warnings(),
	}
	if h.Failures > 0 && !w.Paused {
		w.NextAttemptAt = new(h.NextAttemptAt.UTC())
	}
	return w
}

// wants reports whether the filter admits a type of event, or a kind of notice.
func (h hook) wants(kind string) bool {
	return len(h.Events) == 0 || slices.ContainsFunc(h.Events, func(pattern string) bool { return matches(pattern, kind) })
}

func matches(pattern, kind string) bool {
	start, wild := strings.CutSuffix(pattern, "*")
	return pattern == kind || wild && strings.HasPrefix(kind, start)
}

// warnings names the entries of the filter that would never fire. They are not refused, since a later version may have them.
func (h hook) warnings() []string {
	if len(h.Events) == 0 || h.isChat() {
		return nil
	}
	var types, unknown []string
	for _, kind := range wire.EventTypes {
		types = append(types, string(kind))
	}
	for _, pattern := range h.Events {
		if !slices.ContainsFunc(types, func(kind string) bool { return matches(pattern, kind) }) {
			unknown = append(unknown, pattern)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("no event is of the type %s; the types are %s", strings.Join(unknown, " or "), strings.Join(types, ", "))}
}

var (
	typePattern = regexp.MustCompile(`^(\*|[a-z_]+\.\*|[a-z]+([._][a-z]+)+)$`)
	anywhere    = Guard{netip.MustParsePrefix("0.0.0.0/0"), netip.MustParsePrefix("::/0")}
)

func (h *hook) clean(guard Guard) (err error) {
	h.URL = strings.TrimSpace(h.URL)
	if err := cmp.Or(guard.CheckURL("url", h.URL), input.CheckChoice("format", h.Format, wire.WebhookFormats)); err != nil {
		return err
	}
	if h.Events, err = input.CleanNames("events", h.Events); err != nil {
		return err
	}
	for i, pattern := range h.Events {
		field := fmt.Sprintf("events[%d]", i)
		if h.isChat() {
			err = input.CheckChoice(field, pattern, noticeKinds)
		} else if !typePattern.MatchString(pattern) {
			err = fault.Invalid(field, "invalid_value", "cannot be %s; give a type of event such as task.moved, or a family such as run.*", say.Quote(pattern))
		}
		if err != nil {
			return err
		}
	}
	_, err = input.Within("digest_hour", 0, 23)(h.DigestHour)
	return err
}
