package outline

import (
	"regexp"
	"strconv"
	"strings"
)

// Entry is a card to be written as a list item.
type Entry struct {
	// Name is such as T1, and Needs holds the names of other entries.
	Name, Title, Description string
	Needs, Capabilities      []string
	Effort                   float64
	// NoEffort writes an effort of 0, which is otherwise left unsaid.
	NoEffort, Done bool
	Assignee, Due  string
	Labels         []string
	Priority       int
	// Check is on one line, and none of the Paths has a comma.
	Check string
	Paths []string
	// Depth is 0 for an item at the top.
	Depth int
}

var (
	markup = regexp.MustCompile("[\\\\`*\\[(<]|&#?\\w+;|(?:^| )[@#+~_]|\\b(?:id|due|priority|(?i:check|paths)):")
	// What a description may not start a line with: a box, a dependency, or HTML that would swallow the subtasks.
	startOfBlock = regexp.MustCompile(`(?i)^((?:[\s>]|[-*+]\s|\d+[.)]\s)*)(\[[\sx]\]|[*_(]*depends on|<(?:[!?]|pre|script|style|textarea))`)
	plainWord    = regexp.MustCompile(`^` + word + `$`)
	dependsOn    = regexp.MustCompile(`(?i)(depends) (on:? T\d)`)
)

// Markdown returns the entry as Read would read it back. Nothing in its title or description can add a
// card, a mark or a dependency.
func (e Entry) Markdown() string {
	box := "- [ ]"
	if e.Done {
		box = "- [x]"
	}
	line := []string{strings.Repeat("  ", e.Depth) + box, e.Name, Escape(e.Title)}
	if strings.IndexAny(line[2], "-–—") == 0 { // one dash after a name is not the title's
		line[1] += " -"
	}
	line = append(line, e.marks()...)
	if len(e.Needs) > 0 {
		line = append(line, "(depends on "+strings.Join(e.Needs, ", ")+")")
	}
	text := strings.Join(line, " ") + "\n"
	description := strings.TrimSpace(Normal(e.Description))
	if description == "" {
		return text
	}
	text += "\n"
	for more := range strings.SplitSeq(description, "\n") {
		if match := startOfBlock.FindStringSubmatchIndex(more); match != nil {
			more = more[:match[4]] + entity(more[match[4]]) + more[match[4]+1:]
		}
		text += strings.TrimRight(strings.Repeat("  ", e.Depth+1)+more, " ") + "\n"
	}
	// A fence that was left open would swallow the subtasks that follow.
	if fence := openFence(description); fence != "" {
		text += strings.Repeat("  ", e.Depth+1) + fence + "\n"
	}
	return text + "\n"
}

func (e Entry) marks() (marks []string) {
	mark := func(sign, name string) {
		if _, err := strconv.Atoi(name); err == nil || !plainWord.MatchString(name) {
			name = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `(`, `\(`, ` on`, ` \on`).Replace(name) + `"`
		}
		marks = append(marks, sign+name)
	}
	if e.Assignee != "" {
		mark("@", e.Assignee)
	}
	for _, label := range e.Labels {
		mark("#", label)
	}
	if e.Effort > 0 || e.NoEffort {
		marks = append(marks, "~"+strconv.FormatFloat(e.Effort, 'f', -1, 64))
	}
	for _, capability := range e.Capabilities {
		mark("+", capability)
	}
	if e.Due != "" {
		marks = append(marks, "due:"+e.Due)
	}
	if e.Priority != 0 {
		marks = append(marks, "priority:"+strconv.Itoa(e.Priority))
	}
	return append(marks, e.orders()...)
}

func entity(c byte) string { return "&#" + strconv.Itoa(int(c)) + ";" }

var fenceLine = regexp.MustCompile("(?m)^ {0,3}(```+|~~~+)(.*)$")

func openFence(markdown string) (open string) {
	for _, match := range fenceLine.FindAllStringSubmatch(markdown, -1) {
		if open == "" {
			open = match[1]
		} else if strings.HasPrefix(match[1], open) && strings.TrimSpace(match[2]) == "" {
			open = ""
		}
	}
	return open
}

// Escape returns a text on one line, in which nothing is markup or notation.
func Escape(text string) string {
	text = markup.ReplaceAllStringFunc(strings.Join(strings.FieldsFunc(text, isGap), " "), func(found string) string {
		if found[0] == '&' {
			return `\` + found
		}
		return found[:len(found)-1] + `\` + found[len(found)-1:]
	})
	return dependsOn.ReplaceAllString(text, "$1&#32;$2")
}
