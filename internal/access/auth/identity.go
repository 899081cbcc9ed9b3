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
	Key         string
	Name, Email string
	// EmailVerified means that the provider vouches for the address. If it does not, Doubt may say why, and the fix.
	EmailVerified bool
	Doubt         string
	// Barred means that they are not known to be in one of the allowed domains.
	Barred bool
	// Role is that of an account made for them without an invitation, or "" if they need one.
	Role wire.Role
}

const singleSignOn = "single sign-on"

// email returns the address as it is stored, or "" for a bad one.
func (id Identity) email() string {
	email, _ := CleanEmail(id.Email)
	return email
}

func (id Identity) vouched() bool { return id.EmailVerified && id.email() != "" }

func (id Identity) errUnverified() error {
	return fault.Forbidden("email_unverified", "%s",
		cmp.Or(id.Doubt, "your provider has not verified an email address for you; verify one there, and try again"))
}

// holder is an account that has an identity, or its address.
type holder struct {
	ID       string `db:"id"`
	Name     string `db:"name"`
	Email    string `db:"email"`
	Identity string `db:"identity"`
	Active   bool   `db:"active"`
	Vouched  bool   `db:"email_vouched"`
}

const selectHolder = `SELECT id, name, email, coalesce(identity, '') AS identity, active, email_vouched FROM people`

// signOn is one arrival from the provider.
type signOn struct {
	Identity
	ctx  context.Context
	q    db.Querier
	from Visit
	// holder has the identity or, if none does, its address. Its ID is "" if there is no such account.
	holder holder
}

func (o signOn) returning() bool { return o.holder.Identity == o.Key }

