package auth

import (
	"cmp"
	"context"
	"net/mail"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// NewPerson is what someone gives to get an account.
type NewPerson struct{ Name, Email, Password string }

// account is a person as they are first stored.
type account struct {
	name, email, passwordHash, identity string
	role                                wire.Role
	vouched                             bool
}

// CleanEmail returns an address as it is stored.
func CleanEmail(email string) (string, error) {
	email, err := input.CleanName("email", FoldEmail(email))
	if err != nil {
		return "", err
	}
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email {
		return "", fault.Invalid("email", "invalid_value", "must look like name@example.com")
	}
	return email, nil
}

// newAccount checks what was typed, and hashes the password, which is too slow for a transaction.
func (s *Service) newAccount(ctx context.Context, in NewPerson) (a account, err error) {
	if a.name, err = input.CleanName("name", in.Name); err != nil {
		return a, err
	}
	if a.email, err = CleanEmail(in.Email); err != nil {
		return a, err
	}
	a.passwordHash, err = s.hashPassword(ctx, in.Password)
	return a, err
}

func (a account) checkName(r db.Reader) error {
	return CheckPersonName(r, ident.New(), a.role, a.name) // a newcomer has made no token
}

func errEmailTaken() error {
	return fault.Conflict("email_taken", "has an account already; sign in with it, or use another address").On("email")
}

// join stores an account, and signs its person in. how says what let them in.
func (a account) join(ctx context.Context, q db.Querier, from Visit, how string) (session string, err error) {
	// Someone who has an account already should hear that, and not that their own name is taken.
	if exists, err := q.Find(ctx, new(string), `SELECT id FROM people WHERE email = $1`, a.email); err != nil || exists {
		return "", cmp.Or(err, errEmailTaken())
	}
	if err := a.checkName(q.With(ctx)); err != nil {
		return "", err
	}
	person := from.as(ident.New(), a.name)
	made, err := q.Find(ctx, &person.ID, `
		INSERT INTO people (id, name, email, password_hash, role, email_vouched, identity)
		VALUES ($1, $2, $3, $4, $5, $6, nullif($7, ''))
		ON CONFLICT DO NOTHING RETURNING id`, person.ID, a.name, a.email, a.passwordHash, a.role, a.vouched, a.identity)
	if err != nil {
		return "", err
	}
	if !made {
		return "", errEmailTaken()
	}
	if err := Record(q.With(ctx).Exec, person, Act{Action: "person.joined", Subject: a.email, Detail: "as " + string(a.role) + ", by " + how}); err != nil {
		return "", err
	}
	return openSession(ctx, q, person, from, how)
}
