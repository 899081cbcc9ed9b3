package webtest

import (
	"context"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

// Password is that of every Person.
const Password = "a password for tests"

// Person is someone who is signed in. Their Client sends a session cookie.
type Person struct {
	*Client
	ID, Email string
}

// Invite gives someone the account name@example.com.
func (s *Server) Invite(name string, role wire.Role) Person {
	s.Admin.t.Helper()
	invitation := OK[wire.Invitation](s.Admin.Do("POST /invitations", wire.NewInvitation{Email: name + "@example.com", Role: role}))
	_, code, _ := strings.Cut(invitation.URL, "code=")
	session, err := s.App.Auth.AcceptInvitation(context.Background(), code, auth.NewPerson{Name: name, Password: Password}, auth.Visit{})
	if err != nil {
		s.Admin.t.Fatalf("accept an invitation: %v", err)
	}
	c := s.Admin.As("")
	c.Session = session
	return Person{Client: c, ID: OK[wire.Me](c.Do("GET /me", nil)).ID, Email: invitation.Email}
}

// Grant gives a person a role on a plan.
func (c *Client) Grant(planID string, person Person, role wire.Role) {
	c.t.Helper()
	OK[wire.Member](c.Do("PUT /plans/"+planID+"/members/"+person.Email, wire.Membership{Role: role}))
}

// PrivatePlan makes a private plan.
func (c *Client) PrivatePlan(name string) wire.Plan {
	c.t.Helper()
	return OK[wire.Plan](c.Do("POST /plans", wire.NewPlan{Name: name, Private: true}))
}

// At returns the Client for another server on the same database.
func (c *Client) At(s *Server) *Client {
	there := s.Admin.As(c.Token)
	there.Session = c.Session
	return there
}
