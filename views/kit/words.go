package kit

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// ColumnName returns a column's name for display. Only one that looks like an identifier is changed.
func ColumnName(name string) string {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") != "" || strings.Trim(name, "_") != name {
		return name
	}
	if name == "todo" {
		return "To do"
	}
	return Capital(strings.ReplaceAll(name, "_", " "))
}

func Capital(s string) string {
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
	case "milestone_id":
		field = "milestone"
	}
	return sentenceAbout("The "+strings.ReplaceAll(field, "_", " ")+" field", f)
}

func sentenceAbout(subject string, f *fault.Error) string {
	verb, _, _ := strings.Cut(f.Detail, " ")
	switch verb {
	case "is", "has", "must", "contains", "cannot", "would":
		return subject + " " + f.Detail + "."
	}
	return Capital(f.Detail) + "."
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

func Initial(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first))
}

// Day returns a due date for display. It is a day on the calendar, so no time zone applies.
func Day(date string) string {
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

// Excerpt is as much of a text as a line or two could show.
func Excerpt(text string) string { return say.Cut(text, 300) }

// Indented returns a JSON object for reading, or "" if it is empty. It never parses numbers, so that big
// ones keep their digits.
func Indented(object json.RawMessage) string {
	if string(object) == "{}" {
		return ""
	}
	var out bytes.Buffer
	// Deep nesting could otherwise grow past what a form may carry.
	if len(object) > 8<<10 || json.Indent(&out, object, "", "  ") != nil {
		return string(object)
	}
	return out.String()
}

const ConnectTitle = "Connect an agent"
