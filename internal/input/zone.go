package input

import (
	"time"
	_ "time/tzdata" // a container or Windows may have no zones of its own

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// ReadZone returns the time zone with an IANA name.
func ReadZone(field, name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fault.Invalid(field, "invalid_value", "cannot be %s; give a time zone's name, such as Europe/Berlin or UTC", say.Quote(name))
	}
	return zone, nil
}
