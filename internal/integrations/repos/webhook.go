package repos

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
)

// MaxWebhookBytes bounds a forge's webhook. What a larger one tells of is found by the next poll.
const MaxWebhookBytes = 4 << 20

// earlyPolls is the most polls that can start early, in the time of one.
const earlyPolls = 6

// Wake has a forge's repositories polled early, if the forge has signed the webhook. Nothing in the body is believed.
func (s *Service) Wake(ctx context.Context, name string, header http.Header, body []byte) error {
	f, err := s.findForge(ctx, name)
	if err != nil {
		return err
	}
	secret, opens := s.key.Open(f.WebhookSecret, f.webhookPurpose())
	if !opens || !kinds.Signed(string(f.Kind), header, body, secret) {
		return fault.Unauthenticated("bad_signature", "the webhook is not signed with this forge's webhook_secret; set the same secret on both sides")
	}
	return s.pollEarly(ctx, `forge = $2`, name)
}

// pollEarly brings the next poll forward for the repositories that a clause picks. Its parameters start at $2.
func (s *Service) pollEarly(ctx context.Context, clause string, args ...any) error {
	soonest := min(s.poll, DefaultPoll) / earlyPolls
	err := s.db.Exec(ctx, `UPDATE repos SET next_poll_at = least(next_poll_at, polled_at + make_interval(secs => $1)) WHERE trouble = '' AND `+clause,
		append([]any{soonest.Seconds()}, args...)...)
	return fault.While("bringing the poll forward", err)
}
