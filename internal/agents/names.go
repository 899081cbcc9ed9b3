package agents

import (
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// NameFor returns the agent that an actor speaks for: itself or, for an admin, anyone.
func NameFor(by auth.Actor, field, name string) (string, error) {
	if name == "" || name == by.Name {
		return by.Name, nil
	}
	if by.Role != wire.RoleAdmin {
		return "", fault.Forbidden("forbidden", "must be this token's own name, %s; only an admin may give another", say.Quote(by.Name)).On(field)
	}
	return input.CleanName(field, name)
}

// EntryFor returns the agent whose entry an actor may change. The registry is the whole server's, and any member
// can be the admin of a plan, so another's entry takes an admin of the server.
func EntryFor(by auth.Actor, name string) (string, error) {
	if err := by.CanSomewhere(wire.RoleMember); err != nil {
		return "", err
	}
	if name != "" && name != by.Name && by.PlanID != "" {
		return "", fault.Forbidden("forbidden", "must be this token's own name, %s; only an admin of the whole server may give another", say.Quote(by.Name)).On("name")
	}
	return NameFor(by, "name", name)
}
