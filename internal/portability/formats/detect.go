package formats

import (
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
)

var (
	// A Markdown file may start with a bracket too: a link, or a box.
	startsAsJSON = regexp.MustCompile(`^\s*(?:\{\s*(?:["}]|$)|\[[\s\[]*(?:\{\s*(?:["}]|$)|"|\]\s*(?:[\[\],]|$)|$))`)
	startsAsXML  = regexp.MustCompile(`(?i)^\s*<(?:\?xml|!doctype|html)\b`)
	// What a chat or a person puts around data.
	openingFence = regexp.MustCompile("(?i)^\\s*```(json\\w*|[ct]sv)?[ \t]*\r?\n")
	commentLines = regexp.MustCompile(`^(?:\s*(?://|#).*\n){1,30}`)
)

// read tells the file's format, and hands it to that reader.
func (b *Board) read(file string) error {
	switch {
	case len(file) > MaxBytes:
		return TooLarge()
	case strings.HasPrefix(file, "PK\x03\x04"):
		return b.readWorkbook(file)
	case strings.HasPrefix(file, "\xd0\xcf\x11\xe0"):
		return fault.Invalid("file", "unknown_format", "is an old or a password-protected Excel file; save it as XLSX or CSV, with no password")
	case strings.HasPrefix(file, "PGDMP"):
		return fault.Invalid("file", "unknown_format", "is a backup of a whole database; put it back with planboard restore")
	case strings.HasPrefix(file, "\x1f\x8b"):
		return fault.Invalid("file", "unknown_format", "is packed with gzip; unpack it first")
	}
	text, err := b.decode(file)
	if err != nil {
		return err
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	switch text = unwrap(strings.TrimLeft(text, "\ufeff")); {
	case strings.TrimSpace(text) == "":
		return fault.Invalid("file", "empty_file", "is empty from line 1; export it again")
	case startsAsJSON.MatchString(text):
		return b.readJSON(text)
	case startsAsXML.MatchString(text):
		return unknownFormat("is HTML or XML from line 1, so export CSV instead")
	}
	return b.readText(text)
}

// unwrap takes a code fence from around data, and comments from before JSON. The lines keep their numbers.
func unwrap(text string) string {
	after := func(skipped, rest string) string { return strings.Repeat("\n", strings.Count(skipped, "\n")) + rest }
	if fence := openingFence.FindStringSubmatch(text); fence != nil {
		inside, closed := strings.CutSuffix(strings.TrimSpace(text), "\n```")
		if _, inside, _ = strings.Cut(inside, "\n"); closed && (fence[1] != "" || startsAsJSON.MatchString(inside) || !looksLikeMarkdown(inside)) {
			text = after(fence[0], inside+"\n")
		}
	}
	if comments := commentLines.FindString(text); comments != "" {
		if rest := text[len(comments):]; startsAsJSON.MatchString(rest) && !looksLikeMarkdown(rest[:min(len(rest), sampleBytes)]) {
			return after(comments, rest)
		}
	}
	return text
}

// readText tells a table from Markdown. Each can pass for the other: a line of prose may list "title, status",
// and a quoted cell may hold a task list.
func (b *Board) readText(text string) error {
	t := b.findTable(text)
	marked, ragged := t.asProse()
	if !marked && len(t.header) > 1 {
		return b.readSheet("csv", t)
	}
	if looksLikeMarkdown(text) {
		return b.readMarkdown(text)
	}
	if piped, ok := b.findPipeTable(text); ok {
		return b.readSheet("markdown", piped)
	}
	if marked && ragged {
		return unknownFormat("is Markdown, and from line 1 has no task list, nor a table of tasks")
	}
	return b.readSheet("csv", t)
}

var markedLine = regexp.MustCompile(`^\s*(?:#{1,6}|[-*+])[ \t].*$`)

// asProse reports whether one of the first rows starts as a line of Markdown does, and whether most of them have
// another width than the header.
func (t table) asProse() (marked, ragged bool) {
	const sampled = 200
	seen, fitting, headed := 0, 0, false
	err := t.rows(func(number int, cells []string) error {
		fits := len(cells) == len(t.header) && number != t.at
		if fits {
			fitting++
		}
		switch first, sure := cells[0], t.score > 1; {
		case strings.Contains(first, "\n"): // it was quoted
		case pipeRule.MatchString(strings.Join(cells, "|")):
			marked = true
		case headed, sure && fits:
		case boxLine.MatchString(first), bareBox.MatchString(first), markedLine.MatchString(first) && (!sure || number >= t.at):
			marked = true
		}
		// A file that starts with such a header is a table, even if a later cell has lost its quotes.
		headed = headed || seen == 0 && number == t.at && t.score > 2 && !marked
		if seen++; seen == sampled {
			return errEnough
		}
		return nil
	})
	return marked || err != nil && t.score == 0, 2*fitting < seen-1
}
