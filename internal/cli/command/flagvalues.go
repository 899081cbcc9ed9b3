package command

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"github.com/planboard-dev/planboard/wire"
)

// SecondsFlag is a time that the API takes in whole seconds, written as 90 or as 1m30s.
type SecondsFlag int

func (s *SecondsFlag) String() string { return strconv.Itoa(int(*s)) }

func (*SecondsFlag) Type() string { return "duration" }

func (s *SecondsFlag) Set(text string) error {
	d, err := parseDuration(text)
	if err != nil || d < 0 || d%time.Second != 0 || d.Seconds() > math.MaxInt32 {
		return errors.New("give whole seconds, such as 90, 90s, 15m or 2h")
	}
	*s = SecondsFlag(d.Seconds())
	return nil
}

// durationFlag is a time that may have a fraction of a second.
type durationFlag time.Duration

// DurationVar adds a flag that takes a time, with a bare number for seconds.
func DurationVar(flags *pflag.FlagSet, into *time.Duration, name string, usual time.Duration, usage string) {
	*into = usual
	flags.Var((*durationFlag)(into), name, usage)
}

func (d *durationFlag) String() string { return time.Duration(*d).String() }

func (*durationFlag) Type() string { return "duration" }

func (d *durationFlag) Set(text string) error {
	parsed, err := parseDuration(text)
	if err != nil {
		return errors.New("give a time, such as 90, 90s, 15m or 2h")
	}
	*d = durationFlag(parsed)
	return nil
}

// parseDuration takes a bare number for seconds.
func parseDuration(text string) (time.Duration, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	return time.ParseDuration(text)
}

// IfGiven makes a field of a flag, and leaves it out if the flag was not given.
func IfGiven[T any](flags *pflag.FlagSet, name string, value T) wire.Optional[T] {
	if !flags.Changed(name) {
		return wire.Optional[T]{}
	}
	return wire.Set(value)
}

// ArchivedIf is the filter for an --archived flag.
func ArchivedIf(archived bool) wire.Archived {
	if archived {
		return wire.ArchivedYes
	}
	return wire.ArchivedNo
}
