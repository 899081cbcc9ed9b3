package formats

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// The orders of a date such as 01/02/2027.
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
)

var (
	clock = regexp.MustCompile(`(?i)(?:T|\b)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\.?)?\s*(?:GMT|UTC|Z)?(?:([+-])(\d\d?):?(\d\d)?)?.*$`)
	// The starts of the months' names in English, German, French, Spanish, Portuguese, Italian and Dutch.
	months = [12]string{
		"jan ene gen jän", "feb fév fev", "mar mär mrz mrt maa", "apr avr abr", "may mai mag mei", "jun juin giu",
		"jul juil lug", "aug aoû aou ago", "sep set", "oct okt out ott", "nov", "dec dez déc dic",
	}
	spreadsheetEpoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
)

// readDate returns the moments that a text stands for if its day comes first, and if its month does. They
// are the same for most spellings, and one that cannot be is the zero time. With no zone, it is in UTC.
func readDate(text string) (dmy, mdy time.Time) {
	const longest = 100
	if text = strings.TrimSpace(plainSpaces(text)); len(text) > longest {
		return dmy, mdy
	}
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return inRange(t), inRange(t)
	}
	if n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil {
		t := inRange(numberDate(n))
		return t, t
	}
	var sinceMidnight time.Duration
	zone := time.UTC
	if match := clock.FindStringSubmatch(text); match != nil {
		text = text[:len(text)-len(match[0])]
		sinceMidnight, zone = readClock(match)
	}
	date := func(year, month, day int) time.Time {
		t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, zone)
		if int(t.Month()) != month || t.Day() != day {
			return time.Time{}
		}
		return inRange(t.Add(sinceMidnight))
	}
	n, yearFirst, month := dateParts(text)
	switch {
	case month > 0 && len(n) == 2 && yearFirst:
		dmy = date(n[0], month, n[1])
	case month > 0 && len(n) == 2:
		dmy = date(fullYear(n[1]), month, n[0])
	case len(n) != 3 || month > 0:
	case yearFirst:
		dmy = date(n[0], n[1], n[2])
	default:
		return date(fullYear(n[2]), n[1], n[0]), date(fullYear(n[2]), n[0], n[1])
	}
	return dmy, dmy
}

// plainSpaces replaces those that do not break.
func plainSpaces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\u00a0", " "), "\u202f", " ")
}

// dateParts returns a date's numbers, and its month if that is in words.
func dateParts(text string) (numbers []int, yearFirst bool, month int) {
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits[:min(len(digits), 5)])
		yearFirst = yearFirst || numbers == nil && len(digits) == 4
		numbers = append(numbers, n)
	}
	// The last word that is one counts, since a weekday such as "mardi" comes first.
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		for i, starts := range months {
			for start := range strings.SplitSeq(starts, " ") {
				if strings.HasPrefix(word, start) {
					month = i + 1
				}
			}
		}
	}
	return numbers, yearFirst, month
}

func readClock(match []string) (sinceMidnight time.Duration, zone *time.Location) {
	number := func(i int) int { n, _ := strconv.Atoi(match[i]); return n }
	hour := number(1)
	if match[4] != "" {
		if hour %= 12; strings.EqualFold(match[4], "p") {
			hour += 12
		}
	}
	offset := number(6)*3600 + number(7)*60
	if match[5] == "-" {
		offset = -offset
	}
	return time.Duration(hour*3600+number(2)*60+number(3)) * time.Second, time.FixedZone("", offset)
}

// numberDate reads a spreadsheet's count of days, 20270131, or Unix time in seconds or milliseconds.
func numberDate(n float64) (t time.Time) {
	switch {
	case n >= 20_000 && n < 80_000:
		return spreadsheetEpoch.Add(time.Duration(n*86400+0.5) * time.Second)
	case n >= 19_000_101 && n < 22_000_000:
		t, _ = time.Parse("20060102", strconv.Itoa(int(n)))
	case n >= 5e8 && n < 5e9:
		return time.Unix(int64(n), 0).UTC()
	case n >= 5e11 && n < 5e12:
		return time.UnixMilli(int64(n)).UTC()
	}
	return t
}

func fullYear(year int) int {
	switch {
	case year < 70:
		return 2000 + year
	case year < 100:
		return 1900 + year
	}
	return year
}

// inRange takes a placeholder such as 0001-01-01 for no date.
func inRange(t time.Time) time.Time {
	if t.Year() < 1900 || t.UTC().Year() > 9999 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}

// dayOf returns a due date as its source wrote it, in whatever zone.
func dayOf(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.Format(time.DateOnly))
}
