package apptest

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

type credential struct {
	secret string
	read   func(*auth.Service, context.Context, string) (auth.Actor, error)
}

// Agent returns an agent with a new member token.
func (w *World) Agent(name string) auth.Actor {
	w.T.Helper()
	return w.Token(wire.NewToken{Name: name})
}

// Viewer returns an agent with a new viewer token.
func (w *World) Viewer() auth.Actor {
	w.T.Helper()
	return w.Token(wire.NewToken{Name: "viewer", Role: wire.RoleViewer})
}

// Token returns the actor of a token that Admin makes.
func (w *World) Token(in wire.NewToken) auth.Actor {
	w.T.Helper()
	return w.Bearer(Try(w.Tokens.Create(w.Ctx, w.Admin, in)).OK(w.T).Token)
}

// Bearer returns the actor that a token's secret stands for. A run's own token is one too.
func (w *World) Bearer(secret string) auth.Actor {
	w.T.Helper()
	return w.present(credential{secret, (*auth.Service).Token})
}

// Person signs in name@example.com, whose account is made with that role the first time. A server's first account
// must be an admin's, so asking for another role also makes the admin "owner".
func (w *World) Person(name string, role wire.Role) auth.Actor {
	w.T.Helper()
	w.signingUp.Lock()
	defer w.signingUp.Unlock()
	if role != wire.RoleAdmin && Try(w.Auth.NeedsSetup(w.Ctx)).OK(w.T) {
		w.signIn("owner", wire.RoleAdmin)
	}
	return w.signIn(name, role)
}

// signIn goes by single sign-on, which has no slow hash of a password.
func (w *World) signIn(name string, role wire.Role) auth.Actor {
	w.T.Helper()
	identity := auth.Identity{Key: "test " + name, Name: name, Email: name + "@example.com", EmailVerified: true, Role: role}
	session := Try(w.Auth.SignInAs(w.Ctx, identity, auth.Visit{})).OK(w.T)
	return w.present(credential{session, (*auth.Service).Session})
}

// Grant gives a person a role on the plan, and returns them with it.
func (w *World) Grant(person auth.Actor, role wire.Role) auth.Actor {
	w.T.Helper()
	Try(w.People.SetMember(w.Ctx, w.Admin, w.Plan.ID, person.ID, wire.Membership{Role: role})).OK(w.T)
	return w.Again(person).OK(w.T)
}

// Again presents an actor's credential again, as its next request would. An Actor has the roles that it was read with.
func (w *World) Again(actor auth.Actor) Answer[auth.Actor] {
	w.T.Helper()
	stored, ok := w.credentials.Load(actor.CredentialID)
	if !ok {
		w.T.Fatalf("the actor %s did not come from this World", actor.Name)
	}
	c := stored.(credential)
	return Try(c.read(w.Auth, w.Ctx, c.secret))
}

func (w *World) present(c credential) auth.Actor {
	w.T.Helper()
	actor := Try(c.read(w.Auth, w.Ctx, c.secret)).OK(w.T)
	w.credentials.Store(actor.CredentialID, c)
	return actor
}
