package repos

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/queries/pager"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const maxPerPlan = 20

type repoKey struct {
	PlanID string `db:"plan_id"`
	Name   string `db:"name"`
}

type repoRow struct {
	repoKey
	Forge        string           `db:"forge"`
	Path         string           `db:"path"`
	URL          string           `db:"url"`
	Merge        wire.MergeMethod `db:"merge"`
	IssueLabel   string           `db:"issue_label"`
	Site         string           `db:"site"`
	Cursor       int64            `db:"cursor"`
	PullsSince   time.Time        `db:"pulls_since"`
	IssuesSince  *time.Time       `db:"issues_since"`
	PolledAt     *time.Time       `db:"polled_at"`
	PollDue      bool             `db:"poll_due"`
	Trouble      string           `db:"trouble"`
	TroubleSince *time.Time       `db:"trouble_since"`
}

const repoFields = `plan_id, name, forge, path, url, merge, issue_label, site, cursor, pulls_since, issues_since, polled_at,
	next_poll_at <= now() AS poll_due, trouble, trouble_since`

func (r repoRow) wire() wire.Repo {
	return wire.Repo{
		PlanID: r.PlanID, Name: r.Name, Forge: r.Forge, Path: r.Path, URL: r.URL, Merge: r.Merge, IssueLabel: r.IssueLabel,
		PolledAt: inUTC(r.PolledAt), Trouble: r.Trouble, TroubleSince: inUTC(r.TroubleSince),
	}
}

func inUTC(at *time.Time) *time.Time {
	if at == nil {
		return nil
	}
	return new(at.UTC())
}

// List returns a plan's joined repositories.
func (s *Service) List(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Repo], err error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return list, err
	}
	var after string
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	var rows []repoRow
	err = s.db.Select(ctx, &rows, `SELECT `+repoFields+` FROM repos WHERE plan_id = $1 AND name > $2 ORDER BY name LIMIT $3`, planID, input.Storable(after), limit+1)
	return pager.PageOf(rows, limit, repoRow.wire, func(r repoRow) string { return r.Name }), fault.While("listing the plan's repositories", err)
}

// Join tests a forge's token on a repository, and has the plan's repo:NAME follow it. site is the server's public address.
func (s *Service) Join(ctx context.Context, by auth.Actor, site, planID, name string, in wire.RepoFields) (none wire.Repo, err error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return none, err
	}
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return none, err
	}
	if in, err = cleanRepo(name, in); err != nil {
		return none, err
	}
	f, found, err := s.testRepo(ctx, in)
	if err != nil {
		return none, err
	}
	repo := repoRow{
		repoKey: repoKey{planID, name}, Forge: f.Name, Path: in.Path, URL: f.URL + "/" + in.Path,
		Merge: in.Merge, IssueLabel: in.IssueLabel, Site: input.Storable(site),
	}
	if found.URL != "" && board.CheckLink("url", found.URL) == nil {
		repo.URL = found.URL
	}
	return journal.Write(ctx, s.journal, journal.Access{By: by, PlanID: planID, Role: wire.RoleAdmin}, func(tx *journal.Tx) (wire.Repo, error) {
		if in.SetForge != nil {
			if err := storeForge(tx, f); err != nil {
				return none, err
			}
		}
		return join(tx, repo)
	})
}

func (s *Service) testRepo(ctx context.Context, in wire.RepoFields) (f forgeRow, found forge.Inspection, err error) {
	if in.SetForge != nil {
		f, err = s.testForge(ctx, in.Forge, *in.SetForge)
		err = fault.Within("set_forge", err)
	} else if f, err = s.findForge(ctx, in.Forge); err == nil && f.Name == "" {
		err = unknownForge(in.Forge)
	}
	if err != nil {
		return f, found, err
	}
	if found, err = s.inspect(ctx, f, in.Path, in.IssueLabel, "path"); err != nil {
		return f, found, err
	}
	if len(found.Methods) > 0 && !slices.Contains(found.Methods, forge.Method(in.Merge)) {
		return f, found, fault.Invalid("merge", "invalid_value", "cannot be %s, which %s does not allow; use %s, or allow it on the forge", in.Merge, in.Path, found.Methods[0])
	}
	return f, found, nil
}

