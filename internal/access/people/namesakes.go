package people

import (
	"context"
	"fmt"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/naming"
)

// Namesake is someone who shared a name with another person, as release 0.1 allowed.
type Namesake struct {
	ID    string `db:"id"`
	Email string `db:"email"`
	// Name is the one that they shared, and NewName their own.
	Name    string `db:"name"`
	NewName string `db:"-"`
	// OwnSpelling means that nobody else wrote the name just as they did, so that what is assigned to it is theirs.
	OwnSpelling bool `db:"-"`
}

// TellApart gives a name of their own to all but one of those who share a name, and returns them.
func (s *Service) TellApart(ctx context.Context) (renamed []Namesake, err error) {
	if found, err := findNamesakes(s.db.With(ctx)); err != nil || len(found) == 0 {
		return nil, err
	}
	defer s.auth.Changed(ctx)
	err = s.db.Write(ctx, func(q db.Querier) error {
		// Several servers may start at once.
		if err := q.Exec(ctx, `LOCK TABLE people IN SHARE ROW EXCLUSIVE MODE`); err != nil {
			return err
		}
		if renamed, err = findNamesakes(q.With(ctx)); err != nil {
			return err
		}
		for _, person := range renamed {
			if err := person.rename(q.With(ctx).Exec); err != nil {
				return err
			}
		}
		return nil
	})
	return renamed, fault.While("telling apart the people who share a name", err)
}

// findNamesakes leaves a name with someone who is active, then with an admin, and then with whoever came first.
func findNamesakes(r db.Reader) (found []Namesake, err error) {
	var people []Namesake
	if err := r.Select(&people, `SELECT id, email, name FROM people ORDER BY active DESC, role = 'admin' DESC, created_at, id`); err != nil {
		return nil, err
	}
	inUse, err := auth.NamesInUse(r)
	if err != nil {
		return nil, err
	}
	taken, kept, spelled := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, name := range inUse {
		taken[naming.Fold(name)] = true
	}
	for _, person := range people {
		if kept[naming.Fold(person.Name)] {
			person.NewName, person.OwnSpelling = numbered(person.Name, taken), !spelled[person.Name]
			taken[naming.Fold(person.NewName)] = true
			found = append(found, person)
		}
		kept[naming.Fold(person.Name)], spelled[person.Name] = true, true
	}
	return found, nil
}

// numbered returns the first of "Ana (2)", "Ana (3)" and so on that is free.
func numbered(name string, taken map[string]bool) string {
	for n := 2; ; n++ {
		number := fmt.Sprintf(" (%d)", n)
		if own := fmt.Sprintf("%.*s%s", input.MaxNameChars-len(number), name, number); !taken[naming.Fold(own)] {
			return own
		}
	}
}

func (p Namesake) rename(exec auth.Exec) error {
	err := exec(`
		WITH signed AS (UPDATE comments SET author = $3 WHERE author_id = $1 AND author = $2),
		     listed AS (UPDATE agents SET name = $3 WHERE name = $2 AND $4)
		UPDATE people SET name = $3, shared_name = $2 WHERE id = $1`, p.ID, p.Name, p.NewName, p.OwnSpelling)
	if err != nil {
		return err
	}
	return auth.Record(exec, auth.Server, auth.Act{Action: "person.renamed", Subject: p.Email, Detail: "to " + p.NewName + ", since another person had the name"})
}

// SharedName returns the name that TellApart took from the actor, until they choose another. It is "" for most.
func (s *Service) SharedName(ctx context.Context, by auth.Actor) (name string, err error) {
	_, err = s.db.Find(ctx, &name, `SELECT shared_name FROM people WHERE id = $1`, by.ID)
	return name, err
}
