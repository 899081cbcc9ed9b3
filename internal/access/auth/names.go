package auth

import (
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// namedToken is SQL for whether the row t of tokens writes under a name of its own.
const namedToken = `(t.role <> 'viewer' AND (t.kind = 'agent' OR t.person_id IS NULL))`

// nameUse is who, besides a maker, has a name. Cards are assigned, and agents registered, by name alone, so
// whoever can act under a name can speak for all who have it.
type nameUse struct {
	// ByOther and ByNonAdmin mean that someone else has made a token that works under it.
	ByOther    bool `db:"by_other"`
	ByNonAdmin bool `db:"by_non_admin"`
	// LastOwn is whether the maker made its newest token, working or not. It is nil if there never was one.
	LastOwn    *bool `db:"last_own"`
	Registered bool  `db:"registered"`
	Person     bool  `db:"person"`
}

// NamesInUse returns the name of every person, token and registered agent. They are compared here, and not in SQL,
// where what a capital letter is depends on how the database was made.
func NamesInUse(r db.Reader) (names []string, err error) {
	err = r.Select(&names, `SELECT name FROM people UNION SELECT name FROM tokens UNION SELECT name FROM agents`)
	return names, fault.While("reading the names in use", err)
}

// lockName holds a name, however it is written, until the transaction ends.
func lockName(r db.Reader, name, makerID string) (use nameUse, err error) {
	folded := naming.Fold(name)
	if _, err := r.Find(new(string), `SELECT pg_advisory_xact_lock(hashtextextended('name ' || $1, 0))::text`, folded); err != nil {
		return use, err
	}
	spellings, err := NamesInUse(r)
	if err != nil {
		return use, err
	}
	spellings = slices.DeleteFunc(spellings, func(other string) bool { return naming.Fold(other) != folded })
	_, err = r.Find(&use, `
		WITH named AS (
			SELECT coalesce(maker_id, '') = $2 AS own, created_at, `+TokenWorks+` AS works,
			       (SELECT role <> 'admin' FROM people WHERE id = t.maker_id) AS by_non_admin
			FROM tokens t WHERE name = ANY ($1) AND `+namedToken+`
		)
		SELECT EXISTS (SELECT FROM named WHERE works AND NOT own) AS by_other,
		       EXISTS (SELECT FROM named WHERE works AND NOT own AND by_non_admin) AS by_non_admin,
		       (SELECT own FROM named ORDER BY created_at DESC LIMIT 1) AS last_own,
		       EXISTS (SELECT FROM agents WHERE name = ANY ($1)) AS registered,
		       EXISTS (SELECT FROM people WHERE name = ANY ($1) AND id <> $2) AS person`, spellings, makerID)
	return use, err
}

func nameTaken(name, whose, fix string) error {
	return fault.Conflict("name_taken", "%s is the name of %s; choose another%s", say.Quote(name), whose, fix).On("name")
}

// CheckAgentName returns nil if the actor may make a token that writes under a name. A name stays with its
// maker while a token has it or its agent is registered. The server's admins share theirs.
func CheckAgentName(r db.Reader, by Actor, name string) error {
	use, err := lockName(r, name, by.MakerID)
	admin := by.CanEverywhere(wire.RoleAdmin) == nil
	ownName := naming.Fold(name) == naming.Fold(by.Name)
	switch {
	case err != nil:
		return err
	case admin && use.ByNonAdmin:
		return nameTaken(name, "someone else's agent", ", or revoke its tokens first")
	case admin:
		return nil
	case use.Person:
		return nameTaken(name, "another person", "")
	case naming.Fold(name) == naming.Admin:
		return nameTaken(name, "the server's admin token", "")
	case use.ByOther, use.Registered && !ownName && (use.LastOwn == nil || !*use.LastOwn):
		return nameTaken(name, "someone else's agent", "")
	}
	return nil
}

// AgentMaker returns the id of the person who made an agent's latest token, or "" if no person did. A person's own token
// does not count, since its name is only a label, which anyone may choose.
func AgentMaker(r db.Reader, name string) (personID string, hasToken bool, err error) {
	hasToken, err = r.Find(&personID, `
		SELECT coalesce(maker_id, '') FROM tokens t WHERE name = $1 AND `+namedToken+` ORDER BY created_at DESC LIMIT 1`, name)
	return personID, hasToken, fault.While("finding who made the agent's token", err)
}

// CheckPersonName returns nil if a person with that role on the server may have a name. No two people have the same.
// An admin may have an agent's, since they may speak for any agent.
func CheckPersonName(r db.Reader, personID string, role wire.Role, name string) error {
	use, err := lockName(r, name, personID)
	switch folded := naming.Fold(name); {
	case err != nil:
		return err
	case folded == "":
		return fault.Invalid("name", "required", "has nothing that can be seen; type a name")
	case use.Person:
		return nameTaken(name, "another person", ", such as your full name")
	case role == wire.RoleAdmin:
		return nil
	case folded == naming.Admin, folded == naming.Server:
		return nameTaken(name, "the server or its admin token", "")
	case use.ByOther, use.Registered && use.LastOwn != nil && !*use.LastOwn:
		return nameTaken(name, "an agent", "")
	}
	return nil
}

// Signature is whom a comment or an event is stored under. What a file brings has the name that the file gives, and the
// id of whoever imported it. So the id alone does not say whose words they are.
type Signature struct {
	ID   string `db:"id"`
	Name string `db:"name"`
}

// NamesToday returns the present name for each signature that has a person's id, and a name that is or was theirs.
func NamesToday(r db.Reader, signatures []Signature) (map[Signature]string, error) {
	var ids, names []string
	seen := map[Signature]bool{}
	for _, s := range signatures {
		if !seen[s] {
			seen[s] = true
			ids, names = append(ids, s.ID), append(names, s.Name)
		}
	}
	var rows []struct {
		Signature
		Today string `db:"today"`
	}
	err := r.Select(&rows, `
		SELECT s.id, s.name, p.name AS today
		FROM unnest($1::text[], $2::text[]) AS s (id, name) JOIN people p ON p.id = s.id
		WHERE s.name IN (p.name, nullif(p.shared_name, ''))
		   OR (s.id, s.name) IN (SELECT actor_id, actor FROM audit WHERE actor_id = ANY ($1))`, ids, names)
	today := make(map[Signature]string, len(rows))
	for _, row := range rows {
		today[row.Signature] = row.Today
	}
	return today, fault.While("reading people's names", err)
}

// Signed reports whether a signature is the actor's own: it has their id, and a name that is or was theirs.
func (a Actor) Signed(r db.Reader, s Signature) (bool, error) {
	if s.ID != a.ID {
		return false, nil
	}
	if s.Name == a.Name {
		return true, nil
	}
	today, err := NamesToday(r, []Signature{s})
	return today[s] != "", err
}
