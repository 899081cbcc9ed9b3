package auth

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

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

// lockName holds a name until the transaction ends. It leaves out tokens that only read, or that act as a person.
func lockName(r db.Reader, name, makerID string) (use nameUse, err error) {
	if _, err := r.Find(new(string), `SELECT pg_advisory_xact_lock(hashtextextended('name ' || $1, 0))::text`, name); err != nil {
		return use, err
	}
	_, err = r.Find(&use, `
		WITH named AS (
			SELECT coalesce(maker_id, '') = $2 AS own, created_at, `+TokenWorks+` AS works,
			       (SELECT role <> 'admin' FROM people WHERE id = t.maker_id) AS by_non_admin
			FROM tokens t WHERE name = $1 AND role <> 'viewer' AND (kind = 'agent' OR person_id IS NULL)
		)
		SELECT EXISTS (SELECT FROM named WHERE works AND NOT own) AS by_other,
		       EXISTS (SELECT FROM named WHERE works AND NOT own AND by_non_admin) AS by_non_admin,
		       (SELECT own FROM named ORDER BY created_at DESC LIMIT 1) AS last_own,
		       EXISTS (SELECT FROM agents WHERE name = $1) AS registered,
		       EXISTS (SELECT FROM people WHERE name = $1 AND id <> $2) AS person`, name, makerID)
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
	switch {
	case err != nil:
		return err
	case admin && use.ByNonAdmin:
		return nameTaken(name, "someone else's agent", ", or revoke its tokens first")
	case admin:
		return nil
	case use.Person:
		return nameTaken(name, "another person", "")
	case use.ByOther, use.Registered && name != by.Name && (use.LastOwn == nil || !*use.LastOwn):
		return nameTaken(name, "someone else's agent", "")
	}
	return nil
}

// CheckPersonName returns nil unless a name is that of an agent which someone else runs.
func CheckPersonName(r db.Reader, personID, name string) error {
	use, err := lockName(r, name, personID)
	if err == nil && (use.ByOther || use.Registered && use.LastOwn != nil && !*use.LastOwn) {
		return nameTaken(name, "an agent", "")
	}
	return err
}
