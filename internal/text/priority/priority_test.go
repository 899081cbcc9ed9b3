package priority_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/text/priority"
)

func TestNamesAndNumbersAreRead(t *testing.T) {
	for text, want := range map[string]int{"urgent": 5, "HIGH": 4, "Lowest": 1, "none": 0, "": 0, "9": 9, "-2": -2} {
		got, err := priority.Read("priority", text)
		expect.Equal(t, text, []any{got, err}, []any{want, nil})
	}
	_, err := priority.Read("priority", "soon")
	expect.Contains(t, fault.From(err).Detail, "urgent, high, medium, low, lowest, none, or a whole number")
}

func TestEveryPriorityCanBeCalledSomething(t *testing.T) {
	for n, want := range map[int]string{5: "Urgent", 3: "Medium", 0: "None", 6: "Priority 6", -1: "Priority -1"} {
		expect.Same(t, priority.Name(n), want)
	}
}
