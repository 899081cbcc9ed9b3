package mention_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/text/mention"
)

func TestWhomATextNames(t *testing.T) {
	t.Parallel()
	names := []string{"Ana", "Ana (2)", "Bo Strauß", "Cy Young", "Cy Old", "José", "田中"}
	for text, want := range map[string]string{
		"@ana, and @Ana (2).":          "ana=Ana Ana (2)=Ana (2)",
		"@ANA(2)":                      "ANA(2)=Ana (2)",
		"@bo says @BO STRAUSS is out":  "bo=Bo Strauß BO STRAUSS=Bo Strauß",
		"@cy or @cyold":                "cyold=Cy Old ?cy",
		"@jose\u0301 @jose":            "jose\u0301=José ?jose",
		"これを@田中さんに":                    "田中=田中",
		"ana@ana.test @ ana @anaconda": "?anaconda",
		"@Cy\nYoung \xff@\xff":         "?Cy",
	} {
		var got []string
		for _, m := range mention.Find(text, names) {
			got = append(got, text[m.Start+1:m.End]+"="+names[m.Name])
		}
		for _, word := range mention.Strangers(text, names) {
			got = append(got, "?"+word)
		}
		expect.Equal(t, text, strings.Join(got, " "), want)
	}
}
