package command

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

// PlanFile holds the id of a folder's plan, and nothing else. It may come with a cloned repository, so it
// must never be able to name a server.
const PlanFile = ".planboard"

var idPattern = regexp.MustCompile(`^[0-9a-f]{12}$`)

// Plan returns the plan that was named, else the token's, else this folder's, else the only one.
func (s *Session) Plan(ctx context.Context) (wire.Plan, error) {
	if s.chosen == nil {
		plan, err := s.choosePlan(ctx)
		if err != nil {
			return plan, err
		}
		s.chosen = &plan
	}
	return *s.chosen, nil
}

func (s *Session) choosePlan(ctx context.Context) (wire.Plan, error) {
	if s.PlanName != "" {
		return s.FindPlan(ctx, s.PlanName)
	}
	if path := NearestPlanFile(); path != "" && s.Me.RunID == "" {
		return s.RememberedPlan(ctx, path)
	}
	if s.Me.PlanID != nil {
		return s.Client.Plan(ctx, *s.Me.PlanID)
	}
	plans, err := client.Collect(s.Client.Plans(ctx, wire.ArchivedNo))
	switch {
	case err != nil:
		return wire.Plan{}, err
	case len(plans) == 0:
		return wire.Plan{}, Exitf(ExitNotFound, "there is no plan yet; make one with `planboard init`")
	case len(plans) > 1:
		return wire.Plan{}, Usagef("there are %d plans; choose one with --plan, or for this folder with `planboard init --plan NAME`. `planboard plans` lists them", len(plans))
	}
	return plans[0], nil
}

// FindPlan returns the plan with an id or a name.
func (s *Session) FindPlan(ctx context.Context, name string) (wire.Plan, error) {
	if idPattern.MatchString(name) {
		if plan, err := s.Client.Plan(ctx, name); client.Code(err) != "not_found" {
			return plan, err
		}
	}
	plans, err := client.Collect(s.Client.Plans(ctx, wire.ArchivedNo))
	plans = slices.DeleteFunc(plans, func(p wire.Plan) bool { return !strings.EqualFold(p.Name, name) })
	switch {
	case err != nil:
		return wire.Plan{}, err
	case len(plans) == 0:
		return wire.Plan{}, Exitf(ExitNotFound, "no plan has the id or name %q; `planboard plans` lists them", name)
	case len(plans) > 1:
		return wire.Plan{}, Usagef("%d plans are called %q; give --plan an id from `planboard plans`", len(plans), name)
	}
	return plans[0], nil
}

// RememberedPlan returns the plan that a plan file names.
func (s *Session) RememberedPlan(ctx context.Context, path string) (wire.Plan, error) {
	text, err := ReadTextFile(path, path)
	if err != nil {
		return wire.Plan{}, err
	}
	id := strings.TrimSpace(text)
	if !idPattern.MatchString(id) {
		return wire.Plan{}, Usagef("%s must hold a plan's id and nothing else; remove it, or run `planboard init` there", path)
	}
	plan, err := s.Client.Plan(ctx, id)
	if client.Code(err) == "not_found" {
		return plan, Exitf(ExitNotFound, "%s names plan %s, which this token cannot find at %s; pass --plan, or run `planboard init` there", path, id, s.URL)
	}
	return plan, err
}

// NearestPlanFile looks in this folder and those above it, and returns "" if there is none.
func NearestPlanFile() string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	for ; ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, PlanFile)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// FindPlans returns each plan that is named or, if none is, the one that any command would use.
func (s *Session) FindPlans(ctx context.Context, names []string) (plans []wire.Plan, err error) {
	if len(names) == 0 {
		plan, err := s.Plan(ctx)
		return []wire.Plan{plan}, err
	}
	for _, name := range names {
		plan, err := s.FindPlan(ctx, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(plans, func(p wire.Plan) bool { return p.ID == plan.ID }) {
			plans = append(plans, plan)
		}
	}
	return plans, nil
}
