package people_test

import (
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func invite(w *apptest.World, by auth.Actor, in wire.NewInvitation) apptest.Answer[wire.Invitation] {
	return apptest.Try(w.People.Invite(w.Ctx, by, "https://board.example.com", in))
}

// offer returns what an invitation's link offers now.
func offer(w *apptest.World, invitation wire.Invitation) apptest.Answer[auth.Invited] {
	_, code, _ := strings.Cut(invitation.URL, "code=")
	return apptest.Try(w.Auth.Invitation(w.Ctx, code))
}

func TestOnlyTheNewestInvitationToAnAddressWorks(t *testing.T) {
	w := apptest.New(t)
	first := invite(w, w.Admin, wire.NewInvitation{Email: "ana@example.com", Role: wire.RoleAdmin}).OK(t)
	second := invite(w, w.Admin, wire.NewInvitation{Email: " Ana@Example.com"}).OK(t)
	offer(w, first).Refused(t, "link_invalid")
	expect.Equal(t, "what the second offers", offer(w, second).OK(t), auth.Invited{Email: "ana@example.com", Role: wire.RoleMember})

	apptest.Done(w.People.RevokeInvitation(w.Ctx, w.Admin, second.ID)).OK(t)
	apptest.Done(w.People.RevokeInvitation(w.Ctx, w.Admin, second.ID)).Refused(t, "not_found")
	offer(w, second).Refused(t, "link_invalid")
	actions := apptest.Join(w.Audit(), func(entry wire.AuditEntry) string { return entry.Action })
	expect.Equal(t, "the audit log", actions, "invitation.created invitation.created invitation.revoked")
}

func TestARefusedInvitationMakesNoLink(t *testing.T) {
	w := apptest.New(t)
	planAdmin := w.Grant(w.Person("ana", wire.RoleMember), wire.RoleAdmin)
	invite(w, planAdmin, wire.NewInvitation{}).Refused(t, "forbidden")
	invite(w, w.Admin, wire.NewInvitation{Email: "ana@example.com"}).Refused(t, "email_taken")
	invite(w, w.Admin, wire.NewInvitation{Role: "owner"}).Refused(t, "invalid_value")
	invite(w, w.Admin, wire.NewInvitation{ExpiresAt: new(time.Now().AddDate(0, 0, 91))}).Refused(t, "invalid_value")
	expect.Equal(t, "invitations", len(apptest.Try(w.People.Invitations(w.Ctx, w.Admin, wire.Paging{})).OK(t).Items), 0)
}
