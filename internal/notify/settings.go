package notify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

const usualDigestAt clock = "08:00"

// choices are what a person has set. The zero value is what everyone starts with.
type choices struct {
	Kinds      map[string][]wire.NoticeKind `json:"kinds,omitempty"`
	TimeZone   string                       `json:"time_zone,omitempty"`
	QuietFrom  clock                        `json:"quiet_from,omitempty"`
	QuietUntil clock                        `json:"quiet_until,omitempty"`
	DigestAt   clock                        `json:"digest_at,omitempty"`
}

func (c choices) kindsOn(channel string) []wire.NoticeKind {
	if chosen, set := c.Kinds[channel]; set {
		return chosen
	}
	return slices.DeleteFunc(slices.Clone(wire.NoticeKinds), func(kind wire.NoticeKind) bool { return kind == wire.NoticeDigest })
}

func (c choices) wants(channel string, kind wire.NoticeKind) bool {
	return slices.Contains(c.kindsOn(channel), kind)
}

func (c *choices) edit(patch wire.NotificationsPatch) error {
	for _, channel := range slices.Sorted(maps.Keys(patch.Kinds)) {
		if err := c.choose(channel, patch.Kinds[channel]); err != nil {
			return err
		}
	}
	if patch.TimeZone.Given {
		c.TimeZone = patch.TimeZone.Or("UTC")
		if _, err := input.ReadZone("time_zone", c.TimeZone); err != nil {
			return err
		}
	}
	err := cmp.Or(c.QuietFrom.edit("quiet_from", patch.QuietFrom), c.QuietUntil.edit("quiet_until", patch.QuietUntil), c.DigestAt.edit("digest_at", patch.DigestAt))
	switch {
	case err != nil:
		return err
	case c.QuietFrom == "" && c.QuietUntil != "":
		return fault.Invalid("quiet_from", "required", "is needed, since the quiet hours have an end; give both times, or neither")
	case c.QuietFrom != "" && c.QuietUntil == "":
		return fault.Invalid("quiet_until", "required", "is needed, since the quiet hours have a start; give both times, or neither")
	case c.QuietFrom != "" && c.QuietFrom == c.QuietUntil:
		return fault.Invalid("quiet_until", "invalid_value", "must differ from the start; to be sent nothing, choose no kinds")
	}
	return nil
}

// choose sets what a channel sends. A nil list puts back the usual one.
func (c *choices) choose(channel string, kinds []wire.NoticeKind) error {
	if err := input.CheckChoice("kinds", channel, wire.Channels); err != nil {
		return err
	}
	for i, kind := range kinds {
		if err := input.CheckChoice(fmt.Sprintf("kinds.%s[%d]", channel, i), kind, wire.NoticeKinds); err != nil {
			return err
		}
	}
	if kinds == nil {
		delete(c.Kinds, channel)
		return nil
	}
	if c.Kinds == nil {
		c.Kinds = map[string][]wire.NoticeKind{}
	}
	c.Kinds[channel] = slices.DeleteFunc(slices.Clone(wire.NoticeKinds), func(kind wire.NoticeKind) bool { return !slices.Contains(kinds, kind) })
	return nil
}

func (s *Service) show(c choices) wire.Notifications {
	shown := wire.Notifications{
		Kinds: map[string][]wire.NoticeKind{}, Channels: []string{}, TimeZone: c.zone().String(),
		QuietFrom: string(c.QuietFrom), QuietUntil: string(c.QuietUntil), DigestAt: string(c.digestAt()),
	}
	for _, channel := range wire.Channels {
		shown.Kinds[channel] = c.kindsOn(channel)
	}
	for _, channel := range s.channels {
		shown.Channels = append(shown.Channels, channel.Name())
	}
	return shown
}

// Settings returns what the actor is sent, and when.
func (s *Service) Settings(ctx context.Context, by auth.Actor) (wire.Notifications, error) {
	if err := by.OwnsAccount(); err != nil {
		return wire.Notifications{}, err
	}
	var stored db.JSON[choices]
	_, err := s.db.Find(ctx, &stored, `SELECT settings FROM notice_settings WHERE person_id = $1`, by.ID)
	return s.show(stored.V), fault.While("reading the settings for notifications", err)
}

// Update changes what the actor is sent, and when.
func (s *Service) Update(ctx context.Context, by auth.Actor, patch wire.NotificationsPatch) (wire.Notifications, error) {
	if err := by.OwnsAccount(); err != nil {
		return wire.Notifications{}, err
	}
	return s.update(ctx, by.ID, patch)
}

func (s *Service) update(ctx context.Context, personID string, patch wire.NotificationsPatch) (wire.Notifications, error) {
	var stored db.JSON[choices]
	err := s.db.Write(ctx, func(q db.Querier) error {
		_, err := q.Find(ctx, &stored, `
			INSERT INTO notice_settings (person_id) VALUES ($1) ON CONFLICT (person_id) DO UPDATE SET updated_at = now() RETURNING settings`, personID)
		if err != nil {
			return err
		}
		if err := stored.V.edit(patch); err != nil {
			return err
		}
		return q.Exec(ctx, `UPDATE notice_settings SET settings = $2 WHERE person_id = $1`, personID, stored)
	})
	if err == nil { // the quiet hours or the digest may now end or come sooner
		err = s.db.Exec(ctx, `
			UPDATE notice_queues SET due_at = least(due_at, now())
			WHERE person_id = $1 AND channel IN (SELECT channel FROM notice_queues WHERE person_id = $1 ORDER BY channel FOR NO KEY UPDATE)`, personID)
	}
	return s.show(stored.V), err
}

// Subscription is whose messages a Person's StopCode stops, and on which channel.
type Subscription struct {
	Person
	Channel string `db:"channel"`
}

// Subscription returns what a code would stop, and changes nothing.
func (s *Service) Subscription(ctx context.Context, code string) (found Subscription, err error) {
	known, err := s.db.Find(ctx, &found, `
		SELECT person_id, email, stop_code, channel FROM notice_queues q JOIN people p ON p.id = q.person_id WHERE stop_code = $1`, input.Storable(code))
	if err == nil && !known {
		err = fault.Forbidden("link_invalid", "this link is incomplete, or no longer works; sign in, and choose what you are sent on your profile")
	}
	return found, err
}

// Unsubscribe stops every kind on a code's channel.
func (s *Service) Unsubscribe(ctx context.Context, code string) (Subscription, error) {
	found, err := s.Subscription(ctx, code)
	if err == nil {
		_, err = s.update(ctx, found.ID, wire.NotificationsPatch{Kinds: map[string][]wire.NoticeKind{found.Channel: {}}})
	}
	return found, err
}
