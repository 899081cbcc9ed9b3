package formats

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// maxNameParts is the most commas that a title may hold, and still be found in a list of titles.
const maxNameParts = 12

// foldRef makes the spellings of one id or title alike. A data tool writes 12 as 12.0 in a column that has gaps.
func foldRef(ref string) string {
	ref = strings.TrimLeft(strings.TrimSpace(ref), "#")
	if whole, ok := strings.CutSuffix(ref, ".0"); ok && strings.Trim(whole, "0123456789") == "" {
		return whole
	}
	return strings.ToLower(width.Fold.String(norm.NFC.String(plainSpaces(ref))))
}

// references finds the cards that others name, by id or, in tables and lists, by title.
type references struct {
	*Board
	titles map[string][]int // nil if titles name nothing
}

func (b *Board) references() references {
	r := references{Board: b}
	if b.Columns != nil || b.Format == "markdown" {
		r.titles = make(map[string][]int, len(b.Cards))
		for i, c := range b.Cards {
			title := foldRef(c.Title)
			r.titles[title] = append(r.titles[title], i)
		}
	}
	return r
}

// one returns the card that the card at from names. Of several with one title, it is the nearest above.
func (r references) one(from int, ref string) (int, bool) {
	ref = foldRef(ref)
	if i, ok := r.keys[ref]; ok {
		return i, true
	}
	same := r.titles[ref]
	if len(same) == 0 {
		return 0, false
	}
	at, itself := slices.BinarySearch(same, from)
	if at == 0 && itself && len(same) > 1 {
		at = 1
	} else {
		at = max(at-1, 0)
	}
	if len(same) > 2 || len(same) == 2 && !itself {
		r.warn(r.Cards[from], "%d cards are called %s; the one in %s %d was taken", len(same), say.Quote(ref), r.unit, r.Cards[same[at]].line)
	}
	return same[at], true
}

var (
	listSeparator = regexp.MustCompile(`[,;|\n]`)
	// Planning tools write how a task follows its predecessor after its number: 12FS+2d.
	linkType = regexp.MustCompile(`(?i)^(\d+)\s*(?:fs|ss|ff|sf)\b.*`)
	noRef    = regexp.MustCompile(`(?i)^(?:none|nothing|n/?a|[-–—]|\[\]|)$`)
)

// list returns the cards in a list of references, and the parts that name none. A title may hold the
// separator, so the longest run of parts that is one is taken first.
func (r references) list(from int, text string) (found []int, unknown []string) {
	if i, ok := r.one(from, text); ok {
		return []int{i}, nil
	}
	if r.titles == nil {
		return nil, []string{text}
	}
	ends := append(listSeparator.FindAllStringIndex(text, 2*board.MaxDeps), []int{len(text), len(text)})
	for part, start := 0, 0; part < len(ends); part++ {
		last, ok := min(part+maxNameParts, len(ends)-1), false
		for ; last >= part; last-- {
			var i int
			if run := text[start:ends[last][0]]; len(run) <= 4*board.MaxTitleChars {
				if i, ok = r.one(from, run); ok {
					found, part = append(found, i), last
					break
				}
			}
		}
		if rest := strings.Trim(text[start:ends[part][0]], " \t\u00a0\"'`.[]"); !ok && !noRef.MatchString(rest) {
			more := r.loose(from, rest)
			if found = append(found, more...); len(more) == 0 {
				unknown = append(unknown, rest)
			}
		}
		if start = ends[part][1]; len(found) > board.MaxDeps {
			break
		}
	}
	return found, unknown
}

// loose reads one part that is no id or title as it stands: a range, or ids with spaces between them.
func (r references) loose(from int, text string) (found []int) {
	if i, ok := r.one(from, linkType.ReplaceAllString(text, "$1")); ok {
		return []int{i}
	}
	var missing []string
	for _, span := range outline.Spans(text) {
		first, hasFirst := r.keys[foldRef(span[0])]
		last, hasLast := r.keys[foldRef(span[1])]
		if !hasFirst || !hasLast {
			missing = append(missing, strings.Join(slices.Compact(span[:]), "-"))
			continue
		}
		for i := first; i <= last && len(found) <= board.MaxDeps; i++ {
			if i != from || first == last {
				found = append(found, i)
			}
		}
	}
	if len(found) > 0 {
		for _, ref := range missing {
			r.unknown(from, "dependency", ref)
		}
		return found
	}
	for word := range strings.FieldsSeq(text) {
		if i, ok := r.keys[foldRef(word)]; ok {
			found = append(found, i)
		} else if word != "and" && word != "&" {
			return nil
		}
	}
	return found
}

func (r references) unknown(from int, link, ref string) {
	r.Cards[from].Dangling = true
	r.warn(r.Cards[from], "its %s %s is not in the file, so that link was dropped", link, say.Quote(ref))
}
