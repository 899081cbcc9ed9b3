package repos

import (
	"cmp"
	"context"
	"time"

	"github.com/planboard-dev/planboard/internal/queries/pager"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const maxForges = 50

type forgeRow struct {
	Name          string         `db:"name"`
	Kind          wire.ForgeKind `db:"kind"`
	URL           string         `db:"url"`
	Account       string         `db:"account"`
	Token         []byte         `db:"token"`
	WebhookSecret []byte         `db:"webhook_secret"`
	UpdatedAt     time.Time      `db:"updated_at"`
	Trouble       string         `db:"trouble"`
}

const selectForges = `
	SELECT name, kind, url, account, token, webhook_secret, updated_at,
	       coalesce((
	           SELECT trouble FROM repos JOIN plans p ON p.id = plan_id
	           WHERE forge = f.name AND trouble <> '' AND NOT p.archived ORDER BY trouble_since LIMIT 1), '') AS trouble
	FROM forges f`

// A token opens only for the address that it was given for.
func (f forgeRow) tokenPurpose() string   { return "token " + string(f.Kind) + " " + f.URL }
func (f forgeRow) webhookPurpose() string { return "webhook " + f.Name }

func (s *Service) wireForge(f forgeRow) wire.Forge {
	_, opens := s.key.Open(f.Token, f.tokenPurpose())
	return wire.Forge{
		Name: f.Name, Kind: f.Kind, URL: f.URL, Account: f.Account,
		NeedsToken: !opens, HasWebhook: len(f.WebhookSecret) > 0, Trouble: f.Trouble, UpdatedAt: f.UpdatedAt.UTC(),
	}
}

// findForge returns the zero row if there is none.
func (s *Service) findForge(ctx context.Context, name string) (f forgeRow, err error) {
	_, err = s.db.Find(ctx, &f, selectForges+` WHERE name = $1`, input.Storable(name))
	return f, fault.While("reading the forge", err)
}

func (s *Service) tokenOf(f forgeRow) (string, error) {
	token, opens := s.key.Open(f.Token, f.tokenPurpose())
	if !opens {
		return "", fault.Conflict("needs_token", "this server's secret key does not open the token of the forge %s; set the token again, or give every server the same PLANBOARD_SECRET_KEY", f.Name)
	}
	return token, nil
}

// Forges lists the server's forges, without their secrets.
func (s *Service) Forges(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.Forge], err error) {
	var after string
	limit, err := pager.Read(paging, &after)
	if err := cmp.Or(by.CanEverywhere(wire.RoleAdmin), err); err != nil {
		return list, err
	}
	var rows []forgeRow
	err = s.db.Select(ctx, &rows, selectForges+` WHERE name > $1 ORDER BY name LIMIT $2`, input.Storable(after), limit+1)
	return pager.PageOf(rows, limit, s.wireForge, func(f forgeRow) string { return f.Name }), fault.While("listing the forges", err)
}

// Forge returns a forge, without its secrets.
func (s *Service) Forge(ctx context.Context, by auth.Actor, name string) (wire.Forge, error) {
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return wire.Forge{}, err
	}
	f, err := s.findForge(ctx, name)
	if f.Name == "" {
		return wire.Forge{}, cmp.Or[error](err, fault.NotFound("forge"))
	}
	return s.wireForge(f), nil
}

// SetForge tests a token, and stores it.
func (s *Service) SetForge(ctx context.Context, by auth.Actor, name string, in wire.ForgeFields) (wire.Forge, error) {
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return wire.Forge{}, err
	}
	f, err := s.testForge(ctx, name, in)
	if err != nil {
		return wire.Forge{}, err
	}
	return journal.Once(ctx, s.journal, by, func(tx *journal.Tx) (wire.Forge, error) {
		return s.wireForge(f), storeForge(tx, f)
	})
}

