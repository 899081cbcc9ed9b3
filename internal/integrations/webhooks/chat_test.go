package webhooks

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestUsersTextStaysTextInEachChat(t *testing.T) {
	body := func(format wire.WebhookFormat, text string) string {
		m := chatMessage(hook{Format: format, Site: "https://board.example"}, journal.Plan{Name: "R&D"}, noticeReview, text, "/tasks/a_b")
		return strings.ReplaceAll(strings.TrimSpace(m.Body), "\u200b", "·")
	}
	const title = "#1 @everyone <!here> [a](b) *c*"
	for format, want := range map[wire.WebhookFormat]string{
		wire.FormatSlack:   `{"text":"R&amp;D: #1 @·everyone &lt;!here&gt; [a](b) *c*\nhttps://board.example/tasks/a_b","mrkdwn":false,"unfurl_links":false}`,
		wire.FormatText:    `{"text":"R&D: #1 @·everyone <·!here> [a]·(b) *c*\nhttps://board.example/tasks/a_b"}`,
		wire.FormatDiscord: `{"content":"R&D: \\#1 @everyone \\<!here\\> \\[a\\](b) \\*c\\*\nhttps://board.example/tasks/a_b","allowed_mentions":{"parse":[]},"flags":4}`,
	} {
		expect.Equal(t, string(format), body(format, title), want)
	}
	if long := body(wire.FormatDiscord, strings.Repeat("a", 5000)); len(long) > 2000 || !strings.Contains(long, "/tasks/a_b") {
		t.Errorf("a long message for Discord has %d bytes: %s", len(long), long)
	}
}
