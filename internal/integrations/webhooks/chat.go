package webhooks

import (
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Users' text must stay text in a chat. A zero-width space breaks a mention or a link, and shows as nothing.
var (
	// Slack reads <…> as a link or a mention, and its relatives a bare @name.
	inertInSlack = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b")
	// Nothing is known of a receiver of bare text, so this has no escape that one might show.
	inertAnywhere = strings.NewReplacer("<", "<\u200b", "@", "@\u200b", "](", "]\u200b(")
	discordMarks  = regexp.MustCompile("[\\\\*_~`|<>#\\[\\]-]")
)

const (
	// Discord takes 2,000 characters, which must hold the link too.
	maxDiscordChars = 1500
	suppressEmbeds  = 1 << 2
)

type slackBody struct {
	Text   string `json:"text"`
	Markup bool   `json:"mrkdwn"`
	Unfurl bool   `json:"unfurl_links"`
}

type discordBody struct {
	Content  string              `json:"content"`
	Mentions map[string][]string `json:"allowed_mentions"`
	Flags    int                 `json:"flags"`
}

// isChat reports whether the webhook posts notices for people to read, and not events.
func (h hook) isChat() bool { return h.Format != wire.FormatEvents }

// chatMessage puts the plan's name before some text, and the address of a route after it.
func chatMessage(h hook, plan journal.Plan, kind, text, route string) message {
	text, link := quoted(plan.Name)+": "+text, "\n"+h.Site+route
	var body any
	switch h.Format {
	case wire.FormatSlack:
		body = slackBody{Text: inertInSlack.Replace(text) + link}
	case wire.FormatDiscord:
		content := say.Cut(discordMarks.ReplaceAllString(text, `\$0`), maxDiscordChars) + link
		body = discordBody{Content: content, Mentions: map[string][]string{"parse": {}}, Flags: suppressEmbeds}
	default:
		body = map[string]string{"text": inertAnywhere.Replace(text) + link}
	}
	encoded, _ := wire.Encode(body) // texts always encode
	return message{kind: kind, Body: string(encoded)}
}
