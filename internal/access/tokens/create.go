package tokens

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Create makes a token. Its secret is in the answer, and is stored only as a hash.
func (s *Service) Create(ctx context.Context, by auth.Actor, in wire.NewToken) (wire.Token, error) {
	if err := by.ManagesTokens(); err != nil {
		return wire.Token{}, err
	}
	return journal.Once(ctx, s.journal, by, func(tx *journal.Tx) (token wire.Token, err error) {
		token = wire.Token{ID: ident.New(), Token: auth.NewSecret(), Kind: cmp.Or(in.Kind, wire.Agent)}
		if token.Name, err = input.CleanName("name", in.Name); err != nil {
			return token, err
		}
		if err := input.CheckChoice("kind", token.Kind, wire.ActorKinds); err != nil {
			return token, err
		}
		planID := cmp.Or(in.PlanID, by.PlanID)
		if token.PlanID, err = confinement(tx, planID); err != nil {
			return token, err
		}
		if token.Role, token.ExpiresAt, err = bounded(by, planID, in); err != nil {
			return token, err
		}
		// Otherwise an agent could make a token that writes under its owner's name.
		person := by.PersonID
		if by.Kind != wire.Person && token.Kind == wire.Person {
			person = ""
		}
		if token.Role != wire.RoleViewer && (token.Kind == wire.Agent || person == "") {
			if err := takeName(tx, by, token.Name); err != nil {
				return token, err
			}
		}
		err = tx.ExecReturning(&token.CreatedAt, `
			INSERT INTO tokens (id, secret_hash, name, role, kind, plan_id, person_id, maker_id, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, nullif($7, ''), nullif($8, ''), $9)
			RETURNING created_at`,
			token.ID, auth.HashSecret(token.Token), token.Name, token.Role, token.Kind, token.PlanID, person, by.MakerID, token.ExpiresAt)
		if err != nil {
			return token, err
		}
		token.CreatedAt = token.CreatedAt.UTC()
		return token, auth.Record(tx.Exec, by, auth.Act{
			Action: "token.created", Subject: token.Name, PlanID: planID, Detail: fmt.Sprintf("%s, as %s", token.Kind, token.Role),
		})
	})
}

// takeName gives an agent's name to a token's maker. What another member told the agent of that name is no order to this one.
func takeName(tx *journal.Tx, by auth.Actor, name string) error {
	if err := auth.CheckAgentName(tx, by, name); err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM agent_instructions WHERE agent = $1 AND author_id NOT IN ('', $2)`, name, by.MakerID)
}

// bounded returns a new token's role and expiry, neither of which may pass its maker's.
func bounded(by auth.Actor, planID string, in wire.NewToken) (wire.Role, *time.Time, error) {
	own := by.Role
	if planID != "" {
		own = by.RoleOn(planID)
	}
	role := cmp.Or(in.Role, auth.Lesser(own, wire.RoleMember))
	if err := input.CheckChoice("role", role, wire.Roles); err != nil {
		return "", nil, err
	}
	if auth.Outranks(role, own) {
		return "", nil, fault.Forbidden("forbidden", "cannot be above your own, which is %s", own).On("role")
	}
	expiry, err := by.Expiry(in.ExpiresAt)
	return role, expiry, err
}

func confinement(tx *journal.Tx, planID string) (*string, error) {
	if planID == "" {
		return nil, nil
	}
	if ident.Valid(planID) && tx.By.Sees(planID) {
		if found, err := tx.Find(&planID, `SELECT id FROM plans WHERE id = $1`, planID); found || err != nil {
			return &planID, err
		}
	}
	return nil, fault.Invalid("plan_id", "unknown_plan", "there is no plan %s; give a plan's id, or leave it out", say.Quote(planID))
}
