package documents

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/text/markdown"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// docEvents are the starts of the types of event that can change a document's pages.
const docEvents = "doc. session_plan_updated plan."

// List is what the Documents tab shows.
type List struct {
	Plan wire.Plan
	wire.DocFilter
	Docs wire.List[wire.DocInfo]
	// Sessions are the first of the session plans, under a list of documents.
	Sessions wire.List[wire.DocInfo]
	// URL is the list's own, without the base URL's path.
	URL string
}

// Doc is a document, as its pages show it.
type Doc struct {
	wire.Doc
	Plan  wire.Plan
	Lines []wire.DocLine
	// Task is the one that it breaks down, or the zero task.
	Task    wire.Task
	Refusal kit.Refusal
}

func (d Doc) url(ctx context.Context, rest string) string {
	return kit.DocLink(ctx, d.Plan.ID, d.Name) + rest
}

func docTitle(doc wire.DocInfo) string {
	switch {
	case doc.Title != "":
		return doc.Title
	case doc.SessionPlan:
		return "Plan by " + doc.Author
	}
	return doc.Name
}

func (d Doc) reviewable(ctx context.Context) bool {
	return kit.Editable(ctx, d.Plan) && (auth.From(ctx).On(d.Plan.ID).Trusted() || d.Plan.AgentsApprove)
}

// behind reports whether the text that was approved has yet to be applied.
func (d Doc) behind() bool { return d.AppliedRevision < d.ApprovedRevision }

var reviewWords = map[wire.ReviewState]string{
	wire.ReviewDraft: "Draft", wire.ReviewRequested: "Ready for review", wire.ReviewApproved: "Approved", wire.ReviewChangesRequested: "Changes requested",
}

// ownStatus returns a document's status, unless that only repeats where its review stands.
func ownStatus(doc wire.DocInfo) string {
	if doc.Status == string(doc.Review) || doc.Status == "review" && doc.Review == wire.ReviewRequested {
		return ""
	}
	return doc.Status
}

// docHTML renders a document, with each line's card beside it.
func docHTML(ctx context.Context, text string, lines []wire.DocLine) string {
	notes := make(map[int]string, len(lines))
	for _, line := range lines {
		var note strings.Builder
		_ = lineState(line).Render(ctx, &note) // fails only if the reader has gone
		notes[line.Line] = note.String()
	}
	return markdown.NewPage().Annotated(outline.Normal(text), notes)
}

func kindOfState(state wire.State) wire.Kind {
	switch state {
	case wire.StateWaiting:
		return wire.KindBacklog
	case wire.StateRunning:
		return wire.KindActive
	}
	return wire.Kind(state) // every other state has a kind of the same name
}

func lineWords(line wire.DocLine) string {
	switch {
	case line.Archived:
		return fmt.Sprintf("#%d archived", line.Number)
	case line.Agent != "":
		return fmt.Sprintf("#%d running · %s", line.Number, line.Agent)
	}
	return fmt.Sprintf("#%d %s", line.Number, line.State)
}

func (d Doc) done() (n int) {
	for _, line := range d.Lines {
		if line.State == wire.StateDone {
			n++
		}
	}
	return n
}

func (d Doc) inReview() bool {
	return slices.ContainsFunc(d.Lines, func(line wire.DocLine) bool { return line.State == wire.StateReview && !line.Archived })
}

// hasWork reports whether any of its cards has something for a reviewer to read.
func (d Doc) hasWork() bool {
	return slices.ContainsFunc(d.Lines, func(line wire.DocLine) bool { return line.HasWork || line.State == wire.StateReview })
}
