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

func MayMakePlans(ctx context.Context) bool {
	return auth.From(ctx).CanEverywhere(wire.RoleMember) == nil
}

func IsServerAdmin(ctx context.Context) bool {
	return auth.From(ctx).CanEverywhere(wire.RoleAdmin) == nil
}

// Editable reports whether to show the controls that change a plan's cards.
func Editable(ctx context.Context, plan journal.Plan) bool {
	return May(ctx, wire.RoleMember, plan.ID) && !plan.Archived
}

// Writable is Editable for a plan as the API gives it.
func Writable(ctx context.Context, plan wire.Plan) bool {
	return May(ctx, wire.RoleMember, plan.ID) && !plan.Archived
}