func unknownForge(name string) error {
	return fault.Invalid("forge", "unknown_forge", "this server has no forge %s; set it up first, or name one that it has", say.Quote(name))
}

func join(tx *journal.Tx, repo repoRow) (none wire.Repo, err error) {
	if _, found := tx.Plan.Columns.Backlog(); !found && repo.IssueLabel != "" {
		return none, fault.Conflict("no_column", "cannot be set: %s", tasks.ErrNoBacklog.Detail).On("issue_label")
	}
	if found, err := tx.Find(new(string), `SELECT name FROM forges WHERE name = $1 FOR KEY SHARE`, repo.Forge); !found {
		return none, cmp.Or(err, unknownForge(repo.Forge))
	}
	var joined []repoRow
	if err := tx.Select(&joined, `SELECT name, url FROM repos WHERE plan_id = $1`, repo.PlanID); err != nil {
		return none, fault.While("listing the plan's repositories", err)
	}
	for _, other := range joined {
		switch same := strings.EqualFold(other.URL, repo.URL); {
		case other.Name != repo.Name && same:
			return none, fault.Conflict("repo_joined", "is joined to this plan already, as repo:%s; use that name", other.Name).On("path")
		case other.Name == repo.Name && !same: // the pull requests that it had are another repository's
			if err := part(tx, repo.Name); err != nil {
				return none, err
			}
		}
	}
	if had := tx.Plan.Policy.Joined; len(had.Names()) >= maxPerPlan && !had.Has(repo.Name) {
		return none, fault.Conflict("too_many_repos", "the plan has %d joined repositories already; remove one first", maxPerPlan)
	}
	err = tx.ExecReturning(&repo, `
		INSERT INTO repos (plan_id, name, forge, path, url, merge, issue_label, site, cursor, pulls_since) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
		ON CONFLICT (plan_id, name) DO UPDATE
		SET (forge, path, merge, issue_label, site, next_poll_at, lease) = ($3, $4, $6, $7, $8, now(), ''),
		    issues_since = CASE WHEN repos.issue_label = $7 THEN repos.issues_since END
		RETURNING `+repoFields,
		repo.PlanID, repo.Name, repo.Forge, repo.Path, repo.URL, repo.Merge, repo.IssueLabel, repo.Site, tx.Plan.Seq, tx.Now)
	if err != nil {
		return none, fault.While("storing the repository", err)
	}
	if err := announce(tx, ""); err != nil {
		return none, err
	}
	return repo.wire(), auth.Record(tx.Exec, tx.By, auth.Act{Action: "repo.joined", Subject: repo.Name, PlanID: repo.PlanID, Detail: repo.URL})
}

// Part ends a join. The pull requests stay on the forge, and the cards no longer follow them. A plan's own admins may do
// this, since it only gives the token back.
func (s *Service) Part(ctx context.Context, by auth.Actor, planID, name string) error {
	_, err := journal.Write(ctx, s.journal, journal.AsAdmin(by, planID), func(tx *journal.Tx) (none struct{}, err error) {
		if !tx.Plan.Policy.Joined.Has(name) {
			return none, fault.NotFound("repository")
		}
		if err := part(tx, name); err != nil {
			return none, err
		}
		return none, auth.Record(tx.Exec, by, auth.Act{Action: "repo.removed", Subject: name, PlanID: planID})
	})
	return err
}

func part(tx *journal.Tx, name string) error {
	if err := tx.Exec(`DELETE FROM repos WHERE plan_id = $1 AND name = $2`, tx.Plan.ID, name); err != nil {
		return fault.While("removing the repository", err)
	}
	return announce(tx, name)
}

// announce tells the plan's rules which repositories are joined now, and has its tasks follow.
func announce(tx *journal.Tx, parted string) error {
	var names []string
	if err := tx.Select(&names, `SELECT name FROM repos WHERE plan_id = $1`, tx.Plan.ID); err != nil {
		return fault.While("listing the plan's repositories", err)
	}
	joined := board.NewRepoSet(names)
	if joined == tx.Plan.Policy.Joined {
		return nil
	}
	tx.Plan.Policy.Joined = joined
	tx.Announce(wire.PlanUpdated)
	return tasks.FollowJoins(tx, parted)
}
