package naming_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/text/naming"
)

func TestNamesThatReadAlikeAreTheSame(t *testing.T) {
	t.Parallel()
	for name, other := range map[string]string{
		"Ana López": "ANA  LO\u0301PEZ",
		"Strauß":    "STRAUSS",
		"Οδός":      "ΟΔΌΣ",
		"Ana":       "A\u200bｎa\u00ad",
		"Bo Li":     "bo\u00a0li",
	} {
		expect.Equal(t, name, naming.Fold(other), naming.Fold(name))
	}
	expect.Equal(t, "an accent counts", naming.Fold("José") == naming.Fold("Jose"), false)
}

func TestWhomATypedNameStandsFor(t *testing.T) {
	t.Parallel()
	index := naming.NewIndex([]string{"Ana Lopez", "Bo", "Bo Li", "Cy Young", "Cy Old", "coder", "Coder", "Bo"})
	for typed, want := range map[string]string{
		"Ana Lopez": "[0]", "ana lopez": "[0]", "analopez": "[0]", "ANA": "[0]",
		"bo": "[1]", "cy": "[3 4]", "Coder": "[6]", "CODER": "[5 6]",
		"Lopez": "[]", "An": "[]", "": "[]",
	} {
		expect.Equal(t, typed, fmt.Sprint(index.Match(typed)), want)
	}
}
