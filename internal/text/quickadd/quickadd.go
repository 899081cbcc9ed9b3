// Package quickadd reads cards from lines such as "Fix the login @ana #bug Friday".
package quickadd

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/text/mention"
	"github.com/planboard-dev/planboard/wire"
)

var (
	listMark   = regexp.MustCompile(`^\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?`)
	quickLabel = regexp.MustCompile(`(^|\s)#(\pL[\pL\pM\pN_/:.-]*[\pL\pM\pN]|\pL)`)
	// A day's name counts only at the end, so that "Fix the Monday report" keeps its words.
	quickDate = regexp.MustCompile(`(?i)\s+(?:(?:due|by|on)\s+)?(\d{4}-\d\d-\d\d|today|tomorrow|[a-z]{3,6}day|[a-z]{3,9} \d{1,2}|\d{1,2} [a-z]{3,9})\s*$`)
)

// Read reads a task from each line of a text. @name counts only for one of names, and #12 is no label.
func Read(text string, names []string, today time.Time) (tasks []wire.TaskFields) {
	for _, line := range Lines(text) {
		tasks = append(tasks, readQuickLine(line, names, today))
	}
	return tasks
}

// Lines returns the lines of a text that have words, without the marks of a list.
func Lines(text string) (filled []string) {
	lines := strings.FieldsFunc(strings.TrimPrefix(text, "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range lines {
		if len(lines) > 1 {
			line = listMark.ReplaceAllString(line, "")
		}
		if line = strings.TrimSpace(line); line != "" {
			filled = append(filled, line)
		}
	}
	return filled
}

func readQuickLine(line string, names []string, today time.Time) (task wire.TaskFields) {
	title := line
	if found := mention.Find(title, names); len(found) > 0 {
		task.Assignee = wire.Set(names[found[0].Name])
		title = strings.TrimRight(title[:found[0].Start], " \t") + title[found[0].End:]
	}
	for _, match := range quickLabel.FindAllStringSubmatch(title, -1) {
		task.Labels = wire.Set(append(task.Labels.Value, match[2]))
	}
	title = quickLabel.ReplaceAllString(title, "")
	if at := quickDate.FindStringSubmatchIndex(title); at != nil {
		if day, ok := ReadDay(title[at[2]:at[3]], today); ok {
			task.Due, title = wire.Set(day.Format(time.DateOnly)), title[:at[0]]
		}
	}
	if title = strings.TrimSpace(title); title == "" {
		return wire.TaskFields{Title: wire.Set(line)}
	}
	task.Title = wire.Set(title)
	return task
}

// ReadDay takes a day with no year to be the next such day.
func ReadDay(words string, today time.Time) (time.Time, bool) {
	if day, err := time.Parse(time.DateOnly, words); err == nil {
		return day, day.Year() > 0
	}
	for ahead := range 4*365 + 2 { // as far as the next 29 February
		day := today.AddDate(0, 0, ahead)
		forms := []string{day.Format("Jan 2"), day.Format("January 2"), day.Format("2 Jan"), day.Format("2 January")}
		if ahead > 0 {
			forms = append(forms, day.Weekday().String(), "tomorrow")
		} else {
			forms = append(forms, "today")
		}
		if slices.ContainsFunc(forms, func(form string) bool { return strings.EqualFold(form, words) }) {
			return day, true
		}
	}
	return today, false
}
