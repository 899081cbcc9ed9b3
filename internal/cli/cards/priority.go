package cards

import (
	"errors"
	"strconv"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/priority"
)

// priorityFlag is a priority, written as its name or its number.
type priorityFlag int

func (p *priorityFlag) String() string { return strconv.Itoa(int(*p)) }

func (*priorityFlag) Type() string { return "int" }

func (p *priorityFlag) Set(text string) error {
	n, err := priority.Read("priority", text)
	if err != nil {
		return errors.New(fault.From(err).Detail)
	}
	*p = priorityFlag(n)
	return nil
}

// priorityText is "" for a card that has no priority.
func priorityText(n int) string {
	switch {
	case n == 0:
		return ""
	case n < 0 || n > priority.Urgent:
		return strconv.Itoa(n)
	}
	return strconv.Itoa(n) + " (" + priority.Name(n) + ")"
}
