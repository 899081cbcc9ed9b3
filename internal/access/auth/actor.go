package auth

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/wire"
)

// Actor is an authenticated caller. The zero Actor may do nothing.
type Actor struct {
	// ID is the person, or the token if it acts for no person.
	ID   string         `db:"id"`
	Name string         `db:"name"`
	Kind wire.ActorKind `db:"kind"`
	// Role is the actor's role on the server. RoleOn gives the one on a plan.
	Role wire.Role `db:"role"`
	// PlanID is the one plan that the actor may see, or "" for all.
	PlanID string `db:"plan_id"`
	// PersonID is the person who signed in or who made the token, if any.
	PersonID string `db:"person_id"`
	// CredentialID is the session or token that was presented.
	CredentialID string `db:"credential_id"`
	// RunID and TaskID are set for a run's own token, which is otherwise a viewer of the run's plan.
	RunID  string `db:"run_id"`
	TaskID string `db:"task_id"`
	// RunEnded means that such a token is now good only for being told so.
	RunEnded bool `db:"run_ended"`
	// Reviewing means that its run is a review, an answer or a whole, which only look at work.
	Reviewing bool `db:"reviewing"`
	// MakerID is the person whose access bounds the actor's, if any.
	MakerID string `db:"maker_id"`
	// ExpiresAt is when the actor's token does, if ever.
	ExpiresAt *time.Time `db:"expires_at"`
	// Address is the network address that the request came from.
	Address string `db:"-"`

	reach  *reach // nil if Role holds on every plan
	secret string
	lookUp func(*Service, context.Context, string) (Actor, error) // reads the actor again from its secret
}

func (a Actor) shown(secret string, lookUp func(*Service, context.Context, string) (Actor, error)) Actor {
	if a.Role != "" {
		a.secret, a.lookUp = secret, lookUp
	}
	return a
}

// Server is who acts when nobody does, as when a lease runs out.
var Server = Actor{ID: "000000000001", Name: naming.Server, Kind: wire.Agent, Role: wire.RoleAdmin}

// IsWorker reports whether the actor is the token of a run that is not Reviewing, and so may add to its plan.
func (a Actor) IsWorker() bool { return a.RunID != "" && !a.Reviewing }

// Trusted reports whether the actor is a person or an admin, whose word can finish work and direct runners.
func (a Actor) Trusted() bool { return a.Kind == wire.Person || a.Role == wire.RoleAdmin }

// IsPerson reports whether the actor is someone with an account, by a session or by a token that acts as them.
func (a Actor) IsPerson() bool { return a.PersonID != "" && a.ID == a.PersonID }

// RoleOn returns the actor's role on a plan, or "" if it has none.
func (a Actor) RoleOn(planID string) wire.Role {
	switch {
	case a.PlanID != "" && a.PlanID != planID:
		return ""
	case a.reach == nil:
		return a.Role
	}
	return a.reach.roleOn(planID)
}

// On returns the actor as it stands on one plan: its Role, Has and Trusted then speak of that plan. It is
// for checks within the plan, and must not be asked about the server.
func (a Actor) On(planID string) Actor {
	a.Role = a.RoleOn(planID)
	return a
}

// Sees reports whether the actor may know that the plan exists.
func (a Actor) Sees(planID string) bool { return a.RoleOn(planID) != "" }

// Can returns nil if the actor has the role on the plan. A plan that it may not see is not found.
func (a Actor) Can(role wire.Role, planID string) error {
	if !a.Sees(planID) {
		return fault.NotFound("plan")
	}
	return a.On(planID).Has(role)
}

// Directs reports whether the actor may tell a plan's agents what to do while they work: a member who is trusted.
func (a Actor) Directs(planID string) bool {
	return a.Can(wire.RoleMember, planID) == nil && a.On(planID).Trusted()
}

