package formats

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Jira's CSV holds descriptions and comments in its wiki markup.
var (
	wikiCode    = regexp.MustCompile(`(?s)\{code(?::([^}\n]*))?\}(.*?)\{code\}|\{noformat[^}\n]*\}(.*?)\{noformat\}`)
	wikiBox     = regexp.MustCompile(`\{quote\}|\{panel(?::[^}\n]*)?\}`)
	wikiTitle   = regexp.MustCompile(`title=([^|}]+)`)
	wikiHeading = regexp.MustCompile(`^h([1-6])\.\s+`)
	wikiItem    = regexp.MustCompile(`^([*#]{1,8}|-)\s+`)
	wikiCell    = regexp.MustCompile(`(?:\[[^\]]*\]|\{\{.*?\}\}|![^!\s|]+\|[^!]*!|\\\||[^|])+`)
	// wikiSpan is what holds no other markup: monospace, a link, an image, an address, a colour or an escape.
	wikiSpan     = regexp.MustCompile("\\{\\{(.+?)\\}\\}|\\[([^\\[\\]]+)\\]|!([^!\\s|][^!|]*\\.\\w{3,4})(?:\\|[^!]*)?!|https?://\\S+|`[^`]+`|\\{(?:color|anchor)[^}]*\\}|\\\\.")
	wikiAddress  = regexp.MustCompile(`^(?:https?://|mailto:)\S+$`)
	wikiLanguage = regexp.MustCompile(`^(?:language=)?([\w+#-]+)(?:\||$)`)
	wikiBraces   = strings.NewReplacer("{*}", "*", "{_}", "_", "{-}", "-", "{+}", "+")
)

// wikiStyles are the marks around styled words, and Markdown's for them. Its italics are the same, and it has no underline.
var wikiStyles = []struct {
	mark     byte
	markdown string
}{{'*', "**"}, {'-', "~~"}, {'+', ""}}

// wiki writes Jira's markup as Markdown.
type wiki struct {
	people map[string]string // the names of account ids
	lines  []string
	quoted bool
	// block is the kind of the last line. Markdown needs a blank line between two kinds.
	block string
}

func fromWiki(markup string, people map[string]string) string {
	if !strings.ContainsAny(markup, "*#-+{[|!\\") && !strings.Contains(markup, ". ") {
		return markup
	}
	w, done := wiki{people: people}, 0
	for _, at := range wikiCode.FindAllStringIndex(markup, -1) {
		w.boxes(markup[done:at[0]])
		w.code(wikiCode.FindStringSubmatch(markup[at[0]:at[1]]))
		done = at[1]
	}
	w.boxes(markup[done:])
	return strings.Trim(strings.Join(w.lines, "\n"), "\n")
}

func (w *wiki) add(block, line string) {
	margin := ""
	if w.quoted {
		margin = "> "
	}
	if block != w.block && block != "" && w.block != "" {
		w.lines = append(w.lines, strings.TrimSpace(margin))
	}
	w.lines, w.block = append(w.lines, margin+line), block
}

func (w *wiki) code(match []string) {
	body, fence, language := strings.Trim(match[2]+match[3], "\n"), "```", ""
	if strings.Contains(body, fence) {
		fence = "~~~~"
	}
	if named := wikiLanguage.FindStringSubmatch(match[1]); named != nil {
		language = named[1]
	}
	for line := range strings.SplitSeq(fence+language+"\n"+body+"\n"+fence, "\n") {
		w.add("code", line)
	}
}

// boxes writes a text in which quotes and panels open and close. Both become quotes.
func (w *wiki) boxes(text string) {
	done := 0
	for _, at := range wikiBox.FindAllStringIndex(text, -1) {
		w.text(text[done:at[0]])
		if w.block != "" {
			w.lines = append(w.lines, "")
		}
		w.quoted, w.block, done = !w.quoted, "", at[1]
		if title := wikiTitle.FindStringSubmatch(text[at[0]:at[1]]); title != nil {
			w.add("heading", "**"+title[1]+"**")
		}
	}
	w.text(text[done:])
}

func (w *wiki) text(text string) {
	if text = strings.Trim(text, "\n"); text == "" {
		return
	}
	for line := range strings.SplitSeq(text, "\n") {
		w.line(line)
	}
}

