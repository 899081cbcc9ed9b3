package mail

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/notify"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// passwordLinkLife is how long a mailed link works, and how long a request for one waits for the mail server.
const passwordLinkLife = time.Hour

// QueueInvitation has an invitation mailed once tx commits, and reports whether it will be.
func (s *Service) QueueInvitation(tx *journal.Tx, made wire.Invitation, code string) (queued bool, err error) {
	if !s.Enabled() || made.Email == "" {
		return false, nil
	}
	sealed, err := s.Key.Seal(code, sealPurpose(made.ID))
	if err != nil {
		s.log.Warn("cannot mail an invitation, so its maker must pass the link on", "error", err)
		return false, nil
	}
	inviter := "An admin"
	if tx.By.Kind == wire.Person {
		inviter = tx.By.Name
	}
	return true, tx.Exec(`
		INSERT INTO account_mails (id, email, invitation_id, inviter, sealed_code, expires_at) VALUES ($1, $2, $1, $3, $4, $5)`,
		made.ID, made.Email, inviter, hex.EncodeToString(sealed), made.ExpiresAt)
}

func sealPurpose(invitationID string) string { return "invitation " + invitationID }

// AskForPasswordLink has a link mailed to an address, if that has an account. It does not look whether it has, so
// neither its answer nor the time that it takes can tell.
func (s *Service) AskForPasswordLink(ctx context.Context, email string, from auth.Visit) error {
	if !s.Enabled() {
		return fault.Conflict("no_mail", "this server sends no mail; ask an admin for a link to set a new password")
	}
	email, err := auth.CleanEmail(email)
	if err != nil {
		return err
	}
	if err := s.auth.CountLinkRequest(ctx, email, from); err != nil {
		return err
	}
	return s.db.Exec(ctx, `
		INSERT INTO account_mails (id, email, address, expires_at) VALUES ($1, $2, $3, now() + make_interval(secs => $4))`,
		ident.New(), email, from.Address, passwordLinkLife.Seconds())
}

// accountMail is a row of account_mails.
type accountMail struct {
	ID         string    `db:"id"`
	Email      string    `db:"email"`
	Invites    bool      `db:"invites"`
	Inviter    string    `db:"inviter"`
	SealedCode string    `db:"sealed_code"`
	Address    string    `db:"address"`
	Failures   int       `db:"failures"`
	ExpiresAt  time.Time `db:"expires_at"`
	Expired    bool      `db:"expired"`
}

// SendAccountMails sends the invitations and password links that are due. One that is taken is not due again until its
// server must have finished with it.
func (s *Service) SendAccountMails(ctx context.Context) error {
	for {
		var m accountMail
		found, err := s.db.Find(ctx, &m, `
			UPDATE account_mails SET due_at = now() + make_interval(secs => $1)
			WHERE id = (SELECT id FROM account_mails WHERE due_at <= now() ORDER BY failures, due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
			RETURNING id, email, invitation_id IS NOT NULL AS invites, inviter, sealed_code, address, failures, expires_at, expires_at <= now() AS expired`,
			(notify.SendTime * 3 / 2).Seconds())
		if !found {
			return err
		}
		if err := s.settle(ctx, m, s.sendAccountMail(ctx, m)); err != nil {
			return err
		}
	}
}

// settle stores how an attempt went, even if the server is shutting down.
func (s *Service) settle(ctx context.Context, m accountMail, failure error) error {
	if failure != nil && m.Failures == 0 && ctx.Err() == nil {
		s.log.Warn("cannot mail an invitation or a password link, and will keep trying", "error", failure)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if failure == nil {
		return s.db.Exec(ctx, `DELETE FROM account_mails WHERE id = $1`, m.ID)
	}
	return s.db.Exec(ctx, `UPDATE account_mails SET failures = failures + 1, due_at = now() + make_interval(secs => $2) WHERE id = $1`,
		m.ID, notify.Backoff(m.Failures+1).Seconds())
}

// sendAccountMail returns nil also if there turns out to be nothing to send.
func (s *Service) sendAccountMail(ctx context.Context, m accountMail) error {
	switch {
	case m.Expired:
		return nil
	case m.Invites:
		return s.sendInvitation(ctx, m)
	}
	return s.sendPasswordLink(ctx, m)
}

func (s *Service) sendInvitation(ctx context.Context, m accountMail) error {
	sealed, _ := hex.DecodeString(m.SealedCode) // what is not hex does not open
	code, opened := s.Key.Open(sealed, sealPurpose(m.ID))
	if !opened {
		return errors.New("it was sealed with another key; give every server the same PLANBOARD_SECRET_KEY")
	}
	invited, err := s.auth.Invitation(ctx, code)
	if fault.Is(err, fault.KindForbidden) { // its maker is no longer an admin
		return nil
	}
	if err != nil {
		return err
	}
	return s.post(ctx, letter{
		To: m.Email, ID: "invitation-" + m.ID, Subject: terminal.Line(m.Inviter) + " has invited you to planboard",
		Paragraphs: []string{
			fmt.Sprintf("Planboard is a board for people and their agents. Your role there will be %s.", invited.Role),
			"The link works once, until " + m.ExpiresAt.UTC().Format("2 January 2006, 15:04 UTC") + ".",
		},
		Action: "Make your account", Link: s.Site + "/invitation?code=" + code,
	})
}

// sendPasswordLink gives no password to an account that has none, since that would be a way round its identity provider.
func (s *Service) sendPasswordLink(ctx context.Context, m accountMail) error {
	var person struct {
		ID          string `db:"id"`
		HasPassword bool   `db:"has_password"`
	}
	found, err := s.db.Find(ctx, &person, `SELECT id, password_hash <> '' AS has_password FROM people WHERE email = $1 AND active`, m.Email)
	if !found {
		return err
	}
	const asked = "Someone has asked for a new password for your account. If it was not you, do nothing."
	l := letter{To: m.Email, ID: "password-" + ident.New(), Subject: "Reset your planboard password"}
	if !person.HasPassword {
		l.Paragraphs = []string{asked, "Your account has no password: you sign in with single sign-on."}
		l.Action, l.Link = "Sign in", s.Site+"/signin"
		return s.post(ctx, l)
	}
	code := auth.NewSecret()
	err = s.db.Exec(ctx, `
		INSERT INTO password_links (person_id, mailed, secret_hash, expires_at) VALUES ($1, true, $2, now() + make_interval(secs => $3))
		ON CONFLICT (person_id, mailed) DO UPDATE SET secret_hash = excluded.secret_hash, expires_at = excluded.expires_at`,
		person.ID, auth.HashSecret(code), passwordLinkLife.Seconds())
	if err == nil && m.Failures == 0 {
		stranger := auth.Actor{Name: m.Email, Address: m.Address}
		err = auth.Record(s.db.With(ctx).Exec, stranger, auth.Act{Action: "password.link_requested", Subject: m.Email})
	}
	if err != nil {
		return err
	}
	l.Paragraphs = []string{asked, "The link works once, for an hour. Only the newest one that you were mailed works."}
	l.Action, l.Link = "Choose a new password", s.Site+"/password?code="+code
	return s.post(ctx, l)
}
