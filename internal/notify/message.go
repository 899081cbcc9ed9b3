package notify

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/queries/inbox"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// maxApart is how many cards may each have a message of their own at one time. More share one.
	maxApart        = 2
	maxParts        = 30
	maxTitleChars   = 120
	maxQuoteChars   = 2000
	maxExcerptChars = 200
)

// Message is what a channel sends. All of it is plain text, with no control characters but line breaks and tabs.
type Message struct {
	// ID is the same if the message is sent again, as after a crash.
	ID string
	// Title is one line. It is the same for every message about a card.
	Title string
	// Text says it all briefly, for a channel that has no room for the Parts.
	Text string
	// Path is the page on which the person can answer, and Action is the label of a button that opens it.
	Path, Action string
	// Tag is the same for every message about a card or a document. It is "inbox" for one about several.
	Tag   string
	Parts []Part
	// More counts the parts that were left out.
	More int
}

// Part is one thing that a message tells of.
type Part struct {
	// About and Path name its card and lead to it, in a message about several.
	About, Path string
	// News is such as "Ana commented", and Quote is what was written.
	News, Quote string
}

// TagOfSeveral is the Tag of a message that is about no one card.
const TagOfSeveral = "inbox"

// batches returns the calls of each message that is to go.
func batches(calls []inbox.Call) (grouped [][]inbox.Call) {
	for _, call := range calls {
		i := slices.IndexFunc(grouped, func(batch []inbox.Call) bool { return tagOf(batch[0].InboxItem) == tagOf(call.InboxItem) })
		switch {
		case i >= 0:
			grouped[i] = append(grouped[i], call)
		case len(grouped) == maxApart:
			return [][]inbox.Call{calls}
		default:
			grouped = append(grouped, []inbox.Call{call})
		}
	}
	return grouped
}

// compose takes calls in the inbox's order, so the first is the one that presses most.
func compose(calls []inbox.Call) Message {
	items := make([]wire.InboxItem, len(calls))
	for i, call := range calls {
		items[i] = call.InboxItem
	}
	id, first := hash(keysOf(calls)...), items[0]
	if slices.ContainsFunc(items, func(item wire.InboxItem) bool { return tagOf(item) != tagOf(first) }) {
		return list(id, fmt.Sprintf("%d new things in your inbox", len(items)), items)
	}
	m := Message{ID: id, Title: titleOf(first), Path: pathOf(first), Action: actionOf(first), Tag: tagOf(first)}
	slices.SortStableFunc(items, func(a, b wire.InboxItem) int { return a.Since.Compare(b.Since) })
	var lines []string
	for _, item := range items {
		part := Part{News: newsOf(item), Quote: say.Cut(quoteOf(item), maxQuoteChars)}
		m.Parts, lines = append(m.Parts, part), append(lines, part.brief())
	}
	m.Text = strings.Join(lines, "\n")
	return m
}

func digest(items []wire.InboxItem, today time.Time) Message {
	title := fmt.Sprintf("Your digest for %s: %s in your inbox", today.Format("Monday 2 January"), say.Count(len(items), "thing"))
	return list(hash(today.Format(time.DateOnly), title), title, items)
}

func list(id, title string, items []wire.InboxItem) Message {
	shown := items[:min(len(items), maxParts)]
	m := Message{ID: id, Title: title, Path: "/inbox", Action: "Open your inbox", Tag: TagOfSeveral, More: len(items) - len(shown)}
	var lines []string
	for _, item := range shown {
		part := Part{About: titleOf(item), Path: pathOf(item), News: newsOf(item), Quote: excerpt(quoteOf(item))}
		m.Parts, lines = append(m.Parts, part), append(lines, part.About+": "+part.News)
	}
	m.Text = strings.Join(lines, "\n")
	return m
}

func (p Part) brief() string {
	if p.Quote == "" {
		return p.News
	}
	return p.News + ": " + excerpt(p.Quote)
}

func excerpt(text string) string { return say.Cut(terminal.Line(text), maxExcerptChars) }

func hash(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\n")))
	return hex.EncodeToString(sum[:12])
}

func tagOf(item wire.InboxItem) string {
	if item.TaskID != "" {
		return "task-" + item.TaskID
	}
	return "doc-" + hash(item.PlanID, item.Doc)
}

func titleOf(item wire.InboxItem) string {
	title := say.Cut(terminal.Line(item.Title), maxTitleChars)
	if item.Number > 0 {
		title = board.Ref(item.Number) + " " + title
	}
	if item.PlanName == "" {
		return title
	}
	return "[" + say.Cut(terminal.Line(item.PlanName), maxTitleChars/3) + "] " + title
}

func pathOf(item wire.InboxItem) string {
	switch {
	case item.Kind == wire.InboxReview:
		return "/tasks/" + item.TaskID + "/review"
	case item.TaskID != "":
		return "/tasks/" + item.TaskID
	case item.Doc != "":
		return "/plans/" + item.PlanID + "/docs/" + url.PathEscape(item.Doc)
	}
	return "/inbox"
}

func actionOf(item wire.InboxItem) string {
	switch item.Kind {
	case wire.InboxPermission, wire.InboxQuestion:
		return "Answer"
	case wire.InboxReview, wire.InboxPlan:
		return "Review"
	case wire.InboxChangesRequested:
		return "Open the document"
	}
	return "Open the card"
}

func newsOf(item wire.InboxItem) string {
	who := cmp.Or(terminal.Line(item.From), "Someone")
	news, known := map[wire.InboxKind]string{
		wire.InboxPermission:       who + " asks for permission",
		wire.InboxQuestion:         who + " has a question",
		wire.InboxReview:           "The work is ready for review",
		wire.InboxPlan:             who + " asks for a review of this plan",
		wire.InboxGaveUp:           who + " gave up",
		wire.InboxChangesRequested: who + " asked for changes",
		wire.InboxAssigned:         who + " assigned it to you",
		wire.InboxMention:          who + " mentioned you",
		wire.InboxComment:          who + " commented",
		wire.InboxOverdue:          "It was due on " + item.Detail,
		wire.InboxCap:              "The plan has reached a daily cap",
		wire.InboxRunnerPaused:     "The runner is paused",
		wire.InboxRunnerGone:       "The runner has stopped calling",
		wire.InboxForge:            "The forge is in trouble",
		wire.InboxIssueEdit:        "Its issue has been edited",
	}[item.Kind]
	switch {
	case !known:
		return "It needs you"
	case item.Escalated:
		return news + ", and " + terminal.Line(item.Reviewer) + " has not answered"
	}
	return news
}

// quoteOf leaves out what a permission is for. That stays on the card, as all of a run's steps do.
func quoteOf(item wire.InboxItem) string {
	if item.Kind == wire.InboxPermission || item.Kind == wire.InboxOverdue {
		return ""
	}
	return strings.TrimSpace(terminal.Text(item.Detail))
}
