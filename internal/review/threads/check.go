package threads

import (
	"cmp"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// The limits on threads.
const (
	MaxAtOnce     = 200  // comments or findings in one review
	MaxPerTask    = 1000 // threads
	MaxReplies    = 2000 // in all of a task's threads
	MaxTextBytes  = 16 << 10
	MaxRangeLines = 200

	maxPathBytes = 4 << 10
	maxLine      = 1_000_000_000
)

// Clean checks all of a comment that does not depend on the diff, and fills in its defaults.
func Clean(c wire.LineComment) (wire.LineComment, error) {
	c.Side = cmp.Or(c.Side, wire.SideNew)
	if c.StartLine == c.Line {
		c.StartLine = 0
	}
	if c.Path == "" {
		return c, fault.Invalid("path", "required", "is required; give the file's path as the diff has it")
	}
	return c, cmp.Or(input.CheckText("path", c.Path, maxPathBytes), input.CheckChoice("side", c.Side, wire.Sides), checkLines(c), checkTexts(c))
}

func checkLines(c wire.LineComment) error {
	switch {
	case c.Line < 1 || c.Line > maxLine:
		return fault.Invalid("line", "invalid_value", "cannot be %d; give a line's number, from 1", c.Line)
	case c.StartLine < 0 || c.StartLine > c.Line:
		return fault.Invalid("start_line", "invalid_value", "cannot be %d; give the first line, from 1 to %d, or leave it out", c.StartLine, c.Line)
	case c.StartLine > 0 && c.Line-c.StartLine >= MaxRangeLines:
		return fault.Invalid("start_line", "too_many", "makes a range of %d lines; keep it to %d", c.Line-c.StartLine+1, MaxRangeLines)
	}
	return nil
}

func checkTexts(c wire.LineComment) error {
	if err := input.CheckText("body", c.Body, MaxTextBytes); err != nil {
		return err
	}
	switch {
	case c.Suggestion == nil && strings.TrimSpace(c.Body) == "":
		return fault.Invalid("body", "required", "is required; give it some text, or give a suggestion")
	case c.Suggestion == nil:
		return nil
	case c.Side == wire.SideOld:
		return fault.Invalid("suggestion", "invalid_value", "cannot replace lines of the old side; suggest it on the new side, or say it in the body")
	}
	return input.CheckText("suggestion", *c.Suggestion, MaxTextBytes)
}
