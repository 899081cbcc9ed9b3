package when

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const usualHour = 9

var (
	everySoOften = regexp.MustCompile(`^every (?:(\d+) )?(minute|hour)s?$`)
	withTime     = regexp.MustCompile(`^(.*?),? at (?:(noon|midnight)|(\d\d?)(?:[:.]([0-5]\d))? ?(am|pm)?)$`)
	ofTheMonth   = regexp.MustCompile(`^every month on (?:the |day )?(\d\d?)(?:st|nd|rd|th)?$|^(?:every|on the) (\d\d?)(?:st|nd|rd|th)(?: of (?:the|each|every) month)?$`)
	weekdays     = regexp.MustCompile(`^(?:every week on|every|on) (.+)$`)
	separators   = regexp.MustCompile(`,? and |, ?| `)

	synonyms = strings.NewReplacer("hourly", "every hour", "daily", "every day", "weekly", "every week", "monthly", "every month", "each ", "every ")
	dayNames = []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}
	// The last three fields of cron, for what is said in one word.
	usualDays = map[string]string{
		"every day": "* * *", "every weekday": "* * 1-5", "on weekdays": "* * 1-5", "every week": "* * 1",
		"every month": "1 * *", "every quarter": "1 1,4,7,10 *", "every year": "1 1 *",
	}
)

// readSentence tries the whole text, and then what comes before each comma, from the last.
func readSentence(text string) (s Schedule, rest string) {
	for end := len(text); end > 0; end = strings.LastIndex(text[:end], ",") {
		if cron := cronOf(synonyms.Replace(strings.ToLower(text[:end]))); cron != "" {
			return Schedule{Cron: cron, Words: text[:end]}, strings.TrimLeft(text[end:], ", ")
		}
	}
	return s, ""
}

// cronOf returns "" for words that it does not know.
func cronOf(words string) string {
	if m := everySoOften.FindStringSubmatch(words); m != nil {
		return cronOfInterval(cmp.Or(m[1], "1"), m[2])
	}
	hour, minute := usualHour, 0
	if m := withTime.FindStringSubmatch(words); m != nil {
		words, hour, minute = m[1], hourOf(m[2], number(m[3]), m[5]), number(m[4])
	}
	if days := daysOf(words); days != "" && hour < 24 {
		return fmt.Sprintf("%d %d %s", minute, hour, days)
	}
	return ""
}

// cronOfInterval takes only those that fit an hour or a day evenly, which is all that cron can say.
func cronOfInterval(count, unit string) string {
	switch n := number(count); {
	case n > 0 && unit == "minute" && 60%n == 0:
		return fmt.Sprintf("*/%d * * * *", n)
	case n > 0 && unit == "hour" && 24%n == 0:
		return fmt.Sprintf("0 */%d * * *", n)
	}
	return ""
}

// hourOf returns 24 or more for one that there is not.
func hourOf(name string, hour int, half string) int {
	switch {
	case name == "noon":
		return 12
	case half != "" && (hour < 1 || hour > 12):
		return 24
	case half == "am":
		return hour % 12
	case half == "pm":
		return hour%12 + 12
	}
	return hour
}

func daysOf(words string) string {
	if days, known := usualDays[words]; known {
		return days
	}
	if m := ofTheMonth.FindStringSubmatch(words); m != nil {
		return fmt.Sprintf("%d * *", number(m[1]+m[2]))
	}
	m := weekdays.FindStringSubmatch(words)
	if m == nil {
		return ""
	}
	var days []string
	for _, word := range separators.Split(m[1], -1) {
		day := slices.IndexFunc(dayNames, func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name+"s", word) })
		if day < 0 {
			return ""
		}
		days = append(days, strconv.Itoa(day))
	}
	return "* * " + strings.Join(days, ",")
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // none is 0
	return n
}
