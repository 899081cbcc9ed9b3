package notify_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/notify/mail"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestInvitationsAndPasswordLinksAreMailed(t *testing.T) {
	o := open(t)
	lead := o.Person("lead", wire.RoleAdmin)
	invite := func(email string) wire.Invitation {
		return apptest.Try(o.People.Invite(o.Ctx, lead, "http://host-of-a-request", wire.NewInvitation{Email: email})).OK(t)
	}
	o.pit.Stop()
	expect.Equal(t, "whether they are mailed", []bool{invite("ana@example.com").Mailed, invite("").Mailed}, []bool{true, false})
	apptest.Done(o.People.RevokeInvitation(o.Ctx, lead, invite("bo@example.com").ID)).OK(t)
	expect.Eventually(t, "it has failed", func() bool { return o.Count(`SELECT max(failures) FROM account_mails`) > 0 })
	expect.Same(t, o.pit.Resume(), nil)
	code := codeIn(t, o.got("ana", "lead has invited you", "will be member").Text, "/invitation")
	apptest.Try(o.Auth.AcceptInvitation(o.Ctx, code, auth.NewPerson{Name: "ana", Password: "the first password"}, auth.Visit{})).OK(t)

	admins := apptest.Try(o.People.PasswordLink(o.Ctx, lead, site, "ana@example.com")).OK(t)
	askFor := func(name string) error {
		return o.Mail.AskForPasswordLink(o.Ctx, name+"@Example.com", auth.Visit{Address: "192.0.2.1"})
	}
	for _, name := range []string{"ana", "bo", "lead"} {
		apptest.Done(askFor(name)).OK(t)
	}
	o.gotNothing("bo")
	o.got("lead", "you sign in with single sign-on")
	code = codeIn(t, o.got("ana", "works once").Text, "/password")
	apptest.Try(o.Auth.PasswordLink(o.Ctx, codeIn(t, admins.URL, "/password"))).OK(t)
	apptest.Try(o.Auth.ResetPassword(o.Ctx, code, "the second password", auth.Visit{})).OK(t)
	apptest.Try(o.Auth.PasswordLink(o.Ctx, code)).Refused(t, "link_invalid")

	for _, name := range []string{"ana", "bo"} {
		expect.Equal(t, "asking again and again for "+name,
			[]string{apptest.Code(askFor(name)), apptest.Code(askFor(name)), apptest.Code(askFor(name))}, []string{"ok", "ok", "too_many_attempts"})
	}
}

func TestABadMailServerIsRefusedWithoutQuotingItsPassword(t *testing.T) {
	for _, address := range []string{"mail.example.com", "http://a", "smtp://a:0", "smtp://u:hunter%two@a", "smtp://a/b", "smtps://a?tls=off", "smtp://a?x=1"} {
		_, err := mail.ParseServer(address, "a@example.com")
		expect.Contains(t, err.Error(), "--smtp-url must look like")
	}
	_, err := mail.ParseServer("smtp://a", "")
	expect.Contains(t, err.Error(), "--mail-from")
}