// signOn refuses someone from outside the allowed domains, and leaves the rest to admit. It records a refusal.
func (s *Service) signOn(ctx context.Context, id Identity, from Visit, admit func(signOn) (string, error)) (session string, err error) {
	err = s.db.Write(ctx, func(q db.Querier) error {
		switch {
		case id.Barred && !id.vouched():
			return id.errUnverified()
		case id.Barred:
			return fault.Forbidden("domain_not_allowed", "the account %s is not in a domain that may sign in here; use your work account", id.email())
		}
		// Two arrivals of one identity take turns, so that the second finds the account of the first.
		if err := q.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtextextended('identity ' || $1, 0))`, id.Key); err != nil {
			return err
		}
		o := signOn{Identity: id, ctx: ctx, q: q, from: from}
		_, err := q.Find(ctx, &o.holder, selectHolder+`
			WHERE identity = $1 OR email = $2
			ORDER BY identity = $1 DESC NULLS LAST LIMIT 1 FOR NO KEY UPDATE`, id.Key, id.email())
		if err == nil {
			session, err = admit(o)
		}
		return err
	})
	if fault.Is(err, fault.KindForbidden) {
		return "", s.refuseSignIn(ctx, from, id.email(), singleSignOn+": "+strings.ReplaceAll(fault.From(err).Code, "_", " "), err)
	}
	return session, err
}

// SignInAs returns the secret of a new session for an identity.
func (s *Service) SignInAs(ctx context.Context, id Identity, from Visit) (session string, err error) {
	return s.signOn(ctx, id, from, func(o signOn) (string, error) {
		switch {
		case !o.returning() && !id.vouched():
			return "", id.errUnverified()
		case o.holder.ID != "":
			return o.enter()
		}
		role := id.Role
		if _, err := o.q.Find(ctx, &role, `DELETE FROM invitations l WHERE email = $1 AND `+LinkWorks+` RETURNING role`, id.email()); err != nil {
			return "", err
		}
		// Otherwise the first to come would spend the set-up link, and leave the server with no admin.
		var setUp bool
		if _, err := o.q.Find(ctx, &setUp, `SELECT EXISTS (SELECT FROM people)`); err != nil {
			return "", err
		}
		if role == "" || !setUp && role != wire.RoleAdmin {
			return "", fault.Forbidden("not_invited", "the address %s has no account here; ask an admin to invite it", id.email())
		}
		return o.makeAccount(role, true)
	})
}

// AcceptInvitationAs makes the account that a link's code offers for an identity, and returns the secret of a session.
// Someone who has an account already is signed in to it, and the invitation stays.
func (s *Service) AcceptInvitationAs(ctx context.Context, code string, id Identity, from Visit) (session string, err error) {
	invited, err := s.Invitation(ctx, code)
	if err != nil {
		return "", err
	}
	return s.signOn(ctx, id, from, func(o signOn) (string, error) {
		switch {
		case id.email() == "":
			return "", id.errUnverified()
		case invited.Email != "" && invited.Email != id.email():
			return "", fault.Forbidden("other_address",
				"this invitation is for %s, and your provider signed you in as %s; switch accounts there, choose a password here, or ask an admin to invite that address",
				invited.Email, id.email())
		case o.holder.ID != "":
			return o.enter()
		}
		role, err := spendInvitation(ctx, o.q, code)
		if err != nil {
			return "", err
		}
		return o.makeAccount(role, id.vouched() || invited.Email != "")
	})
}

// JoinIdentity lets the actor sign in as an identity from now on, whatever address it has.
func (s *Service) JoinIdentity(ctx context.Context, by Actor, id Identity, from Visit) error {
	if err := by.OwnsAccount(); err != nil {
		return err
	}
	_, err := s.signOn(ctx, id, from, func(o signOn) (string, error) {
		var own holder
		if _, err := o.q.Find(ctx, &own, selectHolder+` WHERE id = $1 FOR NO KEY UPDATE`, by.ID); err != nil {
			return "", err
		}
		switch {
		case own.Identity == id.Key:
			return "", nil
		case o.holder.ID != "" && o.holder.ID != own.ID:
			return "", fault.Forbidden("identity_taken",
				"your provider signed you in as %s, who has another account here; switch accounts there, or sign out here and use that one",
				cmp.Or(id.email(), "someone"))
		case own.Identity != "" && o.holder.ID != own.ID:
			return "", fault.Forbidden("already_joined", "this account is joined to someone else at your provider; switch accounts there")
		}
		return "", o.link(own)
	})
	return err
}

// enter signs in to the holder's account.
func (o signOn) enter() (string, error) {
	if !o.returning() && !o.vouched() {
		return "", o.errUnverified()
	}
	if !o.holder.Active {
		return "", errDeactivated()
	}
	if !o.returning() {
		if o.holder.Identity != "" || !o.holder.Vouched {
			// Whoever typed the address, or had it before, could otherwise share an account with its owner.
			return "", fault.Forbidden("account_unproven",
				"an account with the address %s exists; sign in with its password, then join the two from your profile", o.email())
		}
		if err := o.link(o.holder); err != nil {
			return "", err
		}
	}
	return openSession(o.ctx, o.q, o.from.as(o.holder.ID, o.holder.Name), o.from, singleSignOn)
}

// link gives an account the identity. The account keeps its own address.
func (o signOn) link(person holder) error {
	vouched := person.Vouched || o.vouched() && o.email() == person.Email
	if err := o.q.Exec(o.ctx, `UPDATE people SET identity = $2, email_vouched = $3 WHERE id = $1`, person.ID, o.Key, vouched); err != nil {
		return err
	}
	act := Act{Action: "person.linked", Subject: person.Email, Detail: "to " + singleSignOn}
	if o.email() != "" && o.email() != person.Email {
		act.Detail += ", as " + o.email()
	}
	return Record(o.q.With(o.ctx).Exec, o.from.as(person.ID, person.Name), act)
}

func (o signOn) makeAccount(role wire.Role, vouched bool) (string, error) {
	name, _ := input.CleanName("name", o.Name)
	a := account{name: name, email: o.email(), identity: o.Key, role: role, vouched: vouched}
	// They have no form in which to choose another name, so the address stands in for one that is bad or taken.
	if err := a.checkName(o.q.With(o.ctx)); fault.Is(err, fault.KindConflict) || fault.Is(err, fault.KindInvalid) {
		a.name = a.email
	} else if err != nil {
		return "", err
	}
	return a.join(o.ctx, o.q, o.from, singleSignOn)
}
