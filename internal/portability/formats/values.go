package formats

import (
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// highest is the priority of what a tool calls most urgent. A card with none has 0, below the lowest.
const highest = 5

var priorities = bySqueezed(map[int]string{
	5: "highest, urgent, critical, blocker, very high, P0, must, must have, höchste, sehr hoch, la plus élevée, critique, muy alta, crítica, urgente",
	4: "high, major, important, P1, should, should have, hoch, haute, élevée, alta",
	3: "medium, med, normal, moderate, P2, could, could have, mittel, moyenne, media",
	2: "low, minor, P3, niedrig, basse, faible, baja, baixa",
	1: "lowest, trivial, very low, P4, won't have, niedrigste, sehr niedrig, la plus basse, muy baja",
	0: "none, no priority",
})

// squeeze keeps only the letters and digits of a text, in lower case and without accents.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

// bySqueezed turns lists of phrases inside out: it gives each phrase, squeezed, the key of its list.
func bySqueezed[K comparable](lists map[K]string) map[string]K {
	index := map[string]K{}
	for key, list := range lists {
		for phrase := range strings.SplitSeq(list, ",") {
			index[squeeze(phrase)] = key
		}
	}
	return index
}

// readPriority reads a word such as High or P1, also in "2 - High". A bare number is kept as it is.
func readPriority(text string) (int, bool) {
	if priority, ok := priorities[squeeze(text)]; ok {
		return priority, true
	}
	if n, ok := readNumber(text); ok && n == math.Trunc(n) && math.Abs(n) < math.MaxInt32 {
		return int(n), true
	}
	for word := range strings.FieldsSeq(text) {
		if priority, ok := priorities[squeeze(word)]; ok {
			return priority, true
		}
	}
	return 0, false
}

var (
	number      = regexp.MustCompile(`^[+-]?[\d.,]+(?:[eE][+-]?\d+)?$`)
	groupMarks  = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "", "−", "-")
	withUnit    = regexp.MustCompile(`^~?([\d.,\s]+?)\s*\pL+\.?$`)
	hoursAndMin = regexp.MustCompile(`(?i)^(\d+)\s*(?::|h)\s*(\d\d?)\s*(?:m|min|:00)?$`)
	// unsure is a number whose one mark may be a decimal point, or may group thousands.
	unsure = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// readNumber takes a comma or a point for the decimal mark. Where there are several, the last is, unless they
// are all alike.
func readNumber(text string) (float64, bool) {
	if text = groupMarks.Replace(width.Fold.String(text)); !number.MatchString(text) {
		return 0, false
	}
	if at := strings.LastIndexAny(text, ".,"); at >= 0 {
		mark := "."
		if strings.Count(text, text[at:at+1]) > 1 {
			mark = ""
		}
		text = strings.ReplaceAll(strings.ReplaceAll(text[:at], ".", ""), ",", "") + mark + text[at+1:]
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}

func isNumber(text string) bool {
	_, ok := readNumber(text)
	return ok
}

var shirtSizes = map[string]float64{"xs": 1, "s": 2, "m": 3, "l": 5, "xl": 8, "xxl": 13}

// readEffort reads 3, 1,5, 2 days, 1:30 or XL. A unit is dropped, since effort has none.
func readEffort(text string) (float64, bool) {
	if n, ok := readNumber(text); ok {
		return n, true
	}
	if match := hoursAndMin.FindStringSubmatch(text); match != nil {
		hours, _ := readNumber(match[1])
		minutes, _ := readNumber(match[2])
		return hours + minutes/60, true
	}
	if match := withUnit.FindStringSubmatch(text); match != nil {
		return readNumber(match[1])
	}
	n, ok := shirtSizes[strings.ToLower(text)]
	return n, ok
}

// isYes reads a tick, or a date that says when something happened.
func isYes(text string) bool {
	if slices.Contains([]string{"true", "yes", "y", "x", "[x]", "1", "done", "complete", "completed", "100%", "✓", "✔", "☑", "✅", "wahr", "ja", "vrai", "oui", "sí", "si", "sim"}, strings.ToLower(text)) {
		return true
	}
	dmy, mdy := readDate(text)
	return !dmy.IsZero() || !mdy.IsZero()
}

// readList splits a cell at commas or, with none, at semicolons. A name in quotes may hold them.
func readList(text string) []string {
	if strings.Contains(text, `"`) {
		names := csv.NewReader(strings.NewReader(strings.Trim(text, "[]")))
		names.TrimLeadingSpace = true
		if list, err := names.Read(); err == nil {
			return list
		}
	}
	separators := ";\n"
	if strings.Contains(text, ",") {
		separators = ",\n"
	}
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}
