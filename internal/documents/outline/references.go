package outline

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// references are the ways in which one line may name another.
type references struct {
	keys  []string
	lines []int
	// These hold indexes. -1 stands for a step or title that more than one line has.
	names, steps, titles map[string]int
}

func newReferences() *references {
	return &references{names: map[string]int{}, steps: map[string]int{}, titles: map[string]int{}}
}

func (r *references) add(card proposal.Card, step int) error {
	index := len(r.keys)
	r.keys, r.lines = append(r.keys, card.Key), append(r.lines, card.Line)
	if other, taken := r.names[card.Name]; taken {
		return proposal.AtLine(card.Line, "duplicate_key", "has the same id as line %d; give each card its own", r.lines[other])
	}
	if card.Name != "" {
		r.names[card.Name] = index
	}
	note := func(in map[string]int, name string) {
		if _, taken := in[name]; taken {
			in[name] = -1
		} else {
			in[name] = index
		}
	}
	if note(r.titles, strings.ToLower(card.Title.Value)); step > 0 {
		note(r.steps, strconv.Itoa(step))
	}
	return nil
}

var (
	separator  = regexp.MustCompile(`(?i)\s*(?:[,;&]|\band\b)\s*|` + aside)
	asides     = regexp.MustCompile(aside)
	nameOrSpan = regexp.MustCompile(`(?i)\b(` + taskName + `)(?:\s*(?:-|–|\.\.|to|through)\s*(` + taskName + `))?\b`)
	stepOrSpan = regexp.MustCompile(`(?i)^(?:steps?\s*)?(\d+)(?:\s*(?:-|–|to)\s*(\d+))?$`)
	cardNumber = regexp.MustCompile(`^#[1-9]\d{0,8}$`)
	nothing    = regexp.MustCompile(`(?i)^(?:none|nothing|n/a|-|)$`)
)

// link gives a card the dependencies that its line names. Words that name no line are kept, with a warning.
func (o *Outline) link(card *proposal.Card, n notation, refs *references) error {
	var deps, vague []string
	for _, clause := range n.needs {
		parts := splitClause(clause)
		if _, whole := refs.titles[bare(clause)]; whole {
			parts = []string{clause}
		}
		for _, part := range parts {
			keys, understood, err := refs.findPastAsides(card.Line, part)
			if err != nil {
				return err
			}
			if len(keys) > 1 { // a range may run past the line itself
				keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == card.Key })
			}
			if deps = append(deps, keys...); !understood {
				vague = append(vague, strings.TrimSpace(part))
			}
			if len(deps)+len(vague) > board.MaxDeps {
				return proposal.AtLine(card.Line, "too_many", "has over %d dependencies; name fewer", board.MaxDeps)
			}
		}
	}
	if words := strings.Join(vague, ", "); words != "" {
		o.warn(card.Line, "depends on %s, which names no line, so the card does not wait for it", say.Quote(words))
		if !strings.Contains(card.Description.Value, vague[0]) {
			card.Description = wire.Set(strings.TrimSpace(card.Description.Value + "\n\nDepends on " + words))
		}
	}
	if len(deps) > 0 {
		card.Deps = wire.Set(slices.Compact(deps))
	}
	return nil
}

// splitClause cuts a clause at the separators that are not in brackets.
func splitClause(clause string) (parts []string) {
	start := 0
	for _, at := range separator.FindAllStringIndex(clause, -1) {
		if clause[at[0]] != '(' {
			parts, start = append(parts, clause[start:at[0]]), at[1]
		}
	}
	return append(parts, clause[start:])
}

// findPastAsides reads "T1 (the schema)" as T1, unless it is a whole title, or the name is in the brackets.
func (r *references) findPastAsides(line int, written string) (keys []string, understood bool, err error) {
	_, isTitle := r.titles[bare(written)]
	if short := asides.ReplaceAllString(written, ""); short != written && !isTitle {
		if keys, understood, err = r.find(line, short); len(keys) > 0 || err != nil {
			return keys, understood, err
		}
	}
	return r.find(line, written)
}

func bare(ref string) string { return strings.ToLower(strings.Trim(ref, " \t\u00a0.\"'“”`*")) }

func (r *references) find(line int, written string) (keys []string, understood bool, err error) {
	ref := bare(written)
	if index, ok := r.names[ref]; ok {
		return r.keys[index : index+1], true, nil
	}
	if _, ok := r.titles[ref]; ok {
		keys, err = r.span(line, r.titles, ref, "")
		return keys, true, err
	}
	if cardNumber.MatchString(ref) {
		return []string{ref}, true, nil
	}
	if match := stepOrSpan.FindStringSubmatch(ref); match != nil {
		keys, err = r.span(line, r.steps, match[1], match[2])
		return keys, true, err
	}
	for _, match := range nameOrSpan.FindAllStringSubmatch(written, -1) {
		span, err := r.span(line, r.names, match[1], match[2])
		if keys = append(keys, span...); err != nil || len(keys) > board.MaxDeps {
			return keys, true, err
		}
	}
	return keys, len(keys) > 0 || nothing.MatchString(ref), nil
}

// span returns the keys of the lines from first to last, or of first alone.
func (r *references) span(line int, in map[string]int, first, last string) ([]string, error) {
	var ends []int
	for _, ref := range []string{first, cmp.Or(last, first)} {
		index, ok := in[strings.ToLower(ref)]
		switch {
		case !ok:
			return nil, proposal.AtLine(line, "unknown_task", "depends on %s, which no line is called; correct it, or start that line with an id such as T1", say.Quote(ref))
		case index < 0:
			return nil, proposal.AtLine(line, "unknown_task", "depends on %s, which could be several lines; start the one you mean with an id such as T1, and name that", say.Quote(ref))
		}
		ends = append(ends, index)
	}
	return r.keys[min(ends[0], ends[1]) : max(ends[0], ends[1])+1], nil
}
