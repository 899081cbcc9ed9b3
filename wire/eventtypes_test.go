package wire_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestEventTypesListsEveryTypeThatIsDeclared(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	declaration, declared := regexp.MustCompile(`EventType = "([a-z_.]+)"`), 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range declaration.FindAllSubmatch(source, -1) {
			if declared++; !slices.Contains(wire.EventTypes, wire.EventType(found[1])) {
				t.Errorf("EventTypes lacks %s", found[1])
			}
		}
	}
	if declared != len(wire.EventTypes) {
		t.Errorf("%d are declared, and %d listed", declared, len(wire.EventTypes))
	}
}