func (w *wiki) line(line string) {
	bare := strings.TrimSpace(line)
	if heading := wikiHeading.FindStringSubmatch(bare); heading != nil {
		w.add("heading", strings.Repeat("#", int(heading[1][0]-'0'))+" "+w.inline(bare[len(heading[0]):]))
		return
	}
	if item := wikiItem.FindStringSubmatch(bare); item != nil {
		w.add("list", listMarker(item[1])+w.inline(bare[len(item[0]):]))
		return
	}
	switch {
	case bare == "":
		w.add("", "")
	case bare == "----":
		w.add("rule", "---")
	case strings.HasPrefix(bare, "bq. "):
		w.add("quote", "> "+w.inline(bare[len("bq. "):]))
	case len(bare) > 2 && bare[0] == '|' && bare[len(bare)-1] == '|':
		w.row(bare)
	default:
		w.add("text", w.inline(line))
	}
}

// listMarker turns marks such as #* into an indented bullet or number.
func listMarker(marks string) string {
	marker := ""
	for _, mark := range marks {
		if marker = strings.Repeat(" ", len(marker)); mark == '#' {
			marker += "1. "
		} else {
			marker += "- "
		}
	}
	return marker
}

// row writes a table's row. Markdown takes the first for the header.
func (w *wiki) row(line string) {
	cells, first := wikiCell.FindAllString(line, -1), w.block != "table"
	for i, cell := range cells {
		cells[i] = w.inline(strings.TrimSpace(cell))
	}
	if w.add("table", "| "+strings.Join(cells, " | ")+" |"); first {
		w.add("table", strings.Repeat("| --- ", len(cells))+"|")
	}
}

// inline sets the spans aside while it restyles the words, since a style may reach across one.
func (w *wiki) inline(text string) string {
	const aside = "\x00" // which no file has
	var spans []string
	text = wikiSpan.ReplaceAllStringFunc(text, func(span string) string {
		spans = append(spans, w.span(wikiSpan.FindStringSubmatch(span)))
		return aside
	})
	text = wikiBraces.Replace(text)
	for _, style := range wikiStyles {
		text = restyle(text, style.mark, style.markdown)
	}
	var out strings.Builder
	for i, part := range strings.Split(text, aside) {
		if i > 0 && i <= len(spans) {
			out.WriteString(spans[i-1])
		}
		out.WriteString(part)
	}
	return out.String()
}

func (w *wiki) span(match []string) string {
	switch whole := match[0]; {
	case match[1] != "":
		return "`" + match[1] + "`"
	case match[2] != "":
		return w.link(match[2])
	case wikiAddress.MatchString(match[3]):
		return "![](" + match[3] + ")"
	case match[3] != "": // the file itself is not in the export
		return "(attached: " + match[3] + ")"
	case whole[0] == '{':
		return ""
	case whole == `\\`:
		return "  \n"
	default:
		return whole
	}
}

func (w *wiki) link(inside string) string {
	parts := strings.Split(inside, "|")
	switch {
	case len(parts) > 1 && wikiAddress.MatchString(parts[1]):
		return "[" + parts[0] + "](" + parts[1] + ")"
	case wikiAddress.MatchString(parts[0]):
		return "<" + parts[0] + ">"
	case inside[0] == '~':
		id := strings.TrimPrefix(inside[1:], "accountid:")
		return "@" + cmp.Or(w.people[id], id)
	case inside[0] == '^':
		return "(attached: " + inside[1:] + ")"
	}
	return "[" + inside + "]"
}

// restyle replaces each pair of marks that hug some words, and stand apart from the words outside.
func restyle(text string, mark byte, markdown string) string {
	var out strings.Builder
	opened, done := -1, 0
	for i := range len(text) {
		if text[i] != mark {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(" " + text[max(0, i-utf8.UTFMax):i])
		after, _ := utf8.DecodeRuneInString(text[i+1:min(len(text), i+1+utf8.UTFMax)] + " ")
		switch {
		case before == rune(mark) || after == rune(mark):
		case opened >= 0 && !unicode.IsSpace(before) && !inWord(after):
			out.WriteString(text[done:opened] + markdown + text[opened+1:i] + markdown)
			opened, done = -1, i+1
		case !inWord(before) && !unicode.IsSpace(after):
			opened = i
		}
	}
	return out.String() + text[done:]
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
