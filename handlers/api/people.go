package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

// OfPerson is the path of a route about one person.
type OfPerson struct {
	Person string `path:"person" doc:"Their id or email."`
}

// ByID is the path of a route about one thing that needs no more saying.
type ByID struct {
	ID string `path:"id"`
}

// site returns the server's public address, as the request in ctx knows it.
func (d *door) site(ctx context.Context) string {
	return d.gate.URL(ctx.Value(exchangeKey{}).(*exchange).r, "")
}

func (d *door) peopleRoutes() {
	s, people := section{d, "People"}, d.app.People

	handle(s, spec{"GET /people", "listPeople", "List everyone who has an account", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.Account]], error) {
			return reply(people.List(ctx, by, *p))
		})

	handleBody(s, spec{"PATCH /people/{person}", "updatePerson", "Change a person's role, or deactivate them", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *OfPerson, in wire.AccountPatch) (*answer[wire.Account], error) {
			return reply(people.Update(ctx, by, p.Person, in))
		})

	handle(s, spec{"POST /people/{person}/password-link", "createPasswordLink", "Make a link that sets a person's password", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *OfPerson) (*answer[wire.PasswordLink], error) {
			return reply(people.PasswordLink(ctx, by, d.site(ctx), p.Person))
		})

	handleBody(s, spec{"POST /invitations", "createInvitation", "Make a link that makes one account", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, _ *none, in wire.NewInvitation) (*answer[wire.Invitation], error) {
			return reply(people.Invite(ctx, by, d.site(ctx), in))
		})

	handle(s, spec{"GET /invitations", "listInvitations", "List the invitations that can still be used", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.Invitation]], error) {
			return reply(people.Invitations(ctx, by, *p))
		})

	handle(s, spec{"DELETE /invitations/{id}", "revokeInvitation", "Revoke an invitation", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *ByID) (*none, error) {
			return &none{}, people.RevokeInvitation(ctx, by, p.ID)
		})

	handle(s, spec{"GET /audit", "listAudit", "Read the sign-ins and changes of access, newest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.AuditEntry]], error) {
			return reply(people.Audit(ctx, by, *p))
		})

	d.memberRoutes(s)
	d.profileRoutes(section{d, "Profile"})
}

func (d *door) memberRoutes(s section) {
	people := d.app.People
	type planPage struct {
		InPlan
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/members", "listMembers", "List who was given a role on a plan", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *planPage) (*answer[wire.List[wire.Member]], error) {
			return reply(people.Members(ctx, by, p.ID, p.Paging))
		})

	type memberParams struct {
		InPlan
		OfPerson
	}
	handleBody(s, spec{"PUT /plans/{id}/members/{person}", "setMember", "Give a person a role on a plan", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *memberParams, in wire.Membership) (*answer[wire.Member], error) {
			return reply(people.SetMember(ctx, by, p.ID, p.Person, in))
		})

	handle(s, spec{"DELETE /plans/{id}/members/{person}", "removeMember", "Take a person's role on a plan away", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *memberParams) (*none, error) {
			return &none{}, people.RemoveMember(ctx, by, p.ID, p.Person)
		})
}

func (d *door) profileRoutes(s section) {
	people := d.app.People

	handle(s, spec{"GET /profile", "getProfile", "Read your account", http.StatusOK},
		func(ctx context.Context, by auth.Actor, _ *none) (*answer[wire.Account], error) {
			return reply(people.Profile(ctx, by))
		})

	handleBody(s, spec{"PATCH /profile", "updateProfile", "Change your name", http.StatusOK},
		func(ctx context.Context, by auth.Actor, _ *none, in wire.ProfilePatch) (*answer[wire.Account], error) {
			return reply(people.UpdateProfile(ctx, by, in))
		})

	handleBody(s, spec{"PUT /profile/password", "changePassword", "Change your password, and end your other sessions", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, _ *none, in wire.PasswordChange) (*none, error) {
			return &none{}, d.app.Auth.ChangePassword(ctx, by, in)
		})

	handle(s, spec{"GET /sessions", "listSessions", "List where you are signed in", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.Session]], error) {
			return reply(people.Sessions(ctx, by, *p))
		})

	handle(s, spec{"DELETE /sessions/{id}", "endSession", "End one of your sessions", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *ByID) (*none, error) {
			return &none{}, d.app.Auth.EndSession(ctx, by, p.ID)
		})
	d.deviceRoutes(s)
}
