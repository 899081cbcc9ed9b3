package formats

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// dialect is what one tool's tables have that others do not.
type dialect struct {
	format string
	// marks are sets of headers, any one of which tells the tool.
	marks []string
	// meanings override the usual ones.
	meanings map[string]string
	// ordered means that the rows come lane by lane, and verbatim that spaces around a text are its own.
	ordered, verbatim bool
	finish            func(*row)
}

var dialects = []dialect{
	{
		marks: []string{"planboardid"}, ordered: true, verbatim: true, finish: finishOwnRow,
		meanings: map[string]string{
			"columnkind": ignored, "metadata": ignored, "updatedat": ignored, "planboardversion": ignored, "milestonestart": ignored, "milestonedue": ignored,
			"budgetusd": ignored,
		},
	},
	{
		format: "jira", marks: []string{"summary issuekey", "summary issuetype", "summary workitemkey", "summary worktype"}, finish: finishJiraRow,
		meanings: map[string]string{"category": asMetadata, "owner": asMetadata, "enddate": asMetadata},
	},
	{
		format: "linear", marks: []string{"id team title cyclenumber", "id team title canceled", "id team title parentissue"}, finish: finishLinearRow,
		meanings: map[string]string{"completed": asMetadata},
	},
	{format: "asana", marks: []string{"sectioncolumn", "taskid name completedat"}, ordered: true, finish: finishAsanaRow},
	{format: "trello", marks: []string{"cardid cardname listname"}, ordered: true, finish: finishTrelloRow},
	{marks: []string{"title url assignees"}, meanings: map[string]string{"url": "id"}}, // a view of a GitHub project
}

func dialectOf(columns []column) dialect {
	missing := func(header string) bool {
		return !slices.ContainsFunc(columns, func(c column) bool { return c.squeezed == header })
	}
	for _, d := range dialects {
		if slices.ContainsFunc(d.marks, func(headers string) bool { return !slices.ContainsFunc(strings.Fields(headers), missing) }) {
			return d
		}
	}
	return dialect{}
}

func finishLinearRow(r *row) {
	r.Name = cmp.Or(r.Name, r.cell("team"))
	switch {
	case r.cell("canceled") != "":
		r.kind = dropped
	case r.cell("completed") != "":
		r.kind = wire.KindDone
	}
	if r.kindOf(r.card.Status) != "" {
		r.kind = ""
	}
}

func finishAsanaRow(r *row) {
	r.Name = cmp.Or(r.Name, r.cell("projects"))
	if r.card.done {
		r.more.text("Section", r.card.Status) // it leaves that for the done column
	}
	// Sections are more often topics than steps.
	if r.kindOf(r.card.Status) == "" {
		r.kind = wire.KindReady
	}
}

// trelloLabel is a name, or none, and a colour.
var trelloLabel = regexp.MustCompile(`^\s*(.*?)\s*\(([a-z_]+)\)$`)

func finishTrelloRow(r *row) {
	r.Name = cmp.Or(r.Name, r.cell("boardname"))
	for i, label := range r.card.Labels {
		if match := trelloLabel.FindStringSubmatch(label); match != nil {
			r.card.Labels[i] = cmp.Or(match[1], match[2])
		}
	}
}

func finishOwnRow(r *row) {
	if kind := wire.Kind(r.cell("columnkind")); slices.Contains(wire.Kinds, kind) {
		r.exactLane(r.card.Status, kind)
	}
	text := r.cell("metadata")
	if task, err := board.Edit(wire.Task{Title: "any"}, wire.TaskFields{Metadata: wire.Set(json.RawMessage(text))}); err == nil && len(r.more) == 0 {
		r.card.Metadata = task.Metadata
	} else {
		r.more.text("Metadata", text)
	}
	r.Lacks[asMetadata] = false
	r.card.Version, _ = strconv.ParseInt(r.cell("planboardversion"), 10, 64) // 0 if the file does not say
	// A spreadsheet may have respelled the time. Of two readings, the earlier loses nobody's work.
	dmy, mdy := readDate(r.cell("updatedat"))
	if r.card.UpdatedAt = dmy; dmy.IsZero() || !mdy.IsZero() && mdy.Before(dmy) {
		r.card.UpdatedAt = mdy
	}
}
