package wire

import "time"

// Account is a person who can sign in.
type Account struct {
	ID           string     `json:"id"`
	Name         string     `json:"name"`
	Email        string     `json:"email"`
	Role         Role       `json:"role" doc:"Their role on open plans that give them no other. An admin is admin of every plan."`
	Active       bool       `json:"active" doc:"False once deactivated."`
	HasPassword  bool       `json:"has_password"`
	SingleSignOn bool       `json:"single_sign_on" doc:"The account is joined to one at the identity provider."`
	CreatedAt    time.Time  `json:"created_at"`
	LastSignInAt *time.Time `json:"last_sign_in_at"`
}

// AccountPatch is what an admin may change about a person.
type AccountPatch struct {
	Role   Optional[Role] `json:"role,omitzero"`
	Active Optional[bool] `json:"active,omitzero" doc:"false ends their sessions, and stops the tokens and shares that they made."`
}

// ProfilePatch is what people may change about themselves.
type ProfilePatch struct {
	Name Optional[string] `json:"name,omitzero"`
}

// PasswordChange sets the caller's password, and ends their other sessions.
type PasswordChange struct {
	Current  string `json:"current"`
	Password string `json:"password"`
}

// PasswordLink lets one person choose a new password, once.
type PasswordLink struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Session is one browser that a person is signed in on.
type Session struct {
	ID        string    `json:"id"`
	Address   string    `json:"address" doc:"The network address that signed in."`
	Browser   string    `json:"browser" doc:"Its User-Agent."`
	Current   bool      `json:"current" doc:"It made this request."`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Invitation is a link that makes one account.
type Invitation struct {
	ID        string    `json:"id"`
	Email     string    `json:"email" doc:"Empty if whoever follows the link chooses it."`
	Role      Role      `json:"role"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
	URL       string    `json:"url,omitempty" doc:"It is shown once, when the invitation is made."`
	Mailed    bool      `json:"mailed,omitempty" doc:"The link is being mailed to that address too. Only the answer that has url says so."`
}

// NewInvitation makes an invitation.
type NewInvitation struct {
	Email     string     `json:"email,omitempty" doc:"Fixes the account's address."`
	Role      Role       `json:"role,omitempty" doc:"member by default."`
	ExpiresAt *time.Time `json:"expires_at,omitempty" doc:"In 7 days by default, and in 90 at most."`
}

// Member is a person who was given a role on one plan.
type Member struct {
	PersonID string `json:"person_id" db:"person_id"`
	Name     string `json:"name"`
	Email    string `json:"email"`
	Role     Role   `json:"role"`
	Active   bool   `json:"active"`
}

// Membership gives a person a role on one plan.
type Membership struct {
	Role Role `json:"role"`
}

// AuditEntry is one sign-in, or one change of access.
type AuditEntry struct {
	Seq        int64     `json:"seq"`
	At         time.Time `json:"at"`
	Action     string    `json:"action" doc:"Such as sign_in.failed or member.removed."`
	Actor      string    `json:"actor"`
	ActorID    string    `json:"actor_id" db:"actor_id"`
	ActorEmail string    `json:"actor_email,omitempty" db:"actor_email" doc:"If the actor is a person."`
	Address    string    `json:"address" doc:"The network address that it came from."`
	Subject    string    `json:"subject" doc:"The person, token, share or webhook that it was done to."`
	PlanID     string    `json:"plan_id,omitempty" db:"plan_id"`
	PlanName   string    `json:"plan_name,omitempty" db:"plan_name" doc:"That plan's name today."`
	Detail     string    `json:"detail"`
}
