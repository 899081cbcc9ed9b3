package auth

import (
	"cmp"
	"context"
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// Identity is what an identity provider says about someone.
type Identity struct {
	// Key is the issuer and the subject, which outlast a change of address.
	Key           string
	Name, Email   string
	EmailVerified bool
	// Barred means that the address is outside the allowed domains.
	Barred bool
	// Role is that of an account made for them without an invitation, or "" if they need one.
	Role wire.Role
}

const singleSignOn = "single sign-on"

// SignInAs returns the secret of a new session for an identity. current is who the browser is signed in
// as already, if anyone.
func (s *Service) SignInAs(ctx context.Context, id Identity, current Actor, from Visit) (session string, err error) {
	err = s.db.Write(ctx, func(q db.Querier) error {
		session, err = signInAs(ctx, q, id, current, from)
		return err
	})
	if fault.Is(err, fault.KindForbidden) {
		email, _ := CleanEmail(id.Email) // a bad one is left out
		return "", s.refuseSignIn(ctx, from, email, singleSignOn+": "+strings.ReplaceAll(fault.From(err).Code, "_", " "), err)
	}
	return session, err
}

func signInAs(ctx context.Context, q db.Querier, id Identity, current Actor, from Visit) (string, error) {
	email, err := CleanEmail(id.Email)
	switch {
	case err != nil, !id.EmailVerified:
		return "", fault.Forbidden("email_unverified", "your provider has not verified an email address for you; verify one there, and try again")
	case id.Barred:
		return "", fault.Forbidden("domain_not_allowed", "the address %s is not in a domain that may sign in here; use your work account", email)
	}
	var person struct {
		ID       string `db:"id"`
		Name     string `db:"name"`
		Identity string `db:"identity"`
		Active   bool   `db:"active"`
		Vouched  bool   `db:"email_vouched"`
	}
	known, err := q.Find(ctx, &person, `
		SELECT id, name, coalesce(identity, '') AS identity, active, email_vouched FROM people
		WHERE identity = $1 OR email = $2
		ORDER BY identity = $1 DESC NULLS LAST LIMIT 1 FOR NO KEY UPDATE`, id.Key, email)
	actor := from.as(person.ID, person.Name)
	switch {
	case err != nil:
		return "", err
	case !known:
		return joinAs(ctx, q, id, email, from)
	case !person.Active:
		return "", errDeactivated()
	case person.Identity == id.Key:
		return openSession(ctx, q, actor, from, singleSignOn)
	case current.ID != person.ID && (person.Identity != "" || !person.Vouched):
		// Whoever typed the address, or had it before, could otherwise share an account with its owner.
		return "", fault.Forbidden("account_unproven", "an account with the address %s exists; sign in with its password, then join the two from your profile", email)
	}
	if err := q.Exec(ctx, `UPDATE people SET identity = $2, email_vouched = true WHERE id = $1`, person.ID, id.Key); err != nil {
		return "", err
	}
	if err := Record(q.With(ctx).Exec, actor, Act{Action: "person.linked", Subject: email, Detail: "to " + singleSignOn}); err != nil {
		return "", err
	}
	return openSession(ctx, q, actor, from, singleSignOn)
}

func joinAs(ctx context.Context, q db.Querier, id Identity, email string, from Visit) (string, error) {
	name, _ := input.CleanName("name", id.Name) // the address stands in for a bad one
	a := account{name: cmp.Or(name, email), email: email, identity: id.Key, role: id.Role, vouched: true}
	if _, err := q.Find(ctx, &a.role, `DELETE FROM invitations l WHERE email = $1 AND `+LinkWorks+` RETURNING role`, email); err != nil {
		return "", err
	}
	// Otherwise the first to come would spend the set-up link, and leave the server with no admin.
	var setUp bool
	if _, err := q.Find(ctx, &setUp, `SELECT EXISTS (SELECT FROM people)`); err != nil {
		return "", err
	}
	if a.role == "" || !setUp && a.role != wire.RoleAdmin {
		return "", fault.Forbidden("not_invited", "the address %s has no account here; ask an admin to invite it", email)
	}
	// They have no form in which to choose another name.
	if err := a.checkName(q.With(ctx)); fault.Is(err, fault.KindConflict) {
		a.name = email
	} else if err != nil {
		return "", err
	}
	return a.join(ctx, q, from, singleSignOn)
}
