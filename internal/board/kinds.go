package board

import (
	"slices"
	"strings"
	"unicode"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// Templates lists the ready-made sets of columns.
var Templates = []string{"default", "agents"}

// NewColumns returns the columns of a new plan.
func NewColumns(template string, specs []wire.ColumnSpec) (Columns, error) {
	if len(specs) > 0 {
		if template != "" {
			return nil, fault.Invalid("template", "invalid_value", "cannot be given with columns; send one of them")
		}
		return Columns{}.Arrange(specs)
	}
	names := []string{"backlog", "todo", "in_progress", "done"}
	switch template {
	case "", "default":
	case "agents":
		names = slices.Insert(names, 3, "review", "blocked")
	default:
		return nil, input.CheckChoice("template", template, Templates)
	}
	for _, name := range names {
		specs = append(specs, wire.ColumnSpec{Name: name})
	}
	return Columns{}.Arrange(specs)
}

// kindPhrases is tried in order, so that "ready for review" is review and "not done" is not done.
var kindPhrases = []struct {
	kind    wire.Kind
	phrases []string
}{
	{wire.KindReady, []string{"not started", "not done", "to be done"}},
	{wire.KindBacklog, []string{"not ready"}},
	{wire.KindReview, []string{
		"review", "reviews", "reviewing", "qa", "test", "testing", "verify", "verification", "approval", "uat",
		"staging", "sign off", "ready to deploy", "ready to merge", "ready to ship", "ready for release",
	}},
	{wire.KindBlocked, []string{"blocked", "hold", "stuck", "waiting", "paused", "impeded"}},
	{wire.KindDone, []string{
		"done", "shipped", "complete", "completed", "closed", "finished", "released", "resolved", "deployed",
		"merged", "published", "delivered", "live",
	}},
	{wire.KindBacklog, []string{"backlog", "icebox", "inbox", "idea", "ideas", "triage", "someday", "later", "wishlist", "new"}},
	{wire.KindReady, []string{"todo", "to do", "ready", "next", "selected", "planned", "queue", "queued", "open"}},
	{wire.KindActive, []string{"progress", "inprogress", "doing", "wip", "active", "working", "started", "running", "development", "dev"}},
}

// KindByName returns "" for a name that says nothing.
func KindByName(name string) wire.Kind {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	padded := " " + strings.Join(words, " ") + " "
	for _, rule := range kindPhrases {
		for _, phrase := range rule.phrases {
			if strings.Contains(padded, " "+phrase+" ") {
				return rule.kind
			}
		}
	}
	return ""
}

// GuessKind returns the kind that a column would get if it had none.
func (cs Columns) GuessKind(id string) wire.Kind {
	next := slices.Clone(cs)
	i := slices.IndexFunc(next, func(c wire.Column) bool { return c.ID == id })
	next[i].Kind = ""
	next.guessKinds()
	return next[i].Kind
}

// guessKinds gives a kind to each column that has none: by its name, else by its position. The first is
// a backlog, and the last is done unless another column is. One that comes before where work waits is
// a backlog too, and the rest are active.
func (cs Columns) guessKinds() {
	for i := range cs {
		if cs[i].Kind == "" {
			cs[i].Kind = KindByName(cs[i].Name)
		}
	}
	_, hasDone := cs.FirstOf(wire.KindDone)
	for i := range cs {
		_, beforeReady := cs[i+1:].FirstOf(wire.KindReady)
		switch {
		case cs[i].Kind != "":
		case i == 0 || beforeReady:
			cs[i].Kind = wire.KindBacklog
		case i == len(cs)-1 && !hasDone:
			cs[i].Kind = wire.KindDone
		default:
			cs[i].Kind = wire.KindActive
		}
	}
}
