package command_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestTheAdminTokenIsNotCalledAnAgent(t *testing.T) {
	t.Parallel()
	for want, comment := range map[string]wire.Comment{
		"admin (admin token)": {Author: "admin", AuthorKind: wire.Agent},
		"admin (person)":      {Author: "admin", AuthorKind: wire.Person},
		"coder (agent)":       {Author: "coder", AuthorKind: wire.Agent},
	} {
		expect.Equal(t, "the author", command.Author(comment), want)
	}
}
