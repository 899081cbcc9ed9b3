package auth

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/text/mention"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const maxNamesInWarning = 5

// Resolved is whom a typed name stands for.
type Resolved struct {
	// Name is as they write it, or as it was typed if it stands for no one person or agent.
	Name string
	// Warning is a sentence, if there is nobody by that name who can work on the plan.
	Warning string
}

// Directory has everyone's name, as one plan sees them.
type Directory struct {
	everyone, team []string
}

// Directory reads the names that something typed in a plan may stand for.
func (s *Service) Directory(ctx context.Context, by Actor, planID string) (d Directory, err error) {
	if !ident.Valid(planID) {
		return d, fault.NotFound("plan")
	}
	if err := by.Can(wire.RoleViewer, planID); err != nil {
		return d, err
	}
	var rows []struct {
		Name   string `db:"name"`
		Writes bool   `db:"writes"`
	}
	err = s.db.Select(ctx, &rows, `SELECT name, bool_or(writes) AS writes FROM (`+selectNames+`) n GROUP BY name ORDER BY name`, planID)
	for _, r := range rows {
		d.everyone = append(d.everyone, r.Name)
		if r.Writes {
			d.team = append(d.team, r.Name)
		}
	}
	return d, fault.While("reading the names of people and agents", err)
}

// Resolve returns whom a name that a person typed stands for. A first name alone counts only for those who can work
// on the plan.
func (d Directory) Resolve(typed string) Resolved {
	if typed = strings.TrimSpace(typed); typed == "" {
		return Resolved{}
	}
	found := pick(d.everyone, naming.NewIndex(d.everyone).Whole(typed))
	if len(found) == 0 {
		found = pick(d.team, naming.NewIndex(d.team).Match(typed))
	}
	switch {
	case len(found) == 0:
		return Resolved{typed, fmt.Sprintf("No person or agent here is called %s.", say.Quote(typed))}
	case len(found) > 1:
		return Resolved{typed, fmt.Sprintf("%s could be %s. Type the whole name.", say.Quote(typed), oneOf(found))}
	case !slices.Contains(d.team, found[0]):
		return Resolved{found[0], found[0] + " cannot work on this plan."}
	}
	return Resolved{Name: found[0]}
}

// Doubt returns a warning about a name that is stored, unless it is exactly that of someone who can work on the plan.
func (d Directory) Doubt(stored string) string {
	meant := d.Resolve(stored)
	if meant.Name != stored {
		return fmt.Sprintf("No person or agent here is called %s. Did you mean %s?", say.Quote(stored), meant.Name)
	}
	return meant.Warning
}

// DoubtMention returns a warning about the first @name in a text that stands for nobody who can work on the plan.
func (d Directory) DoubtMention(text string) string {
	for _, word := range mention.Strangers(text, d.team) {
		if warning := d.Resolve(word).Warning; warning != "" {
			return warning
		}
	}
	return ""
}

func pick(names []string, places []int) (picked []string) {
	for _, i := range places {
		picked = append(picked, names[i])
	}
	return picked
}

func oneOf(names []string) string {
	if len(names) > maxNamesInWarning {
		return strings.Join(names[:maxNamesInWarning], ", ") + " or someone else"
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}
