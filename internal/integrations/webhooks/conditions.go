package webhooks

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/runs/transcript"
)

const lookInterval = 15 * time.Second

// condition is something that needs a person, and that is not in the log. It is told once while its key holds.
type condition struct{ kind, key, text, route string }

// digestKey names the last digest that has come due.
func (h hook) digestKey(now time.Time) string {
	return "digest " + now.UTC().Add(-time.Duration(h.DigestHour)*time.Hour).Format(time.DateOnly)
}

// look returns the messages for the conditions that are new, and the keys of all that hold.
func (s *Service) look(ctx context.Context, h hook, plan journal.Plan, now time.Time) (messages []message, told []string, err error) {
	if plan.Archived {
		return nil, h.Told, nil
	}
	conditions, err := s.pausedRunners(ctx, plan.ID)
	if err != nil {
		return nil, nil, err
	}
	stop, err := s.runs.DailyCap(ctx, plan)
	if err != nil {
		return nil, nil, err
	}
	if stop != nil {
		key := fmt.Sprintln(stop.Code, now.UTC().Format(time.DateOnly), plan.Policy.TokensPerDay, plan.Policy.USDPerDay)
		conditions = append(conditions, condition{noticeCap, key, "agents take no more cards: " + stop.Detail + "; " + stop.Fix, "/plans/" + plan.ID + "/settings"})
	}
	requests, err := s.requests(ctx, plan.ID)
	if err != nil {
		return nil, nil, err
	}
	conditions = append(conditions, requests...)
	daysEnd := condition{kind: noticeDigest, key: h.digestKey(now), route: "/plans/" + plan.ID}
	if h.wants(noticeDigest) && !slices.Contains(h.Told, daysEnd.key) {
		digest, err := s.runs.Digest(ctx, auth.Server, plan.ID, "24h")
		if err != nil {
			return nil, nil, err
		}
		daysEnd.text = digestText(digest)
	}
	for _, c := range append(conditions, daysEnd) {
		if told = append(told, c.key); c.text != "" && h.wants(c.kind) && !slices.Contains(h.Told, c.key) {
			m := chatMessage(h, plan, c.kind, c.text, c.route)
			m.MessageID = "msg_" + h.ID + "_" + ident.New()
			messages = append(messages, m)
		}
	}
	return messages, told, nil
}

// pausedRunners is of those that have worked on the plan in the last day.
func (s *Service) pausedRunners(ctx context.Context, planID string) (conditions []condition, err error) {
	var agents []struct {
		Name   string    `db:"name"`
		Reason string    `db:"pause_reason"`
		Until  time.Time `db:"paused_until"`
	}
	err = s.db.Select(ctx, &agents, `
		SELECT name, pause_reason, paused_until FROM agents a
		WHERE paused_until > now()
		  AND EXISTS (SELECT FROM runs WHERE plan_id = $1 AND started_at > now() - interval '1 day' AND agent = a.name)
		ORDER BY name LIMIT $2`, planID, pager.DefaultItems)
	for _, a := range agents {
		text := fmt.Sprintf("the runner %s is paused until %s: %s", quoted(a.Name), a.Until.UTC().Format("15:04 UTC"), quoted(a.Reason))
		conditions = append(conditions, condition{noticePaused, "paused " + a.Name, text, "/agents"})
	}
	return conditions, err
}

// requests has the oldest request for permission that each run waits on. What it asks for stays on the card, as all steps do.
func (s *Service) requests(ctx context.Context, planID string) (conditions []condition, err error) {
	var waiting []struct {
		RunID    string `db:"id"`
		Position int64  `db:"position"`
		Agent    string `db:"agent"`
		TaskID   string `db:"task_id"`
		Number   int    `db:"number"`
		Title    string `db:"title"`
	}
	err = s.db.Select(ctx, &waiting, `
		SELECT r.id, step.position, r.agent, r.task_id, t.number, t.title
		FROM runs r JOIN tasks t ON t.id = r.task_id,
		     LATERAL (SELECT position FROM run_steps WHERE run_id = r.id AND `+transcript.Asking+` ORDER BY position LIMIT 1) step
		WHERE r.plan_id = $1 AND r.outcome IS NULL
		ORDER BY r.started_at, r.id LIMIT $2`, planID, pager.DefaultItems)
	for _, w := range waiting {
		key := fmt.Sprintf("permission %s %d", w.RunID, w.Position)
		text := fmt.Sprintf("%s %s waits: %s asks for permission", board.Ref(w.Number), quoted(w.Title), quoted(w.Agent))
		conditions = append(conditions, condition{noticePermission, key, text, "/tasks/" + w.TaskID})
	}
	return conditions, err
}
