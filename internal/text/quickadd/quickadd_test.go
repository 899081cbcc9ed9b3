package quickadd_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/text/quickadd"
)

func TestQuickAddReadsNamesLabelsAndDates(t *testing.T) {
	names := []string{"Ann Lee", "Ann Roe", "Bo Tan", "builder", "田中"}
	friday := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"Fix login @bo #bug #ui/forms tomorrow": "Fix login|Bo Tan|[bug ui/forms]|2027-01-02",
		"@AnnRoe ship it by Friday":             "ship it|Ann Roe|[]|2027-01-08",
		"Ask @ann about #12 in C#":              "Ask @ann about #12 in C#||[]|",
		"Mail bo@builder the Monday report":     "Mail bo@builder the Monday report||[]|",
		"Leap due 29 Feb @builder":              "Leap|builder|[]|2028-02-29",
		"Upgrade to Java 21":                    "Upgrade to Java 21||[]|",
		"確認 @田中 #設計 2027-03-04":                 "確認|田中|[設計]|2027-03-04",
		"#only":                                 "#only||[]|",
		"\ufeff- [ ] a\r\n\r\n2. b today\r\n":   "a||[]|; b||[]|2027-01-01",
	} {
		var got []string
		for _, task := range quickadd.Read(text, names, friday) {
			got = append(got, fmt.Sprintf("%s|%s|%v|%s", task.Title.Value, task.Assignee.Value, task.Labels.Value, task.Due.Value))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
