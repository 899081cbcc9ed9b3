package wire

import "time"

// Role is how much a person or token may do.
type Role string

// The roles. A viewer reads; a member also writes tasks and makes plans; an admin also manages plans
// and tokens.
const (
	RoleViewer Role = "viewer"
	RoleMember Role = "member"
	RoleAdmin  Role = "admin"
)

// Roles lists every role, from the smallest.
var Roles = []Role{RoleViewer, RoleMember, RoleAdmin}

// ActorKind tells people from agents.
type ActorKind string

// The kinds of actor.
const (
	Agent  ActorKind = "agent"
	Person ActorKind = "person"
)

// ActorKinds lists every kind of actor.
var ActorKinds = []ActorKind{Agent, Person}

// Token is a credential for a program.
type Token struct {
	ID         string     `json:"id"`
	Name       string     `json:"name"`
	Role       Role       `json:"role"`
	Kind       ActorKind  `json:"kind"`
	PlanID     *string    `json:"plan_id" doc:"The one plan that it may see, or null. Without one, an agent below admin sees no private plan."`
	CreatedAt  time.Time  `json:"created_at"`
	ExpiresAt  *time.Time `json:"expires_at" doc:"null if it never does."`
	LastUsedAt *time.Time `json:"last_used_at" doc:"Its last call, to within a minute, or null before its first."`
	Stopped    string     `json:"stopped,omitempty" doc:"Why it does not work now: its maker is deactivated, or has lost its plan."`
	LimitedTo  Role       `json:"limited_to,omitempty" doc:"Its maker's role now, on its plan or else on the server, if that is below its own."`
	Token      string     `json:"token,omitempty" doc:"The secret. It is shown once, when the token is made."`
}

// NewToken makes a token.
type NewToken struct {
	Name      string     `json:"name"`
	Role      Role       `json:"role,omitempty" doc:"member by default, and never above its maker's."`
	Kind      ActorKind  `json:"kind,omitempty" doc:"agent by default. A person token acts as the person who makes it."`
	PlanID    string     `json:"plan_id,omitempty" doc:"Confines it to one plan."`
	ExpiresAt *time.Time `json:"expires_at,omitempty" doc:"Never by default. It is cut to that of the token that makes it."`
}

// Me describes the caller.
type Me struct {
	ID     string    `json:"id"`
	Name   string    `json:"name"`
	Kind   ActorKind `json:"kind"`
	Role   Role      `json:"role"`
	PlanID *string   `json:"plan_id"`
	RunID  string    `json:"run_id,omitempty" doc:"For a run's own token."`
	TaskID string    `json:"task_id,omitempty"`
}