// testForge returns the row that some fields would make, if the forge takes their token for all that is joined to it.
func (s *Service) testForge(ctx context.Context, name string, in wire.ForgeFields) (f forgeRow, err error) {
	if in, err = cleanForge(name, in); err != nil {
		return f, err
	}
	old, err := s.findForge(ctx, name)
	if err != nil {
		return f, err
	}
	f = forgeRow{Name: name, Kind: in.Kind, URL: in.URL, WebhookSecret: old.WebhookSecret, UpdatedAt: time.Now()}
	var joined []repoRow
	if err := s.db.Select(ctx, &joined, `SELECT DISTINCT path, issue_label FROM repos WHERE forge = $1 ORDER BY path`, name); err != nil {
		return f, fault.While("listing the forge's repositories", err)
	}
	samePlace := old.tokenPurpose() == f.tokenPurpose()
	switch {
	case len(joined) > 0 && !samePlace:
		return f, fault.Conflict("forge_in_use", "cannot change while %s is joined to this forge; give the new one another name", joined[0].Path).On("url")
	case in.Token == "" && !samePlace:
		return f, fault.Invalid("token", "required", "is required; make one on the forge, for an account that may push")
	case in.Token == "":
		if in.Token, err = s.tokenOf(old); err != nil {
			return f, err
		}
	}
	account, err := kinds.WhoAmI(ctx, string(f.Kind), f.URL, in.Token)
	if err != nil && forge.CauseOf(err) != forge.Forbidden { // a token that may not read its own account can do the rest
		return f, blame(err, "url")
	}
	f.Account = short(account.Login)
	if f.Token, err = s.key.Seal(in.Token, f.tokenPurpose()); err != nil {
		return f, err
	}
	for _, repo := range joined {
		if _, err := s.inspect(ctx, f, repo.Path, repo.IssueLabel, "token"); err != nil {
			return f, err
		}
	}
	switch secret := in.WebhookSecret; {
	case secret.Value != "":
		f.WebhookSecret, err = s.key.Seal(secret.Value, f.webhookPurpose())
	case secret.Given:
		f.WebhookSecret = nil
	}
	return f, err
}

// storeForge also has the forge's repositories polled at once.
func storeForge(tx *journal.Tx, f forgeRow) error {
	var others int
	if _, err := tx.Find(&others, `SELECT count(*) FROM forges WHERE name <> $1`, f.Name); err != nil {
		return fault.While("counting the forges", err)
	}
	if others >= maxForges {
		return fault.Conflict("too_many_forges", "the server has %d forges already; remove one first", maxForges)
	}
	err := tx.Exec(`
		WITH woken AS (UPDATE repos SET next_poll_at = now(), lease = '' WHERE forge = $1)
		INSERT INTO forges (name, kind, url, account, token, webhook_secret, updated_at) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (name) DO UPDATE SET (kind, url, account, token, webhook_secret, updated_at) = ($2, $3, $4, $5, $6, $7)`,
		f.Name, f.Kind, f.URL, f.Account, f.Token, f.WebhookSecret, f.UpdatedAt)
	if err != nil {
		return fault.While("storing the forge", err)
	}
	return auth.Record(tx.Exec, tx.By, auth.Act{Action: "forge.set", Subject: f.Name, Detail: f.URL})
}

// RemoveForge forgets a forge that no plan is joined to, and its token.
func (s *Service) RemoveForge(ctx context.Context, by auth.Actor, name string) error {
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return err
	}
	return journal.Do(ctx, s.journal, by, func(tx *journal.Tx) error {
		if found, err := tx.Find(new(string), `SELECT name FROM forges WHERE name = $1 FOR UPDATE`, input.Storable(name)); !found {
			return cmp.Or[error](err, fault.NotFound("forge"))
		}
		var plan string
		if used, err := tx.Find(&plan, `SELECT p.name FROM repos JOIN plans p ON p.id = plan_id WHERE forge = $1 LIMIT 1`, name); used || err != nil {
			return cmp.Or[error](err, fault.Conflict("forge_in_use", "the plan %q has a repository on this forge; remove that first", plan))
		}
		if err := tx.Exec(`DELETE FROM forges WHERE name = $1`, name); err != nil {
			return fault.While("removing the forge", err)
		}
		return auth.Record(tx.Exec, by, auth.Act{Action: "forge.removed", Subject: name})
	})
}
