package kit

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

func signedIn(ctx context.Context) bool { return auth.From(ctx).Role != "" }

// May reports whether to show the controls that need a role on a plan. The operations decide what is allowed.
func May(ctx context.Context, role wire.Role, planID string) bool {
	return auth.From(ctx).Can(role, planID) == nil
}

// MayReview reports whether a member of a plan is one who approves its work.
func MayReview(ctx context.Context, planID string, agentsApprove bool) bool {
	return auth.From(ctx).On(planID).Trusted() || agentsApprove
}

// RoleOn is the reader's role on a plan. A page's socket asks for it, and is closed when it is lowered.
func RoleOn(ctx context.Context, planID string) string { return string(auth.From(ctx).RoleOn(planID)) }

func MayMakePlans(ctx context.Context) bool {
	return auth.From(ctx).CanEverywhere(wire.RoleMember) == nil
}

func IsServerAdmin(ctx context.Context) bool {
	return auth.From(ctx).CanEverywhere(wire.RoleAdmin) == nil
}

// Editable reports whether to show the controls that change a plan's contents. Some pages hold the plan as it is
// stored, and others as the API gives it.
func Editable[Plan journal.Plan | wire.Plan](ctx context.Context, plan Plan) bool {
	var id string
	var archived bool
	switch plan := any(plan).(type) {
	case journal.Plan:
		id, archived = plan.ID, plan.Archived
	case wire.Plan:
		id, archived = plan.ID, plan.Archived
	}
	return May(ctx, wire.RoleMember, id) && !archived
}