// CanDirect returns nil if the actor Directs a plan's agents. deed is what they are trying to do.
func (a Actor) CanDirect(planID, deed string) error {
	if err := a.Can(wire.RoleMember, planID); err != nil || a.Directs(planID) {
		return err
	}
	return fault.Forbidden("forbidden", "only people and admin tokens may %s; ask one", deed)
}

// CanCopyOut returns nil if the actor may copy or move a plan's tasks to another plan, where other people could see
// them. For a private plan that takes its admin, as sharing it does.
func (a Actor) CanCopyOut(planID string, private bool) error {
	if private && a.Can(wire.RoleAdmin, planID) != nil {
		return fault.Forbidden("forbidden", "only an admin of a private plan may copy or move its cards to another; ask one")
	}
	return nil
}

// CanSomewhere returns nil if the actor has the role on the server, or on any one plan.
func (a Actor) CanSomewhere(role wire.Role) error {
	err := a.Has(role)
	if err != nil && len(a.PlansWith(role)) > 0 {
		return nil
	}
	return err
}

// CanEverywhere returns nil if the actor has the role on the server, and is not confined to a plan.
func (a Actor) CanEverywhere(role wire.Role) error {
	if a.PlanID != "" {
		return fault.Forbidden("forbidden", "this token is confined to one plan; use one that is not")
	}
	return a.Has(role)
}

// Has returns nil if the actor's Role is at least that. For what belongs to a plan, use Can.
func (a Actor) Has(role wire.Role) error {
	if a.Reviewing && role != wire.RoleViewer {
		return fault.Forbidden("forbidden", "the token of a review or an answer may only report on its run, comment on its task and read its plan")
	}
	if a.RunID != "" && role != wire.RoleViewer {
		return fault.Forbidden("forbidden", "a run's token may only report on its run, comment on its task, read its plan, write documents and add tasks")
	}
	if Outranks(role, a.Role) {
		return fault.Forbidden("forbidden", "this needs the %s role, and yours is %s; ask an admin", role, a.Role)
	}
	return nil
}

// OwnsAccount returns nil if the actor may manage a person's account: it is their session, or a token of
// theirs that is no narrower than they are.
func (a Actor) OwnsAccount() error {
	if !a.IsPerson() || a.PlanID != "" || a.reach == nil || Outranks(a.reach.standing, a.reach.ceiling) {
		return fault.Forbidden("forbidden", "this is for people: sign in, or use a person token that has your own role and no plan")
	}
	return nil
}

// ManagesTokens returns nil if the actor may make tokens, and manage some.
func (a Actor) ManagesTokens() error {
	if a.OwnsAccount() == nil {
		return nil
	}
	return a.Has(wire.RoleAdmin)
}

// Expiry returns when a credential that the actor makes expires: as asked, but no later than the actor's own.
func (a Actor) Expiry(asked *time.Time) (*time.Time, error) {
	asked, err := input.CleanExpiry(asked, time.Now())
	if err == nil && a.ExpiresAt != nil && (asked == nil || asked.After(*a.ExpiresAt)) {
		return new(a.ExpiresAt.UTC()), nil
	}
	return asked, err
}

// SealKey returns a 256-bit key that only the holder of the actor's credential can derive.
func (a Actor) SealKey() []byte { return derive(a.secret, "stored answers") }

// Me describes the actor to itself.
func (a Actor) Me() wire.Me {
	me := wire.Me{ID: a.ID, Name: a.Name, Kind: a.Kind, Role: a.Role, RunID: a.RunID, TaskID: a.TaskID}
	if a.PlanID != "" {
		me.PlanID = &a.PlanID
	}
	return me
}

type actorKey struct{}

// WithActor returns a context that carries the caller of a request to its handler.
func WithActor(ctx context.Context, actor Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// From returns the caller that WithActor stored, or the zero Actor.
func From(ctx context.Context) Actor {
	actor, _ := ctx.Value(actorKey{}).(Actor)
	return actor
}
