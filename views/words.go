package views

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// columnName returns a column's name for display. Only one that looks like an identifier is changed.
func columnName(name string) string {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") != "" || strings.Trim(name, "_") != name {
		return name
	}
	if name == "todo" {
		return "To do"
	}
	return capital(strings.ReplaceAll(name, "_", " "))
}

func capital(s string) string {
	if s == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}

// Sentence returns a fault's detail as a sentence. Many details leave out their subject, the field.
func Sentence(f *fault.Error) string { return sentenceAbout("This", f) }

// SentenceApart is Sentence for a message that is not shown beside its field, and so has to name it.
func SentenceApart(f *fault.Error) string {
	field, _, _ := strings.Cut(f.Field[strings.LastIndex(f.Field, ".")+1:], "[")
	switch field {
	case "":
		return Sentence(f)
	case "q":
		field = "search"
	}
	return sentenceAbout("The "+strings.ReplaceAll(field, "_", " ")+" field", f)
}

func sentenceAbout(subject string, f *fault.Error) string {
	verb, _, _ := strings.Cut(f.Detail, " ")
	switch verb {
	case "is", "has", "must", "contains", "cannot", "would":
		return subject + " " + f.Detail + "."
	}
	return capital(f.Detail) + "."
}

// CommaList quotes a name that has a comma in it, as CSV does.
func CommaList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		if quoted[i] = name; strings.ContainsAny(name, `,"`) {
			quoted[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
	}
	return strings.Join(quoted, ", ")
}

func initial(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first))
}

// day returns a due date for display. It is a day on the calendar, so no time zone applies.
func day(date string) string {
	t, err := time.Parse(time.DateOnly, date)
	switch {
	case err != nil:
		return date
	case t.Year() == time.Now().Year():
		return t.Format("Jan 2")
	default:
		return t.Format("Jan 2, 2006")
	}
}

// waitingFor says which dependencies hold a task up.
func waitingFor(task wire.Task) string {
	const most = 3
	var names []string
	for _, wait := range task.WaitingFor {
		switch {
		case wait.Archived: // always named, since it will not finish by itself
			names = append(names, board.Ref(wait.Number)+" (archived)")
		case len(names) < most:
			names = append(names, board.Ref(wait.Number))
		}
	}
	text := "Waiting for " + strings.Join(names, ", ")
	if rest := task.WaitingCount - len(names); rest > 0 {
		text += fmt.Sprintf(" and %d more", rest)
	}
	return text
}

func isWaiting(task wire.Task) bool { return task.WaitingCount > 0 && task.State != wire.StateDone }

func blockedBy(block wire.Block) string {
	switch {
	case block.GaveUp:
		return capital(terminal.Plain(block.Reason))
	case block.Reason != "":
		return "Blocked: " + terminal.Plain(block.Reason)
	default:
		return "Blocked by " + block.By
	}
}

func inReview(task wire.Task) string {
	switch {
	case isLanding(task):
		return "Landing"
	case task.Landing != nil && task.Landing.ApprovedBy != "":
		return "Approved, waits for a lander"
	case task.Landing != nil:
		return "Waits for a lander"
	case task.Review != nil && task.Review.Unverified:
		return "In review, unverified"
	default:
		return "In review"
	}
}

// excerpt is as much of a text as a line or two could show.
func excerpt(text string) string { return say.Cut(text, 300) }
