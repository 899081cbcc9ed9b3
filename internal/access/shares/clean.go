package shares

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxPlans   = 20
	maxOrigins = 20
)

func clean(tx *journal.Tx, in wire.NewShare) (share wire.Share, err error) {
	if share, err = cleanSettings(tx.By, in); err == nil {
		share.PlanIDs, err = covered(tx, in.PlanIDs)
	}
	if err == nil {
		share.Filter.Milestones, err = milestoneIDs(tx, share)
	}
	return share, err
}

func cleanSettings(by auth.Actor, in wire.NewShare) (share wire.Share, err error) {
	if strings.TrimSpace(in.Name) != "" {
		if share.Name, err = input.CleanName("name", in.Name); err != nil {
			return share, err
		}
	}
	if share.ExpiresAt, err = by.Expiry(in.ExpiresAt); err != nil {
		return share, err
	}
	if share.Origins, err = cleanOrigins(in.Origins); err != nil {
		return share, err
	}
	if share.Filter, err = cleanFilter(in.Filter); err != nil {
		return share, err
	}
	if share.Fields, err = chosen("fields", in.Fields, wire.ShareFields); err != nil {
		return share, err
	}
	if len(share.Fields) == 0 {
		share.Fields = wire.DefaultShareFields
	}
	return share, nil
}

// chosen returns the choices that are given, each once.
func chosen[T ~string](field string, given, choices []T) ([]T, error) {
	for i, word := range given {
		if err := input.CheckChoice(fmt.Sprintf("%s[%d]", field, i), word, choices); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(choices), func(choice T) bool { return !slices.Contains(given, choice) }), nil
}

func cleanFilter(in wire.ShareFilter) (wire.ShareFilter, error) {
	labels, badLabel := input.CleanNames("filter.labels", in.Labels)
	assignees, badAssignee := input.CleanNames("filter.assignees", in.Assignees)
	states, badState := chosen("filter.states", in.States, wire.States)
	milestones, badMilestone := input.CleanNames("filter.milestones", in.Milestones)
	return wire.ShareFilter{Labels: labels, Assignees: assignees, States: states, Milestones: milestones}, cmp.Or(badLabel, badAssignee, badState, badMilestone)
}

// milestoneIDs returns the milestones that a share's filter names, in any of its plans. Kept by id, they cannot come to mean
// others. A deleted one's id stays, and admits nothing, since without it the share might show every task.
func milestoneIDs(q db.Reader, share wire.Share) (ids []string, _ error) {
	for i, ref := range share.Filter.Milestones {
		var found []string
		err := q.Select(&found, `SELECT id FROM milestones WHERE plan_id = ANY ($1) AND (id = $2 OR folded = $3 AND NOT deleted) ORDER BY id`,
			share.PlanIDs, ref, board.Fold(ref))
		if err != nil {
			return nil, fault.While("finding the share's milestones", err)
		}
		if len(found) == 0 {
			return nil, fault.Invalid(fmt.Sprintf("filter.milestones[%d]", i), "unknown_milestone", "the share's plans have no milestone %s; name one of theirs", say.Quote(ref))
		}
		ids = append(ids, slices.DeleteFunc(found, func(id string) bool { return slices.Contains(ids, id) })...)
	}
	return ids, nil
}

func covered(tx *journal.Tx, further []string) ([]string, error) {
	ids := []string{tx.Plan.ID}
	for i, id := range further {
		if slices.Contains(ids, id) {
			continue
		}
		if len(ids) == maxPlans {
			return nil, fault.Invalid("plan_ids", "too_many", "has too many plans; a share covers up to %d", maxPlans)
		}
		found, err := tx.Find(new(string), `SELECT id FROM plans WHERE id = $1`, input.Storable(id))
		if err != nil {
			return nil, err
		}
		if !found || !tx.By.Sees(id) {
			return nil, fault.Invalid(fmt.Sprintf("plan_ids[%d]", i), "unknown_plan", "there is no plan %s; give a plan's id", say.Quote(id))
		}
		if err := tx.By.Can(wire.RoleAdmin, id); err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// An origin goes into a header as it is, so it may hold nothing else.
var originPattern = regexp.MustCompile(`^https?://(\*\.)?[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63}){0,10}(:[0-9]{1,5})?$`)

func cleanOrigins(given []string) ([]string, error) {
	if len(given) > maxOrigins {
		return nil, fault.Invalid("origins", "too_many", "has %d entries; keep it to %d", len(given), maxOrigins)
	}
	origins := []string{}
	for i, text := range given {
		origin := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "/")
		if !originPattern.MatchString(origin) {
			return nil, fault.Invalid(fmt.Sprintf("origins[%d]", i), "invalid_value",
				"cannot be %s; give a scheme and a host with no path, such as https://wiki.example.com", say.Quote(text))
		}
		defaultPort := ":80"
		if strings.HasPrefix(origin, "https:") {
			defaultPort = ":443"
		}
		if origin = strings.TrimSuffix(origin, defaultPort); !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins, nil
}
